"""The input, the Candidates, Gates and Research tabs, links and downloads."""

import csv
import re
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from demo.page.shared import Shared
from encdec import Intervention, experiments
from encdec.candidates import count_samples, why_not
from encdec.plot.palette import PALETTE
from encdec.plot.pieces import label, labels, number, percent
from encdec.units import order_units
from scripts.browser import PHONE

from .conftest import both_hosts

SOURCE = "The cat sees the dog and the bird."  # a repeated word must keep a column of its own
MARKUP = '<b>bold</b> <img src=x onerror="throw 1"> &amp; %{x}'


def ticks(visitor, side):
    return visitor.chart(side).locator("text[style*='13px']").all_text_contents()


def test_a_typed_sentence_is_drawn_in_each_tab_as_the_api_gives_it(visit, shipped):
    visitor, result, trace = (
        visit(tab="candidates", numbers="all"),
        shipped.translate(SOURCE),
        shipped.trace(SOURCE),
    )
    assert visitor.translation
    visitor.type(SOURCE)
    assert visitor.translation == result.text
    rows = visitor.panel.locator(".candidate:not(.heading)").all()
    assert [row.locator(".number").all_inner_texts() for row in rows] == [
        [percent(h.log_prob), number(h.score, 3), percent(np.log(share))]
        for h, share in zip(result.hypotheses, result.shares, strict=True)
    ]
    assert "▁" not in visitor.panel.inner_text()

    visitor.press("Gates", "tab")
    for side in ("encoder", "decoder"):
        visitor.press(side.capitalize())
        seen = getattr(trace, side)
        assert ticks(visitor, side) == labels(seen.tokens)
        for symbol, values in (("z", seen.update), ("r", seen.reset)):
            np.testing.assert_allclose(
                visitor.drawn(side, symbol, "z"), values[:, order_units(seen)].T, atol=1e-6
            )
            np.testing.assert_allclose(
                visitor.drawn(side, f"mean {symbol}", "y"), values.mean(axis=1), atol=1e-6
            )

    visitor.press("Phrase map", "tab")
    fixed = shipped.phrase_map
    star = visitor.on_map("map", "marks.at(-1).points[0]")
    np.testing.assert_allclose(star, fixed.locate(trace.context), atol=1e-3)
    np.testing.assert_allclose(visitor.on_map("map", "[...cloud.x]"), fixed.points[:, 0], atol=1e-3)
    listed = [text.split("\n")[0] for text in visitor.panel.locator("aside .link").all_inner_texts()]
    assert listed == [n.phrase for n in fixed.nearest(trace.context)]


@pytest.mark.parametrize("view", ["candidates", "gates", "map"])
def test_awkward_input_gets_a_message_or_a_correct_page(visit, shipped, view):
    visitor = visit(tab=view)
    for text, said in [
        ("", "as you type"),
        ("   ", "as you type"),
        ("a " * 501, "1,000 characters"),
        ("🦄🦄", "unknown"),
    ]:
        visitor.type(text)
        assert said in visitor.page.locator("#ed-answer").inner_text()
    visitor.type(MARKUP)
    assert visitor.translation == shipped.translate(MARKUP).text
    assert visitor.page.locator(".panel img").count() == 0
    if view == "map":  # its labels are on a canvas
        assert any("<b>bold</b>" in label["text"] for label in visitor.on_map("map", "labels"))
    assert view != "gates" or "<b>bold</b>" in visitor.panel.text_content()


def test_hovering_shows_rivals_and_a_chosen_candidate_drives_the_gates(visit, shipped):
    visitor, second = visit(text=SOURCE, tab="candidates"), shipped.translate(SOURCE).hypotheses[1]
    visitor.panel.locator(".token").nth(1).hover()
    rivals = visitor.page.locator(".ed-tip .alternative > :first-child").all_inner_texts()
    assert rivals == [label(a.token) for a in shipped.trace(SOURCE).alternatives[1]]
    visitor.press(f"Choose {second.text}")
    visitor.press("Gates", "tab")
    visitor.press("Decoder")
    assert ticks(visitor, "decoder") == labels(second.tokens)


