"""The map tab's views and the named units, without a browser."""

import base64
import html
import re
from types import SimpleNamespace

import numpy as np
import pytest
from openpyxl import Workbook

import encdec.plot
from demo.page.resources.lists import Upload
from demo.page.session import Session
from demo.page.shared import Shared
from encdec import InputError, Intervention
from encdec.mapping.worker import Fit
from encdec.plot import map_charts as maps

from ..concepts.test_finding import PLAIN, TODAY
from .test_inside import outcome
from .test_views import rows


@pytest.fixture(scope="module")
def shared(shipped):
    return Shared(shipped)


def words(drawn):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", drawn["html"])).split())


def unpacked(text):
    return np.frombuffer(base64.b64decode(text), np.uint8)


def lit(figure):
    return np.flatnonzero(np.unpackbits(unpacked(figure["lit"]))).tolist()


def act(session, name, given=None):
    if given is not None:
        given = (
            Upload("", given.encode()) if isinstance(given, str) else Upload(given.name, given.read_bytes())
        )
    return session.change(session.act(name, given))


def mapped(session):
    own = session.shared.visitors.lists.get(session.settings["own_list"])
    return own and list(zip(own.rows.listed.phrases, own.rows.listed.labels, strict=True))


def test_a_search_finds_the_word_offers_the_category_and_keeps_the_neighbours(shared):
    fixed, session = shared.model.phrase_map, Session(shared, {"tab": "map", "search": "work"})
    drawn = session.draw()
    texts = [f"{a} {b}".lower() for a, b in zip(fixed.phrases, fixed.translations, strict=True)]
    assert lit(drawn["widgets"]["map"]) == [i for i, text in enumerate(texts) if "work" in text]
    assert "The category work" in words(drawn) and "Your phrase and its neighbours" in words(drawn)
    picked = session.change({"search": "", "category": "work"}).draw()["widgets"]["map"]
    assert {fixed.categories[i] for i in lit(picked)} == {"work"}
    found = lit(session.change({"search": "ete"}).draw()["widgets"]["map"])
    assert {i for i, text in enumerate(texts) if "été" in text} <= set(found)


@pytest.mark.parametrize("count", [10, 26, 75])
def test_there_are_ten_colours_at_most_and_each_group_can_be_picked(count):
    cloud = maps.cloud(["x"] * count, np.zeros((count, 2)), [f"g{i}" for i in range(count)])
    assert len({style["colour"] for style in cloud.grouping().styles}) == 10
    assert len(cloud.grouping().styles) == min(count, 61) and cloud.members(f"g{count - 1}") == [count - 1]


def test_the_map_opens_by_shape_with_no_path_and_its_legend_filters(shared):
    session = Session(shared, {"tab": "map"})
    figure = session.draw()["widgets"]["map"]
    assert figure["by"] == "shape" and [
        len(m["points"]) for m in figure["marks"] if m["kind"] == "trail"
    ] == [1]
    picked = lit(session.change({"category": "yes-no questions"}).draw()["widgets"]["map"])
    assert len(picked) > 500 and all(shared.model.phrase_map.phrases[i].endswith("?") for i in picked)
    assert len(rows(session, "matches.csv")) == len(picked)


@pytest.mark.parametrize(
    ("text", "loose"), [("three weeks ago", False), ("Zxq vorp glimmering quantum the.", True)]
)
def test_a_loose_placement_is_drawn_and_said(shared, text, loose):
    drawn = Session(shared, {"tab": "map", "text": text}).draw()
    assert drawn["widgets"]["map"]["marks"][-1]["hollow"] == ("Loosely placed" in words(drawn)) == loose


def test_colouring_by_a_concept_or_its_unit_picks_out_its_phrases(shared, shipped):
    negated = np.array(["n't " in phrase for phrase in shared.model.phrase_map.phrases])
    negation = shipped.concepts["negation"]
    for change, sign in (
        ({"colour": "concept:negation"}, 1),
        ({"colour": "unit", "map_unit": negation.units[0]}, negation.unit_signs[0]),
    ):
        levels = unpacked(
            Session(shared, {"tab": "map"} | change).draw()["widgets"]["map"]["shade"]["levels"]
        )
        assert sign * (levels[negated].mean() - levels[~negated].mean()) > 3


@pytest.mark.parametrize(
    ("change", "said"),
    [({"colour": "smell"}, "cannot be coloured"), ({"colour": "unit", "map_unit": 1000}, "0 to 999")],
)
def test_a_colouring_that_does_not_exist_is_named_and_the_map_stays(shared, change, said):
    drawn = Session(shared, {"tab": "map"} | change).draw()
    assert said in words(drawn) and "map" in drawn["widgets"]


