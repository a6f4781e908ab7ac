"""The page does what the visitor aimed at: with real mouse paths, fingers, and a server that keeps them waiting."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from demo.page.shared import Shared
from scripts.browser import PHONE

from .conftest import both_hosts
from .test_calm import FIRST, JOIN, SECOND, enter, held, link

LONG = "My brother and his friends want to buy a small house in the country next year."


def middle(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def with_rivals(visitor):
    visitor.page.get_by_role("button", name="Numbers", exact=True).click()
    visitor.page.get_by_role("button", name="All rivals").click()
    return visitor


def drag(visitor, element, across, down):
    element.evaluate("(element) => element.scrollIntoView({ block: 'center' })")
    touches, (x, y) = visitor.page.context.new_cdp_session(visitor.page), middle(element)
    for kind, part in (("Start", 0), ("Move", 0.1), ("Move", 0.5), ("Move", 1), ("End", None)):
        points = [] if part is None else [{"x": x + 25 + across * part, "y": y + down * part}]
        touches.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    visitor.page.wait_for_timeout(600)


def test_a_straight_move_from_a_step_reaches_each_of_its_rivals(visit):
    visitor = with_rivals(visit(text=LONG))
    visitor.page.clock.install()
    visitor.page.clock.pause_at(visitor.page.evaluate("Date.now()") / 1000 + 60)  # a slow machine is no rest
    mouse, steps = visitor.page.mouse, visitor.panel.locator("[data-at]").all()[-14::4]
    for step in steps:
        for place in range(3):
            mouse.move(*middle(step), steps=2)
            visitor.page.clock.run_for(500)
            rival = visitor.panel.locator(".readout [data-force]").nth(place)
            aim, wanted = middle(rival), [step.get_attribute("data-at"), rival.get_attribute("data-force")]
            mouse.move(*aim, steps=14)
            under = "([x, y]) => ((d) => [d?.of, d?.force])(document.elementFromPoint(x, y).closest('[data-force]')?.dataset)"  # noqa: E501
            assert visitor.page.evaluate(under, aim) == wanted
    mouse.move(*middle(steps[0]), steps=2)
    mouse.move(*middle(steps[1]), steps=8)
    assert visitor.panel.locator(".readout [data-force]").first.get_attribute("data-of") == steps[
        1
    ].get_attribute("data-at")


def test_in_the_overview_a_word_shows_its_rivals_and_a_straight_move_forces_each(visit, shipped):
    visitor, trace = visit(text=FIRST), shipped.trace(FIRST)
    for place in range(3):
        assert not visitor.panel.locator("[data-force]").count()
        visitor.page.mouse.move(
            *middle(visitor.panel.locator(f'[data-at="{len(trace.encoder.tokens) + 2}"]'))
        )
        rival = visitor.panel.locator("[data-force]").nth(place)
        wanted = f"{trace.decoder.token_ids[0]}.{rival.get_attribute('data-force')}"
        visitor.page.mouse.move(*middle(rival), steps=14)
        with visitor.redrawn():
            visitor.page.mouse.down()
            visitor.page.mouse.up()
        assert link(visitor)["prefix"] == wanted
        visitor.press("Release")


@pytest.mark.parametrize("text", [None, FIRST])
def test_forcing_holds_the_picture_still_and_a_double_click_forces_once(visit, text):
    visitor = with_rivals(visit(**{"text": text} if text else {}))
    flow, rival = visitor.panel.locator(".flow"), visitor.panel.locator("[data-force]").first
    top, wanted = flow.bounding_box()["y"], rival.get_attribute("data-force")
    visitor.page.mouse.move(*middle(rival))
    with visitor.redrawn():
        visitor.page.mouse.down()
        visitor.page.mouse.up()
    visitor.page.mouse.down(click_count=2)
    visitor.page.mouse.up(click_count=2)
    assert visitor.page.locator("#ed-page").get_attribute("data-state") == "drawn"
    assert link(visitor)["prefix"] == wanted and flow.bounding_box()["y"] == pytest.approx(top, abs=1)
    visitor.press("Release")
    assert visitor.page.evaluate("document.activeElement.id") == "ed-answer"


@both_hosts
def test_a_faded_picture_takes_no_click(visit, shipped):
    visitor = with_rivals(visit(text=FIRST))
    aim, release = middle(visitor.panel.locator("[data-force]").first), held(visitor)
    enter(visitor, SECOND)
    visitor.page.mouse.click(*aim)
    release()
    assert link(visitor) == {"text": SECOND, "details": "1"}
    assert visitor.translation == shipped.translate(SECOND).text


def test_one_back_undoes_one_action(visit):
    def back_to(**wanted):
        with visitor.redrawn():
            visitor.page.go_back()
        assert link(visitor) == wanted

    visitor = visit(tab="candidates", text=FIRST)
    release = held(visitor)
    enter(visitor, SECOND)
    visitor.page.wait_for_function("history.state.pending")  # the request has left
    visitor.page.go_back()
    release()
    assert visitor.box.input_value() == link(visitor)["text"] == FIRST

    visitor.page.route(JOIN, lambda route: route.abort(), times=1)
    enter(visitor, SECOND)  # Gradio reloads the page once the server answers again
    visitor.page.wait_for_url("**My+tea**")
    expect(visitor.page.locator("#ed-page")).to_have_attribute("data-state", "drawn")
    back_to(tab="candidates", text=FIRST)

    visitor.set(tab="concepts")
    for dial in (0, 1):
        with visitor.redrawn():
            visitor.panel.locator(".dial input").nth(dial).click(position={"x": 12, "y": 16})
        visitor.page.wait_for_url(f"**dial_{dial + 1}**")
    back_to(tab="inside", way="dials", text=FIRST, dial_1=link(visitor)["dial_1"])
    back_to(tab="inside", way="dials", text=FIRST)


@both_hosts
def test_an_embed_never_scrolls_its_host_and_has_a_way_back(visit, url):
    page = visit(tab="candidates").page
    address = url + "?" + urlencode({"tab": "concepts", "concept": "past", "embed": 1})
    slides = f'<p style="height:1500px"></p><iframe src="{address}" width=1100 height=600></iframe>'
    page.route("**/slides", lambda route: route.fulfill(body=slides, content_type="text/html"))
    page.goto(f"{url}slides")
    frame = page.frame_locator("iframe")
    expect(frame.locator("#ed-page")).to_have_attribute("data-state", "drawn")
    frame.locator(".dial .link").first.dispatch_event("click")
    expect(frame.locator("[data-reveal]")).not_to_have_attribute("data-reveal", "past")
    assert page.evaluate("scrollY") == 0
    frame.locator("[data-reveal] .chip").first.click()
    expect(frame.locator(".body")).to_have_attribute("data-view", "gates")
    frame.get_by_role("button", name="← Back").click()
    expect(frame.locator(".body")).to_have_attribute("data-view", "inside")
    expect(frame.locator("#ed-return")).to_be_hidden()


def test_a_scroll_that_starts_on_a_dial_leaves_it_and_a_drag_or_a_tap_turns_it(visit):
    visitor = visit(size=PHONE, touch=True, tab="concepts")
    dial = visitor.panel.locator(".dial input").nth(1)
    dial.evaluate("(dial) => dial.scrollIntoView({ block: 'center' })")
    before = visitor.page.evaluate("scrollY")
    drag(visitor, dial, 4, -80)
    assert (dial.input_value(), link(visitor)) == ("0", {"tab": "inside", "way": "dials"})
    assert visitor.page.evaluate("scrollY") > before
    visitor.page.wait_for_timeout(1000)  # until it stops gliding
    drag(visitor, dial, -60, 3)
    visitor.page.wait_for_url("**dial_2=-**")
    visitor.panel.locator(".dial input").nth(2).tap(position={"x": 10, "y": 16})
    visitor.page.wait_for_url("**dial_3=-**")


def test_a_scrolled_chart_keeps_the_labels_of_its_rows(visit):
    visitor = visit(size=PHONE, tab="architectures", text=LONG, clauses=2)
    label, chart = visitor.chart("attention").locator(".ytick").first, visitor.chart("attention")
    before = label.bounding_box()["x"]
    assert (
        chart.evaluate("(chart) => (chart.parentElement.scrollBy(150, 0), chart.parentElement.scrollLeft)")
        > 100
    )
    expect(chart.locator(".cover")).not_to_have_css("fill", "none")
    assert label.bounding_box()["x"] == pytest.approx(before, abs=1)


def test_a_pixel_shows_the_largest_difference_of_its_units(visit):
    visitor = visit(tab="compare", text=FIRST, other=SECOND)
    chart = visitor.chart("encoder-difference")
    painted, values = chart.evaluate(
        """(chart) => {
          const canvas = chart.querySelectorAll('canvas')[1], { values, meta } = chart.data[1];
          const { data } = canvas.getContext('2d').getImageData(1, 0, 1, canvas.height);
          const sums = [...Array(canvas.height).keys()].map((y) => data[4 * y] + data[4 * y + 1] + data[4 * y + 2]);
          return [sums, meta.rows.map((_, unit) => Math.abs(values[unit * meta.columns + 1]))];
        }"""
    )
    edges = [row * len(values) // len(painted) for row in range(len(painted) + 1)]
    strong = [ink for ink, a, b in zip(painted, edges, edges[1:], strict=False) if max(values[a:b]) > 0.3]
    assert strong and max(strong) < 690  # blank is over 720


@pytest.mark.parametrize("size", [(1280, 800), PHONE])
def test_what_an_action_makes_is_in_sight(visit, size):
    visitor = visit(size=size, text=LONG, cell=22)
    expect(visitor.panel.locator(".opened h2")).to_be_in_viewport()
    expect(visitor.panel.locator(".opened" if size != PHONE else '[data-at="22"]')).to_be_in_viewport(
        ratio=0.9
    )
    visitor.set(
        **{"tab": "concepts", "with": "I ran.\nWe ate.\nHe sat.", "without": "I run.\nWe eat.\nHe sits."}
    )
    visitor.press("Find the concept")
    expect(visitor.page.get_by_role("slider", name="your concept dial")).to_be_in_viewport(ratio=1)


@both_hosts
def test_the_guides_seventh_step_shows_what_forcing_writes_and_finish_keeps_the_focus(visit, shipped):
    visitor = visit(size=PHONE, touch=True, guide=6, tab="map")
    visitor.page.emulate_media(reduced_motion="reduce")
    visitor.press("Next")
    with visitor.redrawn():
        visitor.panel.locator('[data-rivals="0"] [data-force]').first.tap()
    dock = visitor.page.get_by_role("region", name="Guide").bounding_box()["y"]
    for at in visitor.panel.locator("[data-at]").all()[-4:]:
        assert 100 < middle(at)[1] < dock
    visitor.open(guide=len(Shared(shipped).guide)).press("Finish")
    assert visitor.page.evaluate("document.activeElement.id") == "ed-view"


@pytest.mark.parametrize("width", [850, 900, 1200, 1261])
def test_no_caption_of_play_is_cut_off(visit, width):
    visitor = visit(size=(width, 800), text=LONG)
    cut = """() => [...document.querySelectorAll('[data-at]')].flatMap(() => {
      document.querySelector('[aria-label="Next step"]').click();
      const caption = document.querySelector('.caption');
      return caption.firstChild.offsetHeight > caption.clientHeight ? [caption.textContent] : [];
    })"""
    assert visitor.page.evaluate(cut) == []