def test_why_not_mine_and_samples(visit, shipped):
    visitor, mine = visit(text=SOURCE, tab="candidates"), "Le félin aperçoit un cheval."
    visitor.type(f"{mine}\n{MARKUP}", "Your translations", "Shift+Enter")
    verdict = why_not(shipped, shipped.search_tree(SOURCE), mine)
    row = visitor.panel.locator(".candidate.typed").first.inner_text()
    assert f"at step {verdict.left_at}," in row and percent(verdict.hypothesis.log_prob) in row
    visitor.press("Add 50 samples")
    visitor.press("Draw again")
    drawn = [int(text.split()[0]) for text in visitor.panel.locator(".drawn").all_inner_texts()]
    assert sorted(filter(None, drawn)) == sorted(n for _, n in count_samples(shipped, SOURCE, seed=1))
    assert visitor.panel.locator(".candidate.typed").count() == 2


def test_enter_scores_a_typed_line_brings_its_row_into_sight_and_begins_the_next(visit):
    visitor = visit(size=PHONE, text=SOURCE, tab="candidates", beam=12)
    visitor.type("Un hibou dort !", "Your translations")
    expect(visitor.panel.locator(".candidate.typed")).to_be_in_viewport(ratio=0.9)
    assert visitor.page.locator(":focus").input_value() == "Un hibou dort !\n"


def test_clicking_a_cell_opens_that_units_step(visit, shipped):
    visitor, seen = visit(text=SOURCE, tab="gates"), shipped.trace(SOURCE).encoder
    heatmap = visitor.chart("encoder").locator("canvas").first
    box, size = heatmap.bounding_box(), seen.update.shape[1]
    with visitor.redrawn():
        heatmap.click(
            position={"x": box["width"] * 3.5 / len(seen.tokens), "y": box["height"] / 2}, force=True
        )
    link = dict(parse_qsl(urlsplit(visitor.page.url).query))
    unit = int(link["unit"])
    assert link["step"] == "3" and abs(order_units(seen).tolist().index(unit) - size / 2) < 15
    expected = [
        number(values[3, unit], 3) for values in (seen.update, seen.reset, seen.candidate, seen.hidden)
    ]
    assert visitor.panel.locator(".equations .filled b").all_inner_texts() == expected
    np.testing.assert_allclose(visitor.drawn("unit", "h", "y"), seen.hidden[:, unit], atol=1e-6)
    with visitor.redrawn():
        visitor.panel.locator(".inspector .link").first.click()
    assert visitor.box.input_value() in shipped.phrase_map.phrases


def test_gate_options_and_time_scales(visit, shipped):
    visitor = visit(text=SOURCE, tab="gates")
    visitor.panel.locator(".options summary").click()
    visitor.press("Both", "radio")
    visitor.press("Index", "radio")
    visitor.press("Also h and h̃", "radio")
    np.testing.assert_allclose(
        visitor.drawn("decoder", "h", "z"), shipped.trace(SOURCE).decoder.hidden.T, atol=1e-6
    )
    visitor.press("A row for every unit", "radio")
    reds = (
        visitor.chart("encoder")
        .locator("canvas")
        .first.evaluate(
            "(c) => [...c.getContext('2d').getImageData(0, 0, c.width, c.height).data.filter((_, i) => i % 4 === 0)]"
        )
    )
    stops = [int(PALETTE[name][0][1:3], 16) for name in ("zero", "z-mid", "z-full")]
    painted = np.interp(shipped.trace(SOURCE).encoder.update.T.ravel(), [0, 0.5, 1], stops)
    np.testing.assert_allclose(reds, painted, atol=1)
    visitor.press("Research", "tab")
    visitor.press("Time scales")
    lives, resets = (visitor.drawn("encoder-time-scales", "trained", axis) for axis in "xy")
    assert len(lives) == len(visitor.drawn("encoder-time-scales", "untrained control", "x")) == 1000
    unit = int(np.argmax(lives))
    visitor.click_point("encoder-time-scales", lives[unit], resets[unit])
    assert f"Encoder unit {unit}," in visitor.panel.inner_text()
    visitor.type("12", "Unit number")
    assert "Encoder unit 12," in visitor.panel.inner_text()
    visitor.press("Research", "tab")
    control = [np.array(visitor.drawn("decoder-time-scales", "untrained control", axis)) for axis in "xy"]
    lives, resets = (np.array(visitor.drawn("decoder-time-scales", "trained", axis)) for axis in "xy")
    buried = np.hypot(np.log10(lives / np.median(control[0])), resets - np.median(control[1])).argmin()
    visitor.click_point("decoder-time-scales", lives[buried], resets[buried])
    assert "Decoder unit" in visitor.panel.inner_text()