def test_every_preset_zooms_in_and_states_its_control(shared):
    assert {preset.label[:6] for preset in shared.model.presets.values()} == {"Fig. 4", "Fig. 5"}
    for key, preset in shared.model.presets.items():
        drawn = Session(shared, {"tab": "map", "layer": preset.on, "preset": key}).draw()
        figure = drawn["widgets"]["map"]
        assert len(lit(figure)) == len(preset.members)
        assert np.diff(figure["focus"])[::2].prod() < np.diff(figure["frame"])[::2].prod() / 2
        assert f"{preset.untrained_purity:.0%} in an untrained network" in words(drawn)


def test_a_selection_too_large_for_a_link_says_so(shared):
    for count, told in ((100, False), (1000, True)):
        drawn = Session(shared, {"tab": "map", "selection": list(range(count))}).draw()
        assert ("too large for a link" in words(drawn)) == ("selection" not in drawn["link"]) == told


def test_a_dial_rewrites_the_translation_as_python_does_and_moves_the_star(shared, shipped):
    text, negation = "I like this house.", shipped.concepts["negation"]
    session = Session(shared, {"tab": "concepts", "text": text, "dial_1": 1.0})
    drawn = session.draw()
    assert "c + 1 × negation" in words(drawn) and f"{negation.rate:.0%}" in words(drawn)
    assert outcome(drawn) == shipped.steer(text, {"negation": 1}).text
    start, end = drawn["widgets"]["concepts"]["marks"][0]["points"]
    np.testing.assert_allclose(np.subtract(end, start), [1, 0], atol=1e-3)
    start, end = session.change({"dial_3": -1.5}).draw()["widgets"]["concepts"]["marks"][0]["points"]
    np.testing.assert_allclose(np.subtract(end, start), [1, -1.5], atol=1e-3)
    edited = shipped.embed([text])[0] + negation.strength * negation.direction
    star = session.change({"dial_3": 0, "axes": "map"}).draw()["widgets"]["concepts"]["marks"][-1]
    np.testing.assert_allclose(star["points"][0], shared.model.phrase_map.locate(edited), atol=1e-3)


def test_a_visitor_makes_a_concept_for_a_model_that_has_none_and_nobody_else_sees_it(tiny):
    session = Session(Shared(tiny), {"tab": "concepts", "text": PLAIN[50]})
    assert "comes with no concepts" in words(session.draw())
    session.change(
        {"with": "\r\n".join(TODAY[:30]), "without": "\n\n".join(PLAIN[:30]), "concept_name": "<b>now"}
    )
    drawn = act(session, "find").change({"dial_yours": 0.7}).draw()
    assert "aujourd'hui" in words(drawn) and "surface of the words" in words(drawn)
    assert "<b>now" not in drawn["html"] and "now" not in drawn["link"]
    assert "&lt;b&gt;now (" in session.change({"tab": "gates"}).draw()["html"]
    assert "Named units" not in words(Session(session.shared, {"tab": "gates"}).draw())
    with pytest.raises(InputError, match="3,000 tokens"):
        act(session.change({"tab": "concepts", "with": "7 7 7\n" * 900}), "find")
    assert "<b>now" in words(session.draw())


def test_a_named_unit_shades_the_visitors_words_and_can_be_silenced(shared, shipped):
    text, negation = "We do not like rain.", shipped.concepts["negation"]
    session = Session(shared, {"tab": "gates", "named": negation.units[0]}).change({"text": text})
    shown = re.findall(r'data-value="(.*?)"', session.draw()["html"])
    values = shipped.trace(text).encoder.hidden[:, negation.units[0]]
    np.testing.assert_allclose([float(x.replace("−", "-")) for x in shown], values, atol=0.006)
    silenced = shipped.translate(text, intervention=Intervention(silence=negation.units)).text
    outcome = re.search(r'large outcome"[^>]*>(.*?)</p>', session.change({"silence": "best"}).draw()["html"])[
        1
    ]
    assert html.unescape(re.sub(r"<[^>]*>", "", outcome)) == silenced


def test_a_model_without_a_map_says_so_without_flags_and_still_takes_a_list(tiny_folder):
    (tiny_folder / "phrase_map.safetensors").unlink()
    session = Session(Shared(encdec.load(tiny_folder)), {"tab": "map"})
    said = words(session.draw())
    assert "no usable phrase map" in said and "--" not in said and str(tiny_folder) not in said
    assert "2 of yours, by PCA" in words(
        act(session.change({"tab": "your-phrases"}), "add", "one\ntwo").draw()
    )


STIMULI = ["The cat sees Tom.", "Mary helps the dog.", "A bird likes my sister.", "Tom follows the child."]
CONDITIONS = ["active", "passive"] * 2


