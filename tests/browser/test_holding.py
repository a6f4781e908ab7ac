"""Holding a gate and silencing units on the heatmap, by mouse, finger and keyboard."""

import numpy as np

from demo.page.tabs.gates.hold import parse_numbers
from encdec import Intervention
from encdec.units import order_units
from scripts.browser import PHONE

from .conftest import both_hosts
from .test_calm import link

TEXT = "The old dog sees a cat."


def place(visitor, heatmap, step, down):
    """The middle of a column, so far down the heatmap of z (0) or r (1)."""
    box = visitor.chart("encoder").locator("canvas").nth(heatmap).bounding_box()
    columns = visitor.drawn("encoder", "z", "z").shape[1]
    return box["x"] + box["width"] * (step + 0.5) / columns, box["y"] + box["height"] * down


def outcome(visitor):
    return visitor.panel.locator(".held-outcome .outcome").inner_text()


def units(visitor):
    return parse_numbers(link(visitor)["units"], "unit", 0, 999)


@both_hosts
def test_a_drag_holds_its_block_and_the_heatmap_and_the_french_follow(visit, shipped):
    visitor, order = visit(tab="gates", text=TEXT), order_units(shipped.trace(TEXT).encoder)
    visitor.page.mouse.move(*place(visitor, 1, 3, 0.5))
    visitor.page.mouse.down()
    visitor.page.mouse.move(*place(visitor, 1, 1, -0.3), steps=6)
    with visitor.redrawn():
        visitor.page.mouse.up()
    chosen = units(visitor)
    assert abs(len(chosen) - 500) < 15 and len(set(chosen) - set(order[:530])) == 0
    assert (link(visitor)["change"], link(visitor)["held_steps"]) == ("r", "2-4") and "unit" not in link(
        visitor
    )
    reset = visitor.drawn("encoder", "r", "z")
    assert not reset[: len(chosen), 1:4].any() and reset[:, 4].all()
    held = Intervention(reset=0, units=chosen, steps=[1, 2, 3])
    assert outcome(visitor) == shipped.translate(TEXT, intervention=held).text

    with visitor.redrawn():
        visitor.page.mouse.click(*place(visitor, 0, 2, 0.5))
    assert np.all(visitor.drawn("encoder", "z", "z")[:, 2] == 1) and "at “dog”" in visitor.panel.inner_text()
    assert outcome(visitor) == shipped.translate(TEXT, intervention=Intervention(update=1, steps=[2])).text
    visitor.press("Look")
    assert not {"change", "units", "held_steps", "value"} & link(visitor).keys()


def test_a_finger_taps_a_unit_silent_and_drags_over_more_without_scrolling(visit, shipped):
    visitor = visit(size=PHONE, touch=True, tab="gates", text=TEXT)
    visitor.press("Silence")
    with visitor.redrawn():
        visitor.page.touchscreen.tap(*place(visitor, 0, 2, 0.5))
    assert len(units(visitor)) == 1 and "held_steps" not in link(visitor)
    touches, scrolled = visitor.page.context.new_cdp_session(visitor.page), visitor.page.evaluate("scrollY")
    path = [place(visitor, 0, 1, down) for down in (0.9, 0.7, 0.4, 0.1)]
    with visitor.redrawn():
        for kind, (x, y) in zip(("Start", "Move", "Move", "Move"), path, strict=True):
            touches.send(
                "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": [{"x": x, "y": y}]}
            )
        touches.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert abs(len(units(visitor)) - 800) < 30 and visitor.page.evaluate("scrollY") == scrolled
    held = Intervention(silence=True, units=units(visitor), steps=[1])
    assert outcome(visitor) == shipped.translate(TEXT, intervention=held).text


def test_the_keyboard_opens_a_cell_and_holds_a_block(visit, shipped):
    visitor, order = visit(tab="gates", text=TEXT), order_units(shipped.trace(TEXT).encoder)
    keyboard = visitor.page.keyboard
    visitor.chart("encoder").focus()
    keyboard.press("ArrowRight")
    assert f"unit {order[0]} at “old”" in visitor.page.locator(".ed-tip").inner_text()
    with visitor.redrawn():
        keyboard.press("Enter")
    assert f"Encoder unit {order[0]}, step 2" in visitor.panel.inner_text()
    for key in ("Shift+ArrowRight", "Shift+ArrowDown", "Shift+ArrowDown"):
        keyboard.press(key)
    with visitor.redrawn():
        keyboard.press("Enter")
    assert units(visitor) == sorted(order[:127]) and link(visitor)["held_steps"] == "2-3"
    assert visitor.page.locator(":focus").get_attribute("data-name") == "encoder"