def test_each_experiment(visit, shipped):
    visitor = visit(text=SOURCE, tab="candidates")
    visitor.press("Gates", "tab")
    visitor.press("Silence")
    visitor.panel.get_by_text("Choose by number").click()
    visitor.type("0-499", re.compile("^Units"))
    effect = experiments.intervene(shipped, SOURCE, Intervention(silence=True, units=range(500)))
    assert visitor.panel.locator(".outcome").inner_text().startswith(effect.changed.text)
    assert number(effect.log_prob_change, sign=True) in visitor.panel.inner_text()
    visitor.type("7-5000", re.compile("^Units"))
    assert "0 to 999" in visitor.panel.inner_text()

    visitor.press("Research", "tab")
    visitor.type("The dog sees the cat.", "Compare your phrase with")
    assert (
        number(experiments.compare(shipped, SOURCE, "The dog sees the cat.").cosine, 3)
        in visitor.panel.inner_text()
    )

    visitor.press("Without")
    drawn = visitor.chart("occlusion").evaluate("(plot) => plot.data[0].z")
    np.testing.assert_allclose(drawn, experiments.occlude(shipped, SOURCE).change, atol=1e-4)
    assert "not attention" in visitor.panel.inner_text()


@both_hosts
def test_a_link_reproduces_the_input_the_settings_and_the_tab(visit):
    first = visit(beam=3)
    first.type("Is it 5 o'clock & raining?")
    first.press("Gates", "tab")
    first.press("Decoder")
    first.press("Hold r")
    second = visit(**dict(parse_qsl(urlsplit(first.page.url).query)))
    assert second.box.input_value() == "Is it 5 o'clock & raining?"
    assert "In all decoder units" in second.panel.inner_text()
    assert second.panel.inner_text() == first.panel.inner_text() and "beam=3" in second.page.url


@both_hosts
def test_exported_values_equal_plotted_ones(visit):
    visitor = visit(text=SOURCE, tab="gates")
    plotted = np.array(visitor.drawn("encoder", "z", "z"), dtype=np.float32).T.ravel()
    with visitor.download("encoder.csv").open(encoding="utf-8-sig", newline="") as file:
        np.testing.assert_array_equal(np.float32([row["z"] for row in csv.DictReader(file)]), plotted)
    np.testing.assert_array_equal(np.load(visitor.download("encoder.npz"))["z"], plotted)
    assert visitor.download("encoder", "png").read_bytes().startswith(b"\x89PNG")
    picture = visitor.download("encoder", "svg").read_text("utf-8")
    assert all(
        words in picture for words in ("share of the old state kept", "Encoder, reading", f">{SOURCE}<")
    )


def test_every_example_chip_leads_to_a_page_without_errors(visit, shipped):
    visitor = visit()
    for example in Shared(shipped).examples.chips:
        visitor.press(example["label"])
        assert visitor.translation and visitor.page.locator(".notice.error").count() == 0


@both_hosts
def test_a_word_or_a_unit_is_swapped_and_a_sheet_is_studied(visit, shipped, tmp_path):
    first, second = "The boy can swim.", "The girl can swim."
    visitor = visit(tab="compare", text=first, other=second)
    visitor.press("boy")
    assert visitor.panel.locator(".outcome").nth(2).inner_text() == shipped.translate(second).text
    with visitor.redrawn():
        visitor.chart("encoder-difference").locator("canvas").first.click(force=True)
    link = dict(parse_qsl(urlsplit(visitor.page.url).query))
    swap = Intervention(donor=second, steps=[int(link["swap_step"])], units=[int(link["swap_units"])])
    assert (
        visitor.panel.locator(".outcome").nth(2).inner_text()
        == shipped.translate(first, intervention=swap).text
    )

    visitor.press("Your sheet")
    visitor.press("Probe", "radio")
    assert "labelled singular, plural" in visitor.panel.inner_text()
    visitor.press("Study", "radio")
    (tmp_path / "mine.csv").write_text("Source;Right;Wrong\nThank you <b>.;Merci.;Le chat dort.\n")
    visitor.upload(tmp_path / "mine.csv", "Upload a sheet")
    assert visitor.drawn("study", "Trained", "y") == [1]
    visitor.press("Thank you <b>.")
    assert visitor.box.input_value() == "Thank you <b>."
