"""The swap, Study and Probe, and what the page shows of a task of one's own."""

import csv

import pytest

from demo.page.article import page as article
from demo.page.resources.additions import Additions
from demo.page.resources.lists import Upload
from demo.page.session import Session
from demo.page.shared import Shared
from encdec import InputError, Intervention
from encdec.base.config import ARCHITECTURES
from encdec.corpus import ReadOptions
from encdec.patching import sweep
from encdec.plot.pieces import percent
from encdec.probing import probe

from .. import toy
from ..conftest import FORMAT_1, FORMAT_2
from ..model.test_architectures import translator

FIRST, SECOND = "Tom sees Mary.", "Mary sees Mary."


def uploaded(session, action, text):
    return session.change(session.act(f"{action}_add", Upload("mine.csv", text.encode())))


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_the_swap_shows_what_the_intervention_does(tiny, architecture):
    t = translator(architecture, tiny)
    link = {"tab": "compare", "text": FIRST, "other": SECOND, "swap_step": 0, "swap_units": "1.2"}
    html = Session(Shared(t), link).draw()["html"]
    swap, target = Intervention(donor=SECOND, steps=[0], units=[1, 2]), t.translate(FIRST).text
    before, after = percent(t.score(FIRST, target)), percent(t.score(FIRST, target, swap))
    move = f"stays at {before}" if before == after else f"goes from {before} to {after}"
    assert f"the first's translation {move}" in html.unescape()
    assert "notice error" not in html


def test_units_are_ranked_by_a_sweep_until_the_word_changes(tiny):
    session = Session(Shared(tiny), {"tab": "compare", "text": FIRST, "other": SECOND, "swap_step": 0})
    wanted = sweep(tiny, FIRST, SECOND, *(tiny.translate(s).text for s in (FIRST, SECOND)), 0).strongest(10)
    assert list(session.change(session.act("rank")).settings["swap_ranked"]) == wanted
    assert "move the choice most" in session.draw()["html"]
    assert "differ most" in session.change({"swap_step": 1}).draw()["html"]


def test_phrases_that_cannot_be_aligned_swap_at_the_end(tiny):
    other, end = "The cat helps my sister today.", len(tiny.read(FIRST).ids) - 1
    session = Session(Shared(tiny), {"tab": "compare", "text": FIRST, "other": other, "swap_step": 0})
    assert "only the state at the end" in session.draw()["html"]
    assert (
        session.change({"swap_step": end}).draw()["html"].striptags().count(tiny.translate(other).text) == 2
    )


def test_an_uploaded_study_is_its_owners_and_a_refused_one_leaves_it(tiny):
    session = Session(Shared(tiny), {"tab": "study"})
    drawn = uploaded(session, "study", f"source,right,wrong\n{FIRST},Tom aide Mary.,Tom voit Mary.\n").draw()
    assert drawn["widgets"]["study"]["data"][0]["y"] == [0] and "own_study" not in drawn["link"]
    with pytest.raises(InputError, match="500 rows"):
        uploaded(session, "study", "source,right,wrong\n" + "a,b,c\n" * 501)
    assert FIRST in session.download("pairs.csv").decode("utf-8-sig")
    asked = uploaded(session, "study", "a,b,c\nd,e,f").draw()
    assert "no column headed source" in asked["html"] and not asked["widgets"].get("study")
    assert FIRST in session.change({"asking": ""}).download("pairs.csv").decode("utf-8-sig")


def test_a_studys_download_has_its_counts_and_intervals(tiny):
    sheet = f"source,right,wrong\n{FIRST},Tom voit Mary.,Tom aide Mary.\n{SECOND},Mary aide Tom.,Mary voit Mary.\n"
    session = uploaded(Session(Shared(tiny), {"tab": "study"}), "study", sheet)
    (row,) = csv.DictReader(session.download("study.csv").decode("utf-8-sig").splitlines())
    assert (row["pairs"], float(row["Trained, right"]), float(row["Trained"])) == ("2", 1, 0.5)
    wilson = [float(row[f"Trained, 95% {end}"]) for end in ("from", "to")]
    assert wilson == pytest.approx([0.0945, 0.9055], abs=1e-3) and "Untrained, 95% to" in row


