from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from encdec import InputError
from encdec.concepts import Judge, edit, find_concept, rate_dial, tune_dial
from scripts.release.bundle_map import judge
from scripts.release.concept_lists import RECIPES, pairs

from .test_finding import PLAIN, TODAY

PAIRS = list(zip(PLAIN, TODAY, strict=True))


@pytest.fixture(scope="module")
def today(tiny):
    return replace(find_concept(tiny, TODAY[:40], PLAIN[:40], "today"), strength=1.0)


def test_a_dial_adds_a_concept_and_takes_it_away(tiny, today):
    assert all("aujourd'hui" in tiny.steer(source, {today: 1}).text for source in PLAIN[40:46])
    assert not any("aujourd'hui" in tiny.steer(source, {today: -1}).text for source in TODAY[40:46])


def test_steering_is_decoding_the_edited_vector(tiny, today):
    stronger, (c,) = replace(today, strength=2.0), tiny.embed(PLAIN[:1])
    dials = {today: 0.5, stronger: -0.75}
    np.testing.assert_allclose(edit(tiny, c, dials), c - today.direction, atol=1e-6)
    steered, decoded = tiny.steer(PLAIN[0], dials), tiny.decode(c - today.direction)
    assert (steered.source, steered.text) == (PLAIN[0], decoded.text)


@pytest.mark.parametrize("dials", [{}, {"negation": 0}])
def test_no_turn_changes_nothing(shipped, dials):
    assert shipped.steer("I LIKE TEA.", dials) == shipped.translate("I LIKE TEA.")


@pytest.mark.parametrize(
    ("dials", "said"),
    [
        ({"sarcasm": 1}, "has negation, question"),
        ({"past": float("nan")}, "amount of past"),
        ("past", "dictionary"),
    ],
)
def test_bad_dials_are_refused_with_the_cause(shipped, dials, said):
    with pytest.raises(InputError, match=said):
        shipped.steer("I like tea.", dials)


def test_a_concept_belongs_to_its_weights(tiny, shipped, today):
    with pytest.raises(InputError, match="other weights"):
        shipped.steer("I like tea.", {today: 1})
    with pytest.raises(InputError, match="comes with none"):
        tiny.steer("Tom sees Mary.", {"negation": 1})


def test_tuning_finds_the_strength_that_works_and_rating_needs_new_sentences(tiny, today):
    rule = Judge("aujourd'hui")
    tuned = tune_dial(tiny, today, PAIRS[40:50], rule, strengths=[0.01, 1.0, 40])
    assert tuned.strength == 1.0 and tuned.rate is None
    assert rate_dial(tiny, tuned, PAIRS[50:60], rule).rate >= 0.8
    assert rate_dial(tiny, replace(tuned, strength=0), PAIRS[50:60], rule).rate == 0
    with pytest.raises(InputError, match="helped to find"):
        rate_dial(tiny, tuned, PAIRS[35:45], rule)


@pytest.mark.parametrize(
    ("name", "plain", "wanted", "steered", "worked"),
    [
        ("negation", "Il boit du thé.", "", "Il ne boit pas de thé.", True),
        ("negation", "Il boit du thé.", "", "Il ne boit pas de café.", False),
        ("negation", "Il boit du thé.", "", "Il ne boit pas.", False),
        ("negation", "Il fait un pas.", "", "Il fait un pas.", False),
        ("question", "Il dort.", "", "Dort-il ?", True),
        ("past", "Il boit du thé.", "Il a bu du thé.", "Il a bu du thé.", True),
        ("past", "Elle est sûre.", "Elle était sûre.", "Elle fut sûre.", True),
        ("past", "Il fait du thé.", "", "Il fait le thé.", False),
        ("past", "Il chante.", "", "Il chanterait.", False),
        ("future", "Il lit.", "Il va lire.", "Il va lire.", True),
        ("future", "Il va au parc.", "", "Il va dans le parc.", False),
        ("conditional", "Je nage.", "", "Je nageais.", False),
        ("plural", "Il voit les chats.", "", "Elle voit les chats.", False),
        ("plural", "Le chat dort.", "Les chats dorment.", "Les chats dorment.", True),
    ],
)
def test_the_judge_wants_the_concept_and_every_content_word(name, plain, wanted, steered, worked):
    assert judge(name)(plain, wanted or plain, steered) == worked


@pytest.mark.parametrize("name", RECIPES)
def test_no_sentence_serves_two_uses(name):
    uses = [{phrase for pair in pairs(name, use) for phrase in pair} for use in ("find", "tune", "rate")]
    assert len(uses[2]) == 100 and all(one.isdisjoint(other) for one, other in combinations(uses, 2))


def test_the_bundled_concepts_are_these_weights_and_their_rates_repeat(shipped):
    assert list(shipped.concepts) == list(RECIPES)
    assert all(k.found and len(k.trials) == 50 for k in shipped.concepts.values())
    assert sum(k.rate >= 0.6 for k in shipped.concepts.values()) >= 4
    stored = shipped.concepts["negation"]
    again = rate_dial(shipped, stored, pairs("negation", "rate"), judge("negation"))
    assert again.rate == pytest.approx(stored.rate, abs=0.04)
