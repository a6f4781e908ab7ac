"""On the map: a spot that speaks, the zoom in a link, a lasso in a search, and scrolling past it."""

from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from scripts.browser import PHONE

from .conftest import both_hosts
from .test_map import WRITTEN, paste, zoom_in


def address(visitor):
    return dict(parse_qsl(urlsplit(visitor.page.url).query))


def empty_pixel(visitor):
    """In the window: the place on the map that lies farthest from every dot and label."""
    pixels = "[...cloud.all.map((i) => [view.x(cloud.x[i]), view.y(cloud.y[i])])]"
    dots, boxes = (np.array(visitor.on_map("map", x)) for x in (pixels, "labels.map(({ box }) => box)"))
    box = visitor.chart("map").bounding_box()
    tried = np.random.default_rng(0).uniform(30, [box["width"] - 30, box["height"] - 30], (200, 2))
    free = tried[~((boxes[:, :2] - 8 <= tried[:, None]) & (tried[:, None] <= boxes[:, 2:] + 8)).all(2).any(1)]
    x, y = free[np.linalg.norm(free[:, None] - dots, axis=2).min(axis=1).argmax()]
    return box["x"] + x, box["y"] + y


def spot(visitor):
    return [float(value) for value in address(visitor)["spot"].split(",")]


@both_hosts
def test_a_click_on_empty_space_speaks_and_a_drag_does_before_it_is_let_go(visit, shipped, request):
    visitor, fixed = visit(tab="map"), shipped.phrase_map
    mouse, at = visitor.page.mouse, empty_pixel(visitor)
    with visitor.redrawn():
        mouse.click(*at)
    assert visitor.pixel("map", *spot(visitor)) == pytest.approx(at, abs=1)
    if request.node.callspec.params["url"] == "gradio":  # a site's arithmetic is int8
        assert (
            visitor.panel.locator(".outcome").inner_text()
            == shipped.decode(fixed.vector_at(*spot(visitor))).text
        )
    steps, middle = visitor.page.evaluate("history.length"), np.median(fixed.points, axis=0)
    to = visitor.pixel("map", *middle)
    mouse.down()
    mouse.move(*to, steps=6)
    nearest = [fixed.phrases[i] for i in np.linalg.norm(fixed.points - middle, axis=1).argsort()[:3]]
    visitor.page.wait_for_function(
        "(names) => names.some((name) => document.querySelector('aside').innerText.includes(name))",
        arg=nearest,
    )
    with visitor.redrawn():
        mouse.up()
    assert visitor.pixel("map", *spot(visitor)) == pytest.approx(to, abs=1)
    assert visitor.page.evaluate("history.length") == steps + 1
    with visitor.redrawn():
        visitor.panel.locator(".map-spot").press("ArrowRight")
    assert visitor.pixel("map", *spot(visitor))[0] > to[0] + 10


def test_a_finger_drags_the_spot_by_its_ring(visit):
    visitor = visit(tab="map", size=PHONE, touch=True)
    x, y = empty_pixel(visitor)
    with visitor.redrawn():
        visitor.page.touchscreen.tap(x, y)
    to, touch = (
        visitor.chart("map").bounding_box()["y"] + 200,
        visitor.page.context.new_cdp_session(visitor.page),
    )
    with visitor.redrawn():
        for kind, points in (("touchStart", [(x, y)]), ("touchMove", [(190, to)]), ("touchEnd", [])):
            fingers = [{"x": across, "y": down} for across, down in points]
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    assert visitor.pixel("map", *spot(visitor)) == pytest.approx((190, to), abs=1)


