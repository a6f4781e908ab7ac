"""The Phrase map tab, with real mouse events."""

import csv
import gzip

import numpy as np
from scipy.spatial import KDTree

import encdec
from demo.app import launch
from demo.tabs import VIEWS
from encdec import experiments
from encdec.mapping import nearest_words

from .. import toy

X_RANGE = "(plot) => plot._fullLayout.xaxis.range"


def loneliest(points):
    return int(KDTree(points).query(points, 2)[0][:, 1].argmax())


def upload(visitor, path):
    with visitor.redrawn():
        with visitor.page.expect_file_chooser() as chooser:
            visitor.page.get_by_role("button", name="Upload a file").click()
        chooser.value.set_files(path)


def paste(visitor, text):
    visitor.page.get_by_label("Your phrases, one per line").fill(text)
    visitor.press("Map these phrases")


def test_a_click_shows_a_phrase_and_another_sends_it_to_the_input(visit, shipped):
    visitor, fixed = visit(tab="map"), shipped.phrase_map
    chosen = loneliest(fixed.points)
    visitor.click_point("map", *fixed.points[chosen])
    assert visitor.panel.locator("aside h3").inner_text() == fixed.phrases[chosen]
    near = [n.index for n in fixed.nearest(fixed.vectors[chosen], 11)[1:]]
    np.testing.assert_allclose(visitor.drawn("map", "neighbours", "x"), fixed.points[near, 0])
    visitor.press("Use as input")
    assert visitor.translation == fixed.translations[chosen]


def test_a_lasso_lists_what_it_encloses(visit, shipped):
    visitor, points = visit(tab="map"), shipped.phrase_map.points
    centre, reach = points[100], 0.06 * np.ptp(points, axis=0)
    corners = [visitor.pixel("map", *centre + reach * s) for s in ([-1, -1], [1, -1], [1, 1], [-1, 1])]
    visitor.panel.get_by_role("button", name="Lasso").click()
    visitor.pixel("map", *centre)  # scrolls back to where the corners were measured
    visitor.page.mouse.move(*corners[0])
    with visitor.redrawn():
        visitor.page.mouse.down()
        for corner in [*corners[1:], corners[0]]:
            visitor.page.mouse.move(*corner, steps=4)
            visitor.page.wait_for_timeout(120)
        visitor.page.mouse.up()
    with visitor.download("selection.csv").open(encoding="utf-8-sig", newline="") as file:
        listed = {row["phrase"] for row in csv.DictReader(file)}
    apart, phrases = np.abs((points - centre) / reach).max(axis=1), np.array(shipped.phrase_map.phrases)
    assert set(phrases[apart < 0.8]) <= listed <= set(phrases[apart < 1.2])
    assert f"{len(listed):,} selected" in visitor.panel.inner_text()


def test_search_and_colours_keep_the_zoom_and_never_resend_the_map(visit, shipped):
    visitor, fixed = visit(tab="map"), shipped.phrase_map
    whole = visitor.chart("map").evaluate(X_RANGE)
    visitor.page.mouse.move(*visitor.pixel("map", *fixed.points[0]))
    visitor.page.mouse.wheel(0, -300)
    visitor.page.wait_for_timeout(1000)
    zoomed = visitor.chart("map").evaluate(X_RANGE)
    assert np.ptp(zoomed) < np.ptp(whole)
    visitor.type("monday", "Search")
    found = sum(
        "monday" in f"{p} {t}".lower() for p, t in zip(fixed.phrases, fixed.translations, strict=True)
    )
    assert f"{found} found" in visitor.panel.inner_text() and found
    visitor.type("Where is my hat?")
    assert sum(url.endswith("points.json") for url in visitor.requests) == 1
    visitor.press("Confidence", "radio")
    assert visitor.chart("map").evaluate(X_RANGE) == zoomed
    assert len(visitor.drawn("map", "path", "x")) == 4
    assert len(visitor.download("metadata.tsv").read_text("utf-8").splitlines()) == len(fixed) + 1


