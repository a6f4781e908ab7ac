"""The Phrase map tab, with real mouse, touch and key events."""

import csv
import xml.etree.ElementTree as ElementTree

import numpy as np
import openpyxl
from playwright.sync_api import expect

import encdec
from demo.app import launch
from demo.page.tabs import VIEWS
from encdec import experiments
from encdec.mapping import nearest_words
from encdec.mapping.shapes import COUNTED, SHAPES, shape
from scripts.browser import PHONE

from .. import toy


def paste(visitor, text):
    visitor.page.get_by_label("Your phrases, one per line").fill(text)
    visitor.press("Map these phrases")


def zoom_in(visitor, name, point):
    visitor.page.mouse.move(*visitor.pixel(name, *point))
    visitor.page.mouse.wheel(0, -700)
    visitor.page.wait_for_function("document.querySelector('.map').shown.view.zoom > 3")


def test_a_click_shows_a_phrase_and_a_lasso_lists_what_it_encloses(visit, shipped):
    visitor, fixed = visit(tab="map"), shipped.phrase_map
    box = visitor.chart("map").bounding_box()
    assert box["y"] + box["height"] * 0.8 < 800
    points, chosen = fixed.points, visitor.loneliest()
    visitor.click_point("map", *points[chosen])
    assert visitor.panel.locator("aside h3").inner_text() == fixed.phrases[chosen]
    near = [n.index for n in fixed.nearest(fixed.vectors[chosen], 11)[1:]]
    rings = visitor.on_map("map", "marks.findLast((mark) => mark.name === 'neighbours').points")
    np.testing.assert_allclose(rings, points[near])
    visitor.press("Use as input")
    assert visitor.translation == fixed.translations[chosen]

    centre, reach = np.median(points, axis=0), 0.06 * np.ptp(points, axis=0)
    visitor.panel.get_by_role("button", name="Lasso").click()
    corners = [visitor.pixel("map", *centre + reach * s) for s in ([-1, -1], [1, -1], [1, 1], [-1, 1])]
    visitor.page.mouse.move(*corners[0])
    with visitor.redrawn():
        visitor.page.mouse.down()
        for corner in [*corners[1:], corners[0]]:
            visitor.page.mouse.move(*corner, steps=2)
        visitor.page.mouse.up()
    with visitor.download("selection.csv").open(encoding="utf-8-sig", newline="") as file:
        listed = {row["phrase"] for row in csv.DictReader(file)}
    apart, phrases = np.abs((points - centre) / reach).max(axis=1), np.array(fixed.phrases)
    assert set(phrases[apart < 0.9]) <= listed <= set(phrases[apart < 1.1])
    expect(visitor.panel.get_by_text(f"{len(listed):,} selected")).to_be_in_viewport()
    visitor.press("Clear")
    assert not visitor.on_map("map", "lasso || lit")


WRITTEN = """labels.filter(({ kind, box: [left, top, right, bottom] }) =>
  kind === 'point' && left >= 0 && top >= 0 && right <= view.width && bottom <= view.height)"""


def test_phrases_can_be_read_at_every_zoom_and_none_overlap(visit, shipped):
    visitor, points = visit(tab="map"), shipped.phrase_map.points
    assert visitor.chart("map").bounding_box()["height"] >= 0.6 * 800
    assert visitor.on_map("map", "labels.filter(({ kind }) => kind === 'region').length") >= 8
    canvas = visitor.chart("map").locator("canvas[tabindex]")
    for target in (np.median(points, axis=0), points[points[:, 0].argmin()], points[points[:, 1].argmax()]):
        canvas.dblclick(position={"x": 1, "y": 1})
        visitor.page.wait_for_function("document.querySelector('.map').shown.view.zoom === 1")
        visitor.page.mouse.move(*visitor.pixel("map", *target))
        for _ in range(7):
            boxes = np.array(visitor.on_map("map", "labels.map(({ box }) => box)"))
            meet = (boxes[:, None, :2] < boxes[:, 2:]).all(axis=2)
            assert (meet & meet.T).sum() == len(boxes)
            in_view = visitor.on_map(
                "map", "cloud.all.filter((i) => view.holds(cloud.x[i], cloud.y[i])).length"
            )
            assert visitor.on_map("map", f"{WRITTEN}.length") >= min(in_view, 40)
            zoom = visitor.on_map("map", "view.zoom")
            visitor.page.mouse.wheel(0, -300)
            visitor.page.wait_for_function(
                "(zoom) => document.querySelector('.map').shown.view.zoom > zoom", arg=zoom
            )