def test_the_link_has_the_zoom_and_typing_moves_only_the_star(visit, shipped):
    visitor = visit(tab="map")
    zoom_in(visitor, "map", np.median(shipped.phrase_map.points, axis=0))
    visitor.page.wait_for_function("location.search.includes('zoom=')")
    camera, star = visitor.on_map("map", "view.camera"), visitor.on_map("map", "marks.at(-1).points")
    visitor.panel.locator(".map canvas").first.evaluate(
        "(ground) => { window.repaints = 0; ground.getContext('2d').clearRect = () => repaints++; }"
    )
    visitor.box.fill("")
    visitor.box.press_sequentially("Where is the station?", delay=30)
    visitor.page.wait_for_function("location.search.includes('station')")
    assert visitor.on_map("map", "marks.at(-1).points") != star
    assert visitor.on_map("map", "view.camera") == camera and visitor.page.evaluate("repaints") == 0
    assert visitor.open(**address(visitor)).on_map("map", "view.camera") == pytest.approx(camera, abs=0.01)
    visitor.panel.get_by_role("button", name="Reset").click()
    visitor.page.wait_for_function("!location.search.includes('zoom')")


def test_an_embedded_map_leaves_the_wheel_and_one_finger_to_the_page_around_it(visit):
    visitor = visit(tab="map", embed=1, zoom=3)
    canvas = visitor.chart("map").locator("canvas[tabindex]")
    visitor.page.evaluate("addEventListener('wheel', (event) => (window.trapped = event.defaultPrevented))")
    canvas.hover()
    for turn in (-200, 200):
        visitor.page.mouse.wheel(0, turn)
        expect(visitor.panel.locator(".map-hint")).to_be_visible()
        assert visitor.page.evaluate("trapped") is False and visitor.on_map("map", "view.zoom") == 3
    expect(canvas).to_have_css("touch-action", "pan-y")
    canvas.hover()
    visitor.page.keyboard.down("Control")
    visitor.page.mouse.wheel(0, -200)
    visitor.page.wait_for_function("document.querySelector('.map').shown.view.zoom > 3")


@pytest.mark.parametrize("size", [(1280, 800), (360, 740)])
def test_a_lasso_in_a_search_takes_only_matches_which_can_be_read_and_covers_no_tool(visit, size):
    visitor = visit(tab="map", search="garden", size=size)
    box, mouse = visitor.chart("map").bounding_box(), visitor.page.mouse
    assert (
        visitor.panel.locator("[data-picture]").evaluate("(card) => card.getBoundingClientRect().bottom")
        <= size[1]
    )
    visitor.panel.get_by_role("button", name="Lasso").click()
    left, right, top, bottom = (
        box["x"] + 2,
        box["x"] + box["width"] - 2,
        box["y"] + 2,
        box["y"] + box["height"] / 2,
    )
    mouse.move(left, top)
    with visitor.redrawn():
        mouse.down()
        for corner in ((right, top), (right, bottom), (left, bottom)):
            mouse.move(*corner)
        mouse.up()
    taken = [int(i) for i in address(visitor)["selection"].split(".")]
    assert taken == visitor.on_map(
        "map", "cloud.all.filter((i) => lit[i] && view.y(cloud.y[i]) < view.height / 2)"
    )
    written = visitor.on_map("map", f"{WRITTEN}.map(({{ index }}) => index)")
    assert len(written) >= min(len(taken), 10) and set(written) <= set(taken)
    assert visitor.panel.locator("aside .link").count() == len(taken)
    badge = visitor.panel.locator(".map-count").bounding_box()
    for other in (box, *(visitor.panel.locator(x).bounding_box() for x in (".tools", ".layered > .pills"))):
        apart = (
            badge[at] + badge[extent] <= other[at] or other[at] + other[extent] <= badge[at]
            for at, extent in (("x", "width"), ("y", "height"))
        )
        assert any(apart)


def test_own_phrases_on_the_fixed_map_have_phrases_around_them_that_can_be_chosen(visit, shipped):
    visitor, own = visit(tab="map", layer="own"), ["a red door", "Where is my hat?"]
    paste(visitor, "\n".join(own))
    labels = visitor.on_map("map", "labels")
    around = [label for label in labels if label["kind"] == "under"]
    assert (
        sorted(label["text"] for label in labels if label["kind"] == "point") == sorted(own)
        and len(around) > 20
    )
    box, label = visitor.chart("map").bounding_box(), around[-1]
    with visitor.redrawn():
        visitor.page.mouse.click(box["x"] + label["box"][0] + 4, box["y"] + label["box"][1] + 8)
    assert visitor.panel.locator("aside h3").inner_text() == shipped.phrase_map.phrases[label["index"]]
