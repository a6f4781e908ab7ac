"""What a newcomer sees without scrolling or pressing anything, in every view, in a wide fallback font."""

import pytest
from playwright.sync_api import expect

from demo.page.masthead import PAPER
from demo.page.tabs import VIEWS
from scripts.browser import DESKTOP, PHONE, SMALL_PHONE, Visitor

from .conftest import both_hosts
from .test_network import position

MOST_CONTROLS = 22
WIDE_FONT = ':root, body.dark { --ed-font: "DejaVu Sans" !important }'
# A view's main picture is the one that it marks, or else its first. Its card's own controls belong to it.
MEASURE = """() => {
  const body = document.querySelector('#ed-view > .body');
  const kinds = ['[data-picture]', 'figure, [data-widget]', '.card'];
  const picture = kinds.map((kind) => body.querySelector(kind)).find(Boolean);
  const card = picture.closest('.card') ?? picture;
  const inSight = (element) => {
    const { top, left, width, height } = element.getBoundingClientRect();
    return element.checkVisibility() && width > 0 && top + height / 2 < innerHeight && left + width / 2 < innerWidth;
  };
  const controls = [...document.querySelectorAll('#ed-page :is(a, button, input, select, textarea, summary)')]
    .filter((control) => inSight(control) && !card.contains(control) && !control.closest('.article'));
  const start = [...document.querySelectorAll('#ed-view > :is(.inputs, .body)')].find((part) => part.offsetHeight);
  return {
    start: start.getBoundingClientRect().top + scrollY,
    foot: picture.getBoundingClientRect().bottom + scrollY,
    controls: controls.map((control) => control.ariaLabel || control.textContent || control.id),
    pillsCut: [...document.querySelectorAll('.navigation > .pills')].some((row) => row.scrollWidth > row.clientWidth),
    width: document.documentElement.scrollWidth,
  };
}"""
LINES = (
    "(text) => new Set([...text.children].map((word) => Math.round(word.getBoundingClientRect().top))).size"
)


def in_wide_font(visitor):
    visitor.page.add_style_tag(content=WIDE_FONT)
    return visitor


@pytest.mark.parametrize(
    ("url", "size"),
    [("gradio", DESKTOP), ("gradio", PHONE), ("gradio", SMALL_PHONE), ("site", DESKTOP)],
    indirect=["url"],
)
def test_every_view_starts_high_with_its_picture_whole_and_few_controls(visit, size):
    visitor, faults = in_wide_font(visit(size=size)), []
    for view in VIEWS:
        visitor.set(tab=view)
        visitor.page.evaluate("scrollTo(0, 0)")
        seen = visitor.page.evaluate(MEASURE)
        if seen["start"] > (220 if size == DESKTOP else 280):
            faults.append(f"{view} starts at {seen['start']:.0f}")
        if seen["foot"] > size[1]:
            faults.append(f"{view}'s picture ends at {seen['foot']:.0f}")
        if len(seen["controls"]) > MOST_CONTROLS:
            faults.append(f"{view} shows {len(seen['controls'])} controls: {seen['controls']}")
        if seen["pillsCut"]:
            faults.append(f"{view} has a row of views that is cut")
        if seen["width"] > size[0]:
            faults.append(f"{view} is {seen['width']} wide")
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("size", [DESKTOP, PHONE, SMALL_PHONE])
def test_the_opening_names_the_network_and_has_its_key_its_examples_and_its_tabs_in_sight(visit, size):
    page = in_wide_font(visit(size=size)).page
    named = page.locator(".masthead").inner_text()
    assert all(word in named for word in ("RNN Encoder–Decoder", "GRU", "Cho", "2014"))
    assert page.locator(".masthead a").get_attribute("href") == PAPER
    assert page.locator(".translation").evaluate(LINES) == 1
    assert page.locator("#ed-chips .chip:visible").count() == 4
    for shown in page.locator(":is(.masthead *, .chip, .share, [role=tab], .gate-key):visible").all():
        expect(shown).to_be_in_viewport(ratio=0.99)
    for row in ("#ed-tabs > *", "#ed-chips > :is(.chip, :has(.menu)):visible"):
        middles = [(box := part.bounding_box())["y"] + box["height"] / 2 for part in page.locator(row).all()]
        assert max(middles) - min(middles) < 3, row
    name, guide = (page.locator(part).bounding_box() for part in (".masthead p", ".start-guide"))
    assert name["x"] + name["width"] <= guide["x"]


@both_hosts
def test_the_picture_plays_once_on_arrival(browser, url):
    visitor = Visitor(browser, url, SMALL_PHONE).arrive()
    network = visitor.panel.locator(".network")
    expect(visitor.page.get_by_role("button", name="Pause")).to_be_visible()
    expect(network).to_have_attribute("data-position", "")
    assert visitor.page.evaluate("scrollY") == 0 and visitor.page.url == f"{url}"
    for tab in ("Gates", "Network"):
        visitor.press(tab, "tab")
    assert position(visitor) == ""
    visitor.reload()
    assert position(visitor) == ""
    visitor.page.close()


def test_it_stands_still_for_whoever_acts_or_prefers_no_motion(browser, url):
    visitor = Visitor(browser, url).arrive(text="My brother wants to buy a small house near the sea.")
    visitor.page.get_by_role("button", name="Pause").click()
    assert (
        position(visitor) != "" and visitor.page.get_by_role("button", name="Play", exact=True).is_visible()
    )
    visitor.arrive(beam=4)
    assert position(visitor) != ""
    visitor.box.click()
    assert position(visitor) == ""
    visitor.page.emulate_media(reduced_motion="reduce")
    assert position(visitor.arrive()) == ""
    visitor.page.close()
