"""The page translates as the visitor types."""

import json

from playwright.sync_api import expect

from demo.page.tabs import VIEWS

from .conftest import both_hosts
from .test_calm import FIRST, JOIN, SECOND, enter, held, link

HOLD_LONG_PAUSE = """async () => {
  const { LONG_PAUSE_MS } = await import("#modules/core/typing.js"), later = setTimeout, now = Date.now();
  Date.now = () => now;
  window.setTimeout = (then, delay, ...rest) => {
    if (delay !== LONG_PAUSE_MS) return later(then, delay, ...rest);
    window.endPause = then;
  };
}"""
RIGHT = "La porte est grande ouverte."
# Whether anything at the top of the page or in a notice has the colour of a mistake.
RED = """() => {
  const probe = document.body.appendChild(document.createElement('i'));
  probe.style = 'color: var(--ed-wrong); background: var(--ed-error)';
  const { color, backgroundColor } = getComputedStyle(probe);
  return [...document.querySelectorAll('.hero *, .notice')].some((element) => element.checkVisibility() &&
    [getComputedStyle(element), getComputedStyle(element, '::after')].some(
      (style) => style.color === color || style.backgroundColor === backgroundColor));
}"""


def unhurried(visitor):
    """However slow the machine, each short pause gives a preview, and no longer one passes until `long_pause`."""
    visitor.page.evaluate(HOLD_LONG_PAUSE)
    return visitor


def long_pause(visitor):
    with visitor.redrawn():
        visitor.page.evaluate("endPause()")


def sent(visitor):
    """From now on, the messages that go to the server."""
    messages = []

    def note(request):
        if "queue/join" in request.url:
            messages.append(json.loads(request.post_data_json["event_data"]["message"]))

    visitor.page.on("request", note)
    return messages


@both_hosts
def test_the_french_the_picture_and_the_star_follow_the_box_and_a_pause_makes_one_step(visit, shipped):
    visitor = visit(text=FIRST)
    steps = visitor.page.evaluate("history.length")
    unhurried(visitor).box.select_text()
    for part in ("My tea", " is", " cold."):
        with visitor.redrawn():
            visitor.page.keyboard.insert_text(part)
        result = shipped.translate(visitor.box.input_value())
        assert visitor.translation == result.text
        assert result.text in visitor.panel.locator(".flow > svg").get_attribute("aria-label")
        assert link(visitor) == {"text": FIRST}
    long_pause(visitor)
    assert link(visitor) == {"text": SECOND}
    assert visitor.page.evaluate("history.length") == steps + 1
    with visitor.redrawn():
        visitor.page.go_back()
    assert visitor.box.input_value() == FIRST

    visitor.set(tab="map")
    before = visitor.on_map("map", "marks.at(-1).points[0]")
    with visitor.redrawn():
        visitor.box.fill(SECOND)
    assert visitor.on_map("map", "marks.at(-1).points[0]") != before


def test_half_typed_text_and_an_empty_box_show_nothing_red(visit):
    visitor = unhurried(visit(text=FIRST))
    for text in ("", "Th", "The hedgeh", "The zxqv blorp", "🦄", "a " * 501):
        with visitor.redrawn():
            visitor.box.fill(text)
        assert not visitor.page.evaluate(RED), text
    long_pause(visitor)
    assert visitor.page.evaluate(RED) and "1,000 characters" in visitor.page.locator(".hero").inner_text()
    visitor.type("")
    assert not visitor.page.evaluate(RED)


def test_an_input_method_is_left_alone_until_it_has_composed(visit, shipped):
    visitor = visit(text="The")
    messages, keyboard = sent(visitor), visitor.page.context.new_cdp_session(visitor.page)
    visitor.box.press("End")
    keyboard.send("Input.imeSetComposition", {"text": " do", "selectionStart": 3, "selectionEnd": 3})
    visitor.page.wait_for_timeout(1600)
    assert visitor.box.input_value() == "The do" and messages == []
    with visitor.redrawn():
        keyboard.send("Input.insertText", {"text": " door"})
    assert visitor.translation == shipped.translate("The door").text


def test_a_keystroke_that_is_taken_back_costs_no_work_and_no_step(visit):
    visitor = visit(tab="practice", text=FIRST, right=RIGHT, taken=1)
    before = link(visitor), visitor.panel.inner_text(), visitor.page.evaluate("history.length")
    unhurried(visitor).box.press("End")
    for key in ("x", "Backspace"):
        with visitor.redrawn():
            visitor.box.press(key)
    long_pause(visitor)
    visitor.type(FIRST)
    assert (link(visitor), visitor.panel.inner_text(), visitor.page.evaluate("history.length")) == before


def test_a_long_job_is_not_restarted_by_a_keystroke_or_by_the_same_phrase(visit):
    assert VIEWS["practice"].has_long_job
    visitor = visit(tab="practice", text=FIRST, right=RIGHT)
    messages, release = sent(visitor), held(visitor)
    visitor.request(taken=1)
    enter(visitor, FIRST)
    visitor.box.press_sequentially("!")
    visitor.page.wait_for_timeout(1600)
    assert len(messages) == 1
    release()
    visitor.page.wait_for_url("**%21**")
    assert link(visitor)["taken"] == "1"


def test_what_is_in_the_box_is_what_a_click_and_a_copied_link_are_about(visit):
    visitor = unhurried(visit(text=FIRST))
    visitor.page.evaluate("() => { navigator.clipboard.writeText = async (text) => (window.copied = text); }")
    visitor.box.fill("My te")
    visitor.share("Copy link")
    expect(visitor.page.locator("#ed-copy")).to_have_text("Copied")
    assert visitor.page.evaluate("copied").endswith("?text=My+te")

    visitor.page.keyboard.press("Escape")
    visitor.page.route(JOIN, lambda route: None)
    area = visitor.panel.locator('[data-at="1"]').bounding_box()
    visitor.box.fill(SECOND)
    visitor.page.mouse.click(area["x"] + 5, area["y"] + 5)  # on a picture of the phrase before
    expect(visitor.panel.locator(".opened")).to_be_hidden()