def test_a_studys_columns_are_chosen_in_the_page_and_a_condition_left_out(tiny):
    rows = f"{FIRST},Tom aide Mary.,Tom voit Mary.,verb\nTom.,Tom.,Tom.,filler\n"
    session = uploaded(Session(Shared(tiny), {"tab": "study"}), "study", f"source,A,B,condition\n{rows}")
    assert "no column headed right" in session.draw()["html"] and "roles=" not in session.draw()["html"]
    session.change({"study_right_column": "3", "study_wrong_column": "2"})
    assert "pair 2 alike" in session.draw()["html"]
    assert "Study it this way" in session.change({"study_left_out": "filler"}).draw()["html"]
    drawn = session.change(session.act("study_reread")).draw()
    assert drawn["widgets"]["study"]["data"][0]["y"] == [1] and "study_" not in drawn["link"]
    assert "right translations from “3: B”" in drawn["html"] and "without filler" in drawn["html"]
    assert not session.change({"study_right_column": "4"}).draw()["widgets"].get("study")


def test_an_uploaded_probe_keeps_its_items_apart(tiny):
    phrases = [source for source, _ in toy.pairs()[::9]]
    labels, items = [str("today" in p) for p in phrases], [p.split()[-1][:3] + p[:5] for p in phrases]
    rows = "".join(f"{i};{label};{p}\n" for i, label, p in zip(items, labels, phrases, strict=True))
    session = uploaded(Session(Shared(tiny), {"tab": "probe"}), "probe", f"Item;Condition;Phrase\n{rows}")
    drawn, wanted = session.draw(), probe(tiny, phrases, labels, items)
    assert [bar["y"][0] for bar in drawn["widgets"]["probe"]["data"]][::3] == [
        wanted.accuracy,
        wanted.shuffled,
    ]
    assert "each item" in drawn["html"] and "probe-words" in drawn["widgets"]
    assert "labels from “2: Condition”, items from “1: Item”" in drawn["html"]
    session.change({"probe_item_column": "none"})
    assert session.change(session.act("probe_reread")).scene().shared.visitors.findings.get(
        session.settings["own_probe"]
    ).probe == probe(tiny, phrases, labels)
    assert "no labels" in uploaded(session, "probe", "\n".join(phrases)).draw()["html"]


def test_a_sheet_of_numbers_is_probed_by_regression(tiny):
    phrases = [source for source, _ in toy.pairs()[::9]]
    seconds = [len(phrase) / 8 + place / 1000 for place, phrase in enumerate(phrases)]
    rows = "".join(f"{p};{str(s).replace('.', ',')}\n" for p, s in zip(phrases, seconds, strict=True))
    drawn = uploaded(Session(Shared(tiny), {"tab": "probe"}), "probe", f"phrase;seconds\n{rows}").draw()
    assert drawn["widgets"]["probe"]["data"][0]["y"] == [probe(tiny, phrases, seconds).accuracy]
    assert "each with a number" in drawn["html"]


def test_a_sheet_with_no_translations_is_offered_to_a_probe_and_not_to_a_study(shipped):
    session = Session(Shared(shipped), {"tab": "probe", "study": "word-order"})
    drawn = session.draw()
    assert drawn["widgets"]["probe"]["data"][2]["y"] == [0.5] and "doctor first" in drawn["html"]
    html = session.change({"test": "study"}).draw()["html"]
    assert "Word order" not in html and "The boy can swim." in html


def test_failures_are_listed_and_own_models_compared(tiny, tmp_path):
    pairs = toy.write(tmp_path / "test.tsv", [(FIRST, "Tom voit Mary."), (SECOND, "Autre <b>chose.")])
    other = next(FORMAT_2.glob("**/config.json")).parent
    additions = Additions.of(tiny, pairs, ReadOptions(), [str(other), str(FORMAT_1)], "cpu", print)
    session = Session(Shared(tiny, additions=additions), {"tab": "model", "text": FIRST})
    html = article.draw(session.scene())
    assert "1 of 2 wrong in test.tsv" in html and f">{SECOND}</button>" in html and "&lt;b&gt;chose" in html
    assert session.download("failures.csv").decode("utf-8-sig").splitlines()[1].startswith(SECOND)
    drawn = session.change({"tab": "architectures"}).draw()
    assert [line["name"] for line in drawn["widgets"]["reach"]["data"]][1:] == [other.name, FORMAT_1.name]
    assert "trained alike" not in drawn["html"] and str(FORMAT_1) not in drawn["html"]
