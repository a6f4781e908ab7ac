"""A slow or absent server, the history, links, embedding, touch, the keyboard and axe-core."""

import json
from urllib.parse import parse_qsl, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from demo.page.tabs import VIEWS
from scripts.browser import PHONE

from .conftest import both_hosts

FIRST, SECOND = "The door is open.", "My tea is cold."
JOIN = "**/queue/join*"
HOLD_MESSAGES = """() => {
  const post = Worker.prototype.postMessage;
  window.held = [];
  Worker.prototype.postMessage = function (message) { held.unshift(() => post.call(this, message)); };
  window.releaseHeld = () => [(Worker.prototype.postMessage = post), held.forEach((send) => send())];
}"""
expect.set_options(timeout=120_000)


def link(visitor):
    return dict(parse_qsl(urlsplit(visitor.page.url).query))


def held(visitor):
    """From now on, requests wait. The function that this returns awaits so many, and lets the last go first."""
    page, routes = visitor.page, []
    page.route(JOIN, lambda route: routes.append(route))
    page.evaluate(HOLD_MESSAGES)

    def release(count=1):
        with visitor.redrawn():
            while len(routes) + page.evaluate("held.length") < count:
                page.wait_for_timeout(20)
            page.evaluate("releaseHeld()")
            for route in reversed(routes):
                route.continue_()
            page.unroute(JOIN)

    return release


def enter(visitor, text):
    visitor.box.fill(text)
    visitor.box.press("Enter")


@both_hosts
def test_with_a_slow_server_the_old_answer_is_stale_and_nothing_asked_meanwhile_is_lost(visit, shipped):
    visitor = visit(tab="candidates", text=FIRST)
    release = held(visitor)
    enter(visitor, SECOND)
    for old in (visitor.page.locator("#ed-answer"), visitor.panel.locator(".body")):
        expect(old).to_have_css("opacity", "0.35")
    with visitor.page.expect_download() as pending:
        visitor.page.get_by_role("tab", name="Gates").click()
        visitor.share("CSV")
        release(3)
    assert visitor.translation == shipped.translate(SECOND).text
    assert visitor.translation in pending.value.path().read_text("utf-8-sig")
    assert link(visitor) == {"text": SECOND, "tab": "gates"}
    assert SECOND in visitor.chart("encoder").get_attribute("aria-label")
    expect(visitor.page.locator("#ed-answer")).to_have_css("opacity", "1")
    posted = {urlsplit(url).path for url in visitor.requests if "/gradio_api/" in url}
    assert not [path for path in posted if "/run/" in path or "component_server" in path]


def test_a_refused_or_lost_request_costs_nothing(visit, shipped):
    visitor = visit(tab="candidates")
    visitor.page.route(
        JOIN, lambda route: route.fulfill(status=503, json={"detail": "Queue is full."}), times=1
    )
    enter(visitor, FIRST)
    expect(visitor.page.locator("#ed-faults")).to_contain_text("did not answer")
    visitor.press("Try again")
    assert visitor.translation == shipped.translate(FIRST).text
    visitor.page.route(JOIN, lambda route: route.abort(), times=1)
    enter(visitor, SECOND)  # Gradio reloads the page once the server answers again
    expect(visitor.page.locator("#ed-answer .translation")).to_have_text(shipped.translate(SECOND).text)


def test_a_chart_says_that_it_is_loading_or_could_not(visit):
    visitor, routes = visit(tab="compare"), []
    visitor.page.route("**/plotly.min.js", lambda route: routes.append(route))
    visitor.page.get_by_role("button", name="Time scales").click()
    assert "Loading" in visitor.chart("encoder-time-scales").evaluate(
        "(chart) => getComputedStyle(chart, '::after').content"
    )
    while not routes:
        visitor.page.wait_for_timeout(20)
    visitor.page.route("**/plotly.min.js", lambda route: route.abort())
    with visitor.redrawn():
        routes[0].abort()
    visitor.page.wait_for_timeout(500)  # a chart also tries when it learns its size
    visitor.page.unroute("**/plotly.min.js")
    visitor.chart("encoder-time-scales").get_by_role("button", name="Try again").click()
    expect(visitor.chart("encoder-time-scales").locator(".main-svg").first).to_be_visible()
    assert visitor.chart("encoder-time-scales").locator(".notice.error").count() == 0


@both_hosts
def test_back_forward_and_reload(visit, shipped):
    visitor = visit(tab="candidates", text=FIRST)
    visitor.type(SECOND)
    visitor.press("Add 50 samples")
    long = "\n".join(f"{n} " + "anticonstitutionnellement " * 12 for n in range(8))  # too long for a link
    visitor.type(long, "Your translations", "Shift+Enter")
    for move, text, sampled in (
        (visitor.page.go_back, SECOND, True),
        (visitor.page.go_back, SECOND, False),
        (visitor.page.go_back, FIRST, False),
        (visitor.page.go_forward, SECOND, False),
        (lambda: visitor.page.evaluate("history.go(2)"), SECOND, True),
    ):
        with visitor.redrawn():
            move()
        assert (visitor.box.input_value(), visitor.translation) == (text, shipped.translate(text).text)
        assert ("Draw again" in visitor.panel.inner_text()) == sampled
    visitor.box.fill("Half typed")
    visitor.reload()
    assert visitor.page.get_by_label("Your translations, one").input_value() == long
    assert visitor.box.input_value() == "Half typed"