def test_panning_keeps_each_phrase_over_its_dot_and_a_click_on_one_chooses_it(visit, shipped):
    visitor = visit(tab="map")
    zoom_in(visitor, "map", np.median(shipped.phrase_map.points, axis=0))
    middle = f"{WRITTEN}.filter(({{ x }}) => Math.abs(view.x(x) - view.width / 2) < 180)"
    before = visitor.on_map("map", f"{middle}.map(({{ index, dx, dy }}) => [index, dx, dy])")
    visitor.chart("map").locator("canvas[tabindex]").press("ArrowLeft")
    visitor.page.wait_for_timeout(400)
    after = visitor.on_map("map", "labels.map(({ index, dx, dy }) => [index, dx, dy])")
    assert len(before) > 15 and all(label in after for label in before if label[1:] == [0, -11])
    label, box = visitor.on_map("map", f"{middle}[0]"), visitor.chart("map").bounding_box()
    with visitor.redrawn():
        visitor.page.mouse.click(box["x"] + label["box"][0] + 4, box["y"] + label["box"][1] + 8)
    assert visitor.panel.locator("aside h3").inner_text() == shipped.phrase_map.phrases[label["index"]]


def test_zoom_is_kept_and_a_button_points_to_a_lost_star(visit, shipped):
    visitor, fixed = visit(tab="map"), shipped.phrase_map
    zoom_in(visitor, "map", np.median(fixed.points, axis=0))
    zoom, edge = visitor.on_map("map", "view.zoom"), int(fixed.points[:, 0].argmax())
    visitor.type("monday", "Search")
    with visitor.redrawn():
        visitor.panel.get_by_label("Colour by").select_option("concept:negation")
    visitor.type(fixed.phrases[edge])
    assert visitor.on_map("map", "view.zoom") == zoom
    assert sum(url.endswith("points.json") for url in visitor.requests) == 1
    cue = visitor.panel.locator(".map-cue")
    cue.click()
    cue.wait_for(state="hidden")
    assert visitor.on_map("map", "view.holds(...marks.at(-1).points[0])")
    at_once = "document.addEventListener('encdec:drawn', () => document.querySelector('.map-cue').click())"
    visitor.page.evaluate(at_once)  # while the star is on its way
    far = int(fixed.points[:, 0].argmin())
    visitor.type(fixed.phrases[far])
    visitor.page.wait_for_function(
        "([x, y]) => document.querySelector('.map').shown.view.holds(x, y)", arg=fixed.points[far].tolist()
    )
    assert len(visitor.download("metadata.tsv").read_text("utf-8").splitlines()) == len(fixed) + 1
    assert "probability of negation" in "".join(
        ElementTree.parse(visitor.download("map", "svg")).getroot().itertext()
    )
    assert visitor.download("map", "png").read_bytes().startswith(b"\x89PNG")
    visitor.chart("map").locator("canvas[tabindex]").press("0")
    visitor.page.wait_for_function("document.querySelector('.map').shown.view.zoom === 1")


def test_two_fingers_zoom_and_a_tap_chooses(visit, shipped):
    visitor, fixed = visit(tab="map", size=PHONE, touch=True), shipped.phrase_map
    assert visitor.chart("map").bounding_box()["y"] < 700
    chosen = visitor.loneliest()
    with visitor.redrawn():
        visitor.page.touchscreen.tap(*visitor.pixel("map", *fixed.points[chosen]))
    assert visitor.panel.locator("aside h3").inner_text() == fixed.phrases[chosen]
    x, y = visitor.pixel("map", *np.median(fixed.points, axis=0))
    touch = visitor.page.context.new_cdp_session(visitor.page)
    for kind, gap in (("touchStart", 20), ("touchMove", 40), ("touchMove", 60), ("touchEnd", 0)):
        fingers = [{"x": x, "y": y + side * gap, "id": side + 1} for side in (-1, 1) if gap]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    visitor.page.wait_for_function("Math.abs(document.querySelector('.map').shown.view.zoom - 3) < 0.1")


def test_dragging_a_dial_rewrites_the_translation_before_it_is_let_go(visit, shipped):
    text = "I like this house."
    visitor = visit(tab="concepts", text=text)
    dial, mouse = visitor.panel.get_by_label("negation dial"), visitor.page.mouse
    box = dial.bounding_box()
    mouse.move(box["x"] + box["width"] / 2, y := box["y"] + box["height"] / 2)
    mouse.down()
    mouse.move(box["x"] + box["width"] * 0.73, y, steps=4)
    amount = float(dial.input_value())
    visitor.panel.get_by_text(f"+ {amount:g} × negation").wait_for()
    assert visitor.panel.locator(".outcome").inner_text() == shipped.steer(text, {"negation": amount}).text
    assert amount > 0.7 and visitor.translation == shipped.translate(text).text
    with visitor.redrawn():
        mouse.up()
    visitor.press("Reset")
    assert (dial.input_value(), visitor.panel.locator(".outcome").inner_text()) == ("0", visitor.translation)