@pytest.mark.parametrize(
    "header",
    [("Item", "Stimulus", "Condition"), ("Group", "Utterance"), ("Condition", "Sentence")],
    ids=" ".join,
)
def test_an_upload_says_which_columns_it_took_and_they_can_be_changed(tiny, tmp_path, header):
    cells = (
        zip(range(4), STIMULI, CONDITIONS, strict=True)
        if header[2:]
        else zip(CONDITIONS, STIMULI, strict=True)
    )
    (path := tmp_path / "study.csv").write_text(
        "".join(",".join(map(str, row)) + "\n" for row in (header, *cells))
    )
    session = act(Session(Shared(tiny), {"tab": "your-phrases"}), "add", path)
    assert mapped(session) == list(zip(STIMULI, CONDITIONS, strict=True))
    assert f"phrases from “2: {header[1]}”" in words(session.draw())
    session.change({"phrase_column": "3" if header[2:] else "1", "label_column": "none"})
    assert "Map it this way" in words(session.draw())
    assert [phrase for phrase, _ in mapped(act(session, "reread"))] == CONDITIONS


def test_an_unclear_workbook_is_asked_about_in_the_page_and_the_list_before_it_stays(tiny, tmp_path):
    book = Workbook()
    for sheet in (book.active, book.create_sheet("Second")):
        for row in [("Before", "After"), *zip(STIMULI, [f"{s} {sheet.title}" for s in STIMULI], strict=True)]:
            sheet.append(row)
    book.save(tmp_path / "two.xlsx")
    session = act(Session(Shared(tiny), {"tab": "your-phrases"}), "add", "one\ntwo")
    shown = words(act(session, "add", tmp_path / "two.xlsx").draw())
    assert "How should two.xlsx" in shown and STIMULI[0] in shown and "--" not in shown
    assert [phrase for phrase, _ in mapped(session)] == ["one", "two"]
    session.change({"sheet": "Second"}).change({"header": "yes"}).change({"phrase_column": "2"})
    assert [phrase for phrase, _ in mapped(act(session, "reread"))] == [f"{s} Second" for s in STIMULI]


@pytest.mark.parametrize(
    ("given", "said"),
    [("".join(f"phrase {i}\n" for i in range(5001)), "5,000"), ("a" * 2_000_001, "2 MB"), (" ", "mpty|no "),
     ("".join(f"a {i} {'a ' * 300}\n" for i in range(400)), "75,000")],
    ids=["phrases", "bytes", "nothing", "tokens"],
)  # fmt: skip
def test_a_list_past_a_limit_is_refused_and_the_last_one_is_kept(tiny, given, said):
    session = act(Session(Shared(tiny), {"tab": "your-phrases"}), "add", "hello\nhello")
    with pytest.raises(InputError, match=said):
        act(session, "add", given)
    assert "1 of yours" in words(session.draw())


@pytest.mark.parametrize("ending", ["cancelled", "failed"])
def test_a_refit_that_does_not_finish_leaves_the_one_before_it(tiny, ending):
    fits = []

    def fit(vectors, settings):
        points = np.random.default_rng(len(fits)).normal(size=(len(vectors), 2))
        made = SimpleNamespace(status="running", stage="Loading UMAP", started=len(fits), method="UMAP")
        made.cancel = lambda: made.status == "running" and setattr(made, "status", ending)
        made.points, made.settings, made.remark = points, settings, Fit.remark
        fits.append(made)
        return made

    session = act(Session(Shared(tiny, fit=fit), {"tab": "your-phrases"}), "add", "\n".join(PLAIN[:20]))
    session.change({"layout": "own"})
    waiting = words(act(session, "fit").draw())
    assert "by PCA" in waiting and "Loading UMAP" in waiting and "compiles" in waiting
    fits[0].status = "done"
    for _ in range(2):
        assert "seed 0" in words(act(session.change({"fit_seed": 7}), "fit").draw())
        assert "seed 0" in words(act(session, "cancel").draw())


def test_the_notebooks_map_has_every_phrase_and_a_legend(shipped):
    fixed = shipped.phrase_map
    assert len(encdec.plot.phrase_map(fixed).data) == 10
    figure = encdec.plot.phrase_map(fixed, "category")
    assert {trace.name: len(trace.x) for trace in figure.data} == {
        category: fixed.categories.count(category) for category in set(fixed.categories)
    }
    cloud, star = encdec.plot.phrase_map(fixed, shipped.concepts["past"], star=fixed.vectors[7]).data
    np.testing.assert_allclose(cloud.marker.color, shipped.concepts["past"].read(fixed.vectors), atol=1e-5)
    np.testing.assert_allclose([*star.x, *star.y], fixed.points[7])
    with pytest.raises(InputError, match="one number for each"):
        encdec.plot.phrase_map(fixed, [1, 2])
