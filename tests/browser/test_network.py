"""The Network view and the lesson file, as a visitor uses them."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from encdec.plot import river
from encdec.plot.pieces import piece
from scripts.browser import DESKTOP, PHONE, SMALL_PHONE

SOURCE = "I want to buy a small house."
ELEVEN = "My brother wants to buy a small house near the sea."
THIRTY = (
    "When my brother came home from work last night, he found that the children had eaten the cake that our "
    "neighbour had made for his birthday, and he was angry."
)
PATIENT = {"timeout": 60_000}

# The pairs of level texts that run into each other, and the texts that leave the picture.
COLLISIONS = """(picture) => {
  const frame = picture.getBoundingClientRect();
  const texts = [...picture.querySelectorAll('text:not(.slanted)')]
    .map((t) => [t.textContent, t.getBoundingClientRect()]);
  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 5;
  return texts.flatMap(([text, a], i) => [
    ...(a.left < frame.left - 1 || a.right > frame.right + 1 ? [text] : []),
    ...texts.slice(0, i).filter(([, b]) => meet(a, b)).map(([other]) => `${text} / ${other}`),
  ]);
}"""


def numbers(visitor, selector, key):
    found = visitor.panel.locator(selector)
    return found.evaluate_all("(marks, key) => marks.map((mark) => Number(mark.dataset[key]))", key)


def position(visitor):
    return visitor.panel.locator(".network").get_attribute("data-position")


def serious(page, context):
    found = Axe().run(page, context=context).response["violations"]
    return [(v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")]


def assert_rivers(visitor, trace, unit=None):
    for side in ("encoder", "decoder"):
        seen = getattr(trace, side)
        expected = river.by_word(seen.memory(unit), river.words(seen.tokens, side))[-1]
        np.testing.assert_allclose(
            numbers(visitor, f'[data-river="{side}"] .band', "share"), expected, atol=2e-4
        )


def test_every_mark_is_a_number_of_the_trace_and_a_rival_rewrites_the_rest(visit, shipped):
    visitor, trace = visit(text=SOURCE, details=1), shipped.trace(SOURCE)
    visitor.page.get_by_role("button", name="All rivals").click()
    assert_rivers(visitor, trace)
    for step, log_probs in enumerate(trace.log_probs):
        marks = f'[data-from="{len(trace.encoder.tokens) + 1 + step}"] .chance'
        taken, *rivals = tokens = numbers(visitor, marks, "token")
        assert taken == trace.decoder.token_ids[step]
        assert rivals == [token for token in np.argsort(-log_probs) if token != taken][:3]
        np.testing.assert_allclose(
            numbers(visitor, marks, "probability"), np.exp(log_probs[tokens]), atol=1e-5
        )

    with visitor.redrawn():
        visitor.panel.locator('[data-at="2"]').click()
    visitor.panel.get_by_label("Unit", exact=True).fill("17")
    visitor.page.keyboard.press("Enter")
    assert_rivers(visitor, trace, 17)
    seen = trace.encoder
    for name, rows in {
        "z": seen.update,
        "r": seen.reset,
        "candidate": seen.candidate,
        "now": seen.hidden,
    }.items():
        assert numbers(visitor, f'[data-vector="{name}"]', "value") == pytest.approx([rows[2, 17]], abs=1e-4)
    visitor.page.reload()
    expect(visitor.panel.locator('[data-vector="z"]')).to_contain_text("unit 17", **PATIENT)
    assert position(visitor) == "2"

    visitor.open(text=SOURCE, details=1).page.get_by_role("button", name="All rivals").click()
    rival = visitor.panel.locator('[data-rivals="1"] [data-force]').first
    prefix = [trace.decoder.token_ids[0], int(rival.get_attribute("data-force"))]
    with visitor.redrawn():
        rival.click()
    forced = shipped.translate(SOURCE, prefix=prefix)
    assert visitor.translation == forced.text and visitor.panel.locator(".token-chip.forced").count() == 2
    assert_rivers(visitor, shipped.trace(SOURCE, forced.hypotheses[0]))
    assert SOURCE in "".join(ElementTree.parse(visitor.download("network", "svg")).getroot().itertext())
    assert visitor.download("network", "png").read_bytes().startswith(b"\x89PNG")


def test_it_plays_steps_and_scrubs_by_mouse_and_keyboard_with_no_request(visit, shipped):
    visitor, steps = visit(text=SOURCE), len(shipped.read(SOURCE).ids)
    page, answers = visitor.page, visitor.serial
    page.get_by_role("button", name="Play", exact=True).click()
    page.wait_for_function("document.querySelector('.network').dataset.position >= 1")
    page.get_by_role("button", name="Pause").click()
    page.get_by_role("slider", name="Step").press("Home")
    page.get_by_role("button", name="Next step", exact=True).click()
    assert position(visitor) == "1" and "want" in visitor.panel.locator(".caption").inner_text()
    area = visitor.panel.locator('[data-river="encoder"]').bounding_box()
    page.mouse.move(area["x"] + 5, area["y"] + 5)
    page.mouse.down()
    page.mouse.move(area["x"] + area["width"] - 5, area["y"] + 5, steps=3)
    page.mouse.up()
    assert position(visitor) == str(steps - 1)
    page.get_by_role("button", name="Numbers", exact=True).press("Tab")
    for key in ("ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    assert position(visitor) == str(steps + 1) and visitor.serial == answers

    with visitor.redrawn():
        page.keyboard.press("Enter")
    assert visitor.panel.locator("[data-vector=maxout] .grid, [data-vector=softmax]").count() == 2
    assert serious(page, "#ed-page") == []
    page.keyboard.press("Escape")
    assert visitor.panel.locator(".opened").is_hidden() and "cell" not in page.url
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Tab")
    with visitor.redrawn():
        page.keyboard.press("Enter")
    assert "prefix=" in page.url

    page.emulate_media(reduced_motion="reduce")
    moving = "() => (document.querySelector('[aria-label=\"Previous step\"]').click(), document.querySelector('.network').getAnimations({subtree: true}).length)"  # noqa: E501
    assert page.evaluate(moving) == 0


@pytest.mark.parametrize("size", [DESKTOP, SMALL_PHONE])
def test_eleven_words_stand_level_and_whole_with_no_number_until_it_is_asked_for(visit, shipped, size):
    visitor, trace = visit(size=size, text=ELEVEN), shipped.trace(ELEVEN)
    picture, tokens = visitor.panel.locator(".flow > svg"), (*trace.encoder.tokens, *trace.decoder.tokens)
    assert picture.locator(".token-name").all_text_contents() == [piece(token) for token in tokens]
    assert re.findall(r"\d[\d,.]*", picture.text_content()) == [f"{len(trace.context):,}"]
    assert picture.evaluate(COLLISIONS) == []
    assert_rivers(visitor, trace)
    for _ in range(2):
        visitor.page.get_by_role("button", name="Next step", exact=True).click()
    said = visitor.panel.locator(".network").text_content()
    assert shipped.translate("My brother", 1).text in said
    assert f"z = {trace.encoder.update[1].mean():.2f}" in said
    visitor.page.get_by_role("button", name="Numbers", exact=True).click()
    assert "details=1" in visitor.page.url and picture.locator(".percent").count()


@pytest.mark.parametrize("details", [-1, 1])
@pytest.mark.parametrize(("size", "dark"), [(DESKTOP, True), (PHONE, False)])
def test_one_eight_and_thirty_words_fit_and_open_by_touch(visit, size, dark, details):
    visitor = visit(size=size, dark=dark, touch=True, details=details)
    for text in ("Hello", "I would like to buy a small house.", THIRTY):
        visitor.type(text)
        assert visitor.panel.locator(".flow > svg").evaluate(COLLISIONS) == []
        assert visitor.panel.locator(".flow").evaluate("(stage) => stage.scrollWidth <= stage.clientWidth")
        assert visitor.page.evaluate("document.documentElement.scrollWidth") <= size[0]
    with visitor.redrawn():
        visitor.panel.locator('[data-at="20"]').tap()
    for seen in (".opened h2", '[data-at="20"]'):
        expect(visitor.panel.locator(seen)).to_be_in_viewport(**PATIENT)
    assert serious(visitor.page, "#ed-page") == []
    if size == PHONE:
        expect(visitor.page.get_by_role("button", name="Play", exact=True)).to_be_in_viewport()


def test_an_exported_lesson_works_with_the_network_off(browser, command, shipped, tmp_path):
    phrases = [SOURCE, "</script><img src=x> & you"]
    assert command("export", *phrases, "--out", tmp_path / "lesson.html").status == 0
    page, seen = browser.new_page(offline=True), []
    page.set_default_timeout(60_000)
    page.on("pageerror", lambda error: seen.append(str(error)))
    page.on("request", lambda request: seen.append(request.url))
    page.goto((tmp_path / "lesson.html").as_uri())
    page.locator('[data-at="1"]').click()
    shown = float(page.locator('[data-vector="z"]').get_attribute("data-value"))
    assert shown == pytest.approx(shipped.trace(SOURCE).encoder.update[1].mean(), abs=1e-4)

    page.get_by_role("button", name=phrases[1]).click()
    page.wait_for_selector('[data-drawn="network-2"]')
    assert page.locator("#ed-phrase").inner_text() == phrases[1]
    assert page.locator(".translation").inner_text() == shipped.translate(phrases[1]).text
    marks = {"Candidates": ".candidate .token", "Gates": "canvas, image", "Phrase map": "canvas"}
    for (tab, mark), view in zip(marks.items(), ("candidates", "gates", "map"), strict=True):
        page.get_by_role("tab", name=tab).click()
        page.wait_for_selector(f'[data-drawn="{view}-2"]')
        assert page.locator(f"#ed-view :is({mark})").count()
    page.close()
    assert [what for what in seen if not what.startswith("blob:")] == [(tmp_path / "lesson.html").as_uri()]