@both_hosts
def test_a_control_shows_the_value_that_the_result_used(visit, shipped):
    visitor = visit(tab="samples", text=FIRST, seed=4, beam=500)
    assert "1 to 12" in visitor.page.locator("#ed-faults").inner_text()
    visitor.panel.locator(".options > summary").click()
    assert visitor.page.get_by_role("slider", name="Beam width").input_value() == "5"
    visitor.type("", "Seed")
    assert "seed needs a number" in visitor.page.locator("#ed-faults").inner_text()
    assert visitor.page.get_by_label("Seed").input_value() == "4" and "seed 4" in visitor.panel.inner_text()
    visitor.box.fill(SECOND)  # with no pause before the next action
    with visitor.redrawn():
        visitor.page.get_by_role("slider", name="Beam width").fill("9")
    visitor.press("Ranked list")
    assert visitor.panel.locator(".rank").count() == len(shipped.translate(SECOND, 9).hypotheses)
    assert visitor.translation == shipped.translate(SECOND, 9).text


@both_hosts
def test_a_copied_link_carries_only_our_parameters_and_an_embedded_page_only_its_view(visit):
    visitor = visit(tab="samples", text=FIRST, __sign="secret", utm_source="mail")
    visitor.page.evaluate("() => { navigator.clipboard.writeText = async (text) => (window.copied = text); }")
    visitor.share("Copy link")
    copied = visitor.page.wait_for_function("window.copied").json_value()
    assert dict(parse_qsl(urlsplit(copied).query)) == {"tab": "candidates", "samples": "on", "text": FIRST}
    assert not visitor.page.get_by_text("Gradio").count() + visitor.page.get_by_text("Use via API").count()
    visitor.open(tab="samples", embed=1).type(SECOND)
    assert link(visitor) == {"tab": "candidates", "samples": "on", "text": SECOND, "embed": "1"}
    assert visitor.panel.locator(".candidate .drawn").first.is_visible()
    assert (
        visitor.page.locator(
            ":is(.masthead, #ed-chips, #ed-tabs, .navigation .pills, footer):visible"
        ).count()
        == 0
    )


def test_by_touch_a_swipe_scrolls_and_a_tap_opens_what_it_can_see(visit):
    visitor = visit(size=PHONE, touch=True, tab="candidates", text=FIRST)
    with visitor.redrawn():
        visitor.panel.locator(".candidate:not(.chosen, .heading) .token").first.tap()
    expect(visitor.page.locator(".ed-tip .alternative").first).to_be_in_viewport()
    touches = visitor.page.context.new_cdp_session(visitor.page)

    def swipe(element):
        element.evaluate("(element) => element.scrollIntoView({ block: 'center' })")
        box, before = element.bounding_box(), (visitor.page.url, visitor.serial)
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        for kind, points in (("Start", [y]), ("Move", [y + 30]), ("Move", [y + 90]), ("End", [])):
            touch = {"type": f"touch{kind}", "touchPoints": [{"x": x, "y": at} for at in points]}
            touches.send("Input.dispatchTouchEvent", touch)
        # A tap while the page still glides would only stop it.
        moving = "new Promise((done) => setTimeout((y) => done(scrollY !== y), 400, scrollY))"
        while visitor.page.evaluate(moving):
            pass
        assert visitor.page.locator("#ed-page").get_attribute("data-state") == "drawn"
        assert (visitor.page.url, visitor.serial) == before

    visitor.press("Gates", "tab")
    heatmap = visitor.chart("encoder").locator("canvas").first
    swipe(heatmap)
    with visitor.redrawn():
        heatmap.tap(force=True)
    expect(visitor.panel.locator(".equations")).to_be_in_viewport(ratio=1)
    swipe(visitor.chart("unit"))


def test_the_search_tree_works_by_keyboard(visit, shipped):
    visitor = visit(tab="tree", text=FIRST)
    visitor.panel.locator(".spots [tabindex='0']").focus()
    for key in ("ArrowRight", "ArrowDown"):
        visitor.page.keyboard.press(key)
    focused = visitor.page.locator(":focus")
    prefix = json.loads(focused.get_attribute("data-send"))["set"]["prefix"]
    assert len(prefix) == 2 and visitor.page.locator(".ed-tip").is_visible()
    with visitor.redrawn():
        visitor.page.keyboard.press("Enter")
    assert visitor.translation == shipped.translate(FIRST, prefix=prefix).text
    assert json.loads(focused.get_attribute("data-send"))["set"]["prefix"] == prefix
    visitor.press("Release")
    assert visitor.translation == shipped.translate(FIRST).text


# A site has only part of Plotly, which draws a kind of trace that it lacks as a line, and says nothing.
DRAWN_AS_ASKED = """[...document.querySelectorAll(".js-plotly-plot")].every(
  (plot) => plot.data.every(({ type = "scatter" }, i) => plot._fullData[i].type === type))"""


@both_hosts
@pytest.mark.parametrize("looks", [{}, {"size": PHONE, "dark": True}], ids=["desktop", "dark phone"])
def test_every_view_fits_and_axe_finds_nothing_serious(visit, looks):
    visitor, found = visit(unit=3, change="z", **looks), []
    for view in VIEWS:
        visitor.set(tab=view)
        visitor.panel.locator(".options").last.evaluate("(fold) => (fold.open = true)")
        assert visitor.page.locator(".notice.error").count() == 0
        assert visitor.page.evaluate("document.documentElement.scrollWidth <= innerWidth"), view
        assert visitor.page.evaluate(DRAWN_AS_ASKED), view
        checked = Axe().run(visitor.page, context="#ed-page", options={"resultTypes": ["violations"]})
        found += [
            (view, rule["id"], rule["nodes"][0]["html"][:150], rule["nodes"][0]["failureSummary"])
            for rule in checked.response["violations"]
            if rule["impact"] in ("serious", "critical")
        ]
    assert not found, "\n".join(map(str, found))
    for tab in visitor.page.get_by_role("tab").all():
        tab.evaluate("(tab) => scrollTo(0, 0)")
        expect(tab).to_be_in_viewport(ratio=0.95)