def test_words_walk_and_analogy(visit, shipped):
    visitor = visit(tab="words", text="I am here.")
    visitor.type("three", "Find a word")
    assert visitor.panel.locator("aside .link").all_inner_texts() == [
        n.phrase for n in nearest_words(shipped, "three", among=shipped.phrase_map.words)
    ]
    visitor.press("Walk")
    visitor.type("She was there.", "Walk from your phrase to")
    stops = experiments.walk(shipped, "I am here.", "She was there.")
    assert visitor.panel.locator("tbody td:nth-child(2)").all_inner_texts() == [
        s.translation.text for s in stops
    ]
    visitor.press("Analogy")
    visitor.type("I am tired.", "Your phrase, minus")
    visitor.type("We are tired.", "plus")
    decoded = experiments.analogy(shipped, "I am here.", "I am tired.", "We are tired.").translation.text
    assert visitor.panel.locator(".outcome").inner_text() == decoded


def test_an_upload_is_placed_at_once_and_its_text_stays_text(visit, shipped, tmp_path):
    phrases, path = ["=1+1", "<i>café</i>", "two weeks ago"], tmp_path / "<u>mine.csv"
    path.write_text("phrase;label\n" + "".join(f"{p};<s>x\n" for p in phrases), encoding="cp1252")
    visitor = visit(tab="your-phrases")
    upload(visitor, path)
    placed = shipped.phrase_map.locate_all(shipped.embed(phrases))
    np.testing.assert_allclose(visitor.drawn("your-phrases", "cloud", "x"), placed[:, 0], atol=1e-3)
    assert visitor.panel.locator("u, s, td i").count() == 0
    assert {"<i>café</i>", "<s>x"} <= set(visitor.panel.inner_text().split())
    assert "'=1+1" in visitor.download("your-phrases.csv").read_text("utf-8")


def test_lists_past_the_limits_are_refused_and_the_last_one_is_kept(visit, tmp_path):
    visitor = visit(tab="your-phrases", layout="own")
    paste(visitor, "hello\nhello\nhello")
    assert "1 of yours" in visitor.panel.inner_text()
    (tmp_path / "bomb.txt.gz").write_bytes(gzip.compress(b"a phrase\n" * 400_000))
    (tmp_path / "many.txt").write_text("".join(f"phrase {i}\n" for i in range(5001)))
    for name, said in (("bomb.txt.gz", "2,000,000 bytes, unpacked"), ("many.txt", "5,000")):
        upload(visitor, tmp_path / name)
        assert said in visitor.page.locator(".error").inner_text()
        assert "1 of yours" in visitor.panel.inner_text()


def test_a_fit_shows_pca_meanwhile_can_be_cancelled_and_holds_nobody_up(visit, shipped):
    visitor = visit(tab="your-phrases")
    paste(visitor, "\n".join(shipped.phrase_map.phrases[::100]))
    visitor.press("Fit UMAP")
    assert "by PCA" in visitor.panel.inner_text()
    visitor.press("Cancel")
    visitor.panel.get_by_text("The fit was cancelled.").wait_for()
    visitor.press("Fit UMAP again")
    assert visit(text="Thank you.").translation == shipped.translate("Thank you.").text
    visitor.panel.get_by_text("by UMAP (15 neighbours").first.wait_for(timeout=600_000)


def test_the_standalone_page_draws_and_searches_without_a_server(visit, shipped, browser, tmp_path):
    saved = visit(tab="map").download("map.html").rename(tmp_path / "map.html")
    page = browser.new_page(offline=True)
    page.goto(saved.as_uri())
    page.get_by_label("Search").fill("monday")
    page.wait_for_function("document.querySelector('.chart').data?.[0].selectedpoints?.length")
    found = page.evaluate("document.querySelector('.chart').data[0].selectedpoints")
    assert {i for i, p in enumerate(shipped.phrase_map.phrases) if "Monday" in p} <= set(found)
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