def test_words_walk_and_analogy_which_takes_what_is_typed(visit, shipped):
    visitor = visit(tab="words", text="I am here.")
    visitor.type("three", "Search")
    assert visitor.panel.locator("aside > .table .link").all_inner_texts() == [
        n.phrase for n in nearest_words(shipped, "three", among=shipped.phrase_map.words)
    ]
    visitor.press("Inside c")
    visitor.press("Walk")
    visitor.type("She was there.", "Walk from your phrase to")
    stops = experiments.walk(shipped, "I am here.", "She was there.")
    assert visitor.panel.locator(".ladder td:nth-child(2)").all_inner_texts() == [
        s.translation.text for s in stops
    ]
    visitor.press("Analogy")
    visitor.type("I am at home.")
    visitor.panel.get_by_label("Your phrase, minus").fill("I am tired.")
    visitor.type("We are tired.", "plus")
    decoded = experiments.analogy(shipped, "I am at home.", "I am tired.", "We are tired.").translation.text
    assert visitor.panel.locator(".outcome").inner_text() == decoded


def test_an_upload_is_placed_at_once_stays_text_and_outlives_a_reload(visit, shipped, tmp_path):
    phrases, path = ["=1+1", "<i>café</i>", "two weeks ago"], tmp_path / "<u>mine.csv"
    path.write_text("phrase;label\n" + "".join(f"{p};<s>x\n" for p in phrases), encoding="cp1252")
    visitor = visit(tab="your-phrases")
    visitor.upload(path)
    visitor.reload()
    visitor.press("On the fixed map")
    placed = shipped.phrase_map.locate_all(shipped.embed(phrases))
    np.testing.assert_allclose(visitor.on_map("map", "[...cloud.x]"), placed[:, 0], atol=1e-3)
    assert visitor.panel.locator("u, s, td i").count() == 0
    assert {"<i>café</i>", "<s>x"} <= set(visitor.panel.inner_text().split())
    with visitor.download("map.xlsx").open("rb") as file:
        cells = [cell for row in openpyxl.load_workbook(file).active.rows for cell in row]
    assert ("=1+1", "s") in [(cell.value, cell.data_type) for cell in cells]
    visitor.panel.get_by_text("See its first rows").click()
    with visitor.redrawn():
        visitor.panel.get_by_label("The first row").select_option("no")
    with visitor.redrawn():
        visitor.panel.get_by_role("combobox", name="Phrases").select_option("1")
    visitor.press("Map it this way")
    assert visitor.on_map("map", "cloud.names") == ["phrase", *phrases]


def test_a_fit_shows_pca_meanwhile_keeps_errors_on_screen_and_holds_nobody_up(visit, shipped):
    visitor = visit(tab="your-phrases")
    paste(visitor, "\n".join(shipped.phrase_map.phrases[::300]))
    visitor.press("Fit UMAP")
    assert "by PCA" in visitor.panel.inner_text()
    paste(visitor, " ")
    visitor.page.locator(".error").wait_for()
    assert visit(text="Thank you.").translation == shipped.translate("Thank you.").text
    visitor.panel.get_by_role("heading", name="by UMAP (15 neighbours").wait_for(timeout=600_000)
    assert visitor.page.locator(".error").is_visible()


def test_the_standalone_page_has_a_legend_and_searches_without_a_server(visit, shipped, browser, tmp_path):
    fixed, saved = shipped.phrase_map, visit(tab="map").download("map.html").rename(tmp_path / "map.html")
    page = browser.new_page(offline=True)
    page.goto(saved.as_uri())
    legend = page.get_by_role("group", name="Categories").get_by_role("button")
    assert sorted(legend.all_inner_texts()) == sorted(SHAPES)
    legend.get_by_text(COUNTED).click()
    page.get_by_label("Search").fill("fevrier")
    wanted = [
        int(shape(phrase).kind == COUNTED and "février" in t.lower())
        for phrase, t in zip(fixed.phrases, fixed.translations, strict=True)
    ]
    page.wait_for_function("(lit) => `${document.querySelector('.map').shown?.lit}` === `${lit}`", arg=wanted)
    assert page.get_by_role("status").inner_text() == f"{sum(wanted)} found" and any(wanted)
    page.close()


def test_every_view_works_for_a_model_of_twenty_chinese_pairs(visit, command, tmp_path):
    rows = [("English", "Chinese"), *((s, f"猫看见{n}只狗。") for n, (s, _) in enumerate(toy.pairs()[::20]))]
    command("train", toy.write(tmp_path / "zh.tsv", rows), "--out", tmp_path / "zh", "--preset", "tiny")
    blocks = launch(encdec.load(tmp_path / "zh"), host="127.0.0.1", block=False)
    try:
        visitor = visit(blocks.local_url)
        assert "CHINESE" in visitor.page.locator("#ed-answer").inner_text() and "猫" in visitor.translation
        for view in VIEWS:
            assert visitor.open(tab=view).page.locator(".notice.error").count() == 0
    finally:
        visitor.page.close()
        blocks.close()
