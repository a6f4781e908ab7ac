from random import Random

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import encdec
from encdec import InputError
from encdec.concepts import find_concept, named_units, save_concepts
from encdec.store.concept_file import FILE

from .. import toy

SOURCES = Random(0).sample([source for source, _ in toy.pairs()], 200)
PLAIN = [source for source in SOURCES if "today" not in source]
TODAY = [source.replace(".", " today.") for source in PLAIN]


@pytest.fixture(scope="module")
def today(tiny):
    return find_concept(tiny, TODAY[:40], PLAIN[:40], "today")


def test_the_direction_is_the_difference_of_the_means(tiny, today):
    difference = tiny.embed(TODAY[:40]).mean(axis=0) - tiny.embed(PLAIN[:40]).mean(axis=0)
    np.testing.assert_allclose(today.direction, difference, atol=1e-5)


def test_the_probe_reads_phrases_that_it_never_saw(tiny, today):
    assert today.read(tiny.embed(TODAY[40:])).min() > 0.5 > today.read(tiny.embed(PLAIN[40:])).max()
    assert today.auc > 0.95 and abs(today.shuffled_auc - 0.5) < 0.15


def test_units_are_the_encoders_best_first_with_their_signs(tiny, today):
    last = np.array([tiny.trace(phrase, "x").encoder.hidden[-1] for phrase in TODAY[:40] + PLAIN[:40]])
    aucs = np.array([roc_auc_score([1] * 40 + [0] * 40, unit) for unit in last.T])
    leads = (aucs[list(today.units)] - 0.5) * today.unit_signs
    np.testing.assert_allclose(leads, np.sort(np.abs(aucs - 0.5))[::-1][:10], atol=2e-3)
    assert named_units([today]) == {today.units[0]: [today]}


def test_a_word_that_any_network_sees_is_called_surface(today):
    assert today.untrained_auc > 0.95 and "surface of the words is enough" in today.verdict


def test_arbitrary_lists_score_near_chance_although_a_probe_can_memorise_them(tiny):
    noise = find_concept(tiny, SOURCES[:40], SOURCES[40:80])
    assert roc_auc_score([1] * 40 + [0] * 40, noise.read(tiny.embed(SOURCES[:80]))) > 0.8
    assert noise.auc < 0.7 and "does not tell" in noise.verdict and named_units([noise]) == {}


def test_blanks_and_repeats_are_dropped(tiny):
    found = find_concept(tiny, [*TODAY[:5], "", f" {TODAY[0]} "], iter(PLAIN[:3]))
    assert (found.with_phrases, found.without_phrases) == (tuple(TODAY[:5]), tuple(PLAIN[:3]))


@pytest.mark.parametrize(
    ("have", "said"),
    [
        ("Tom sees Mary.", "as a list"),
        ([], "at least 3"),
        ([TODAY[0]] * 9, "it has 1"),
        ([*TODAY[:4], PLAIN[0]], "in both lists"),
        ([*TODAY[:4], 7], "Phrase 5 of the list with"),
        (["a"] * 2001, "limit is 2,000"),
    ],
)
def test_bad_lists_are_refused_with_the_cause(tiny, have, said):
    with pytest.raises(InputError, match=said):
        find_concept(tiny, have, PLAIN[:5])


def test_saved_concepts_come_back_with_their_model_and_with_no_other(tiny, today, tiny_folder, shipped):
    assert tiny.concepts == {}
    save_concepts(tiny_folder, [today])
    (loaded,) = encdec.load(tiny_folder).concepts.values()
    np.testing.assert_equal(vars(loaded), vars(today))
    save_concepts(tiny_folder, shipped.concepts.values())
    assert encdec.load(tiny_folder).concepts == {}
    (tiny_folder / FILE).write_bytes(b"half a file")
    with pytest.raises(InputError, match="damaged"):
        _ = encdec.load(tiny_folder).concepts
