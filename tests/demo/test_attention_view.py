"""What the Why attention? view says, with no browser."""

import re
from dataclasses import replace

import pytest

import encdec
from demo.page.session import Session
from demo.page.shared import Shared
from demo.page.tabs.learning.attention_view import _verdict, contest
from encdec.comparison import TEST_SET, lengthen
from encdec.plot.pieces import percent
from encdec.store.records import read_scores

from .test_views import rows, said

TEXT = "The door is open."


@pytest.fixture(scope="module")
def shared(shipped):
    return Shared(shipped)


def opened(shared, **settings):
    return Session(shared, {"tab": "architectures", "text": TEXT} | settings)


def test_the_trio_loads_only_when_it_is_first_shown(shipped):
    shared = Shared(shipped)
    for link in ({}, *(example["settings"] for example in shared.examples.chips)):
        Session(shared, link).draw()
    assert "trio" not in vars(shared)


@pytest.mark.parametrize("clauses", [0, 3])
def test_each_row_is_its_own_models_answer_to_the_lengthened_sentence(shared, clauses):
    source, shown = lengthen(TEXT, clauses), said(opened(shared, clauses=clauses))
    assert source in shown and "Larger and trained longer" in shown
    for translator in (*shared.model.trio.values(), shared.translator):
        best = translator.translate(
            source, length_penalty=shared.translator.config.length_penalty
        ).hypotheses[0]
        assert percent(best.log_prob) + "probability" in shown


@pytest.mark.parametrize("link", [{}, {"task": "digits"}])
def test_it_opens_where_the_three_differ_and_shows_reach_before_training_too(shared, link):
    session = Session(shared, {"tab": "architectures"} | link)
    clauses, source, best = contest(session.scene())
    assert clauses and len({one.text for one in best.values()}) == 3 and source in said(session)
    first = rows(session, "reach.csv")[0]
    ratio = float(first["Gates, untrained"]) / float(first["No gates, untrained"])
    written = re.search(r"Before training.*?([\d,.]+) times larger", said(session))[1]
    assert float(written.replace(",", "")) == pytest.approx(ratio, rel=0.05)


def test_the_chart_by_length_has_every_models_recorded_scores_and_intervals(shared):
    drawn = rows(opened(shared), "lengths.csv")
    models = (*shared.model.trio.values(), shared.translator)
    recorded = [b for t in models for b in read_scores(t.folder, t.fingerprint)[TEST_SET]["by_length"]]
    assert [float(row["bleu"]) for row in drawn] == pytest.approx([b["bleu"] for b in recorded], rel=1e-4)
    assert all(float(row["low"]) < float(row["bleu"]) < float(row["high"]) for row in drawn)


def test_the_verdict_follows_the_numbers_even_against_the_textbook():
    def scores(*values):
        return {"by_length": [{"words": "n", "bleu": x, "interval": [x - 2, x + 2]} for x in values]}

    found = {"Gates": scores(40, 30, 20), "Gates and attention": scores(41, 40, 10)}
    assert _verdict(found, "attention", "cho", "It").endswith(
        "ahead at 1 of 3 lengths and clearly behind at 1."
    )


def test_one_of_the_trio_is_not_shown_twice():
    assert opened(Shared(encdec.load("en-fr-small"))).draw()["html"].count('class="contender"') == 3


def test_beside_a_model_of_other_languages_it_says_why_it_is_empty(tiny_folder):
    other = encdec.load(tiny_folder)
    other.config = replace(other.config, languages=("de", "it"))
    assert "translate English to French" in said(opened(Shared(other)))
