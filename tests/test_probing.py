"""Probes of a numeric label, another encoder as a baseline, and the sheets that are bundled for probes."""

from collections import Counter, defaultdict

import numpy as np
import pytest

import encdec.plot
from encdec import InputError
from encdec.corpus import read_probe_sheet
from encdec.probing import probe, probe_words
from encdec.studies import bundled_sheet

from . import toy

PHRASES = [source for source, _ in toy.pairs()][::3]
LETTERS = [len(phrase) for phrase in PHRASES]
NOISE = np.random.default_rng(0).normal(size=(len(PHRASES), 4))


def repeated(labels):
    return [labels[i % len(labels)] for i in range(len(PHRASES))]


def test_a_number_that_is_a_direction_of_c_is_read_and_noise_is_not(tiny):
    found = probe(tiny, PHRASES, tiny.embed(PHRASES)[:, :5].sum(axis=1))
    assert found.numeric and found.accuracy > 0.98 and found.shuffled < 0.1 and found.chance == 0
    assert "R²" in repr(found) and encdec.plot.probe(found).layout.yaxis.title.text == "Held-out R²"
    assert "cannot be read" in probe(tiny, PHRASES, NOISE[:, 0]).verdict


def test_the_score_of_a_number_is_the_share_of_its_variance_that_is_explained(tiny):
    signal, noise = NOISE[:, 0], NOISE[:, 1]
    found = probe(tiny, PHRASES, 1000 + 50 * (signal + noise), baseline=signal[:, None])
    assert found.baseline == pytest.approx(np.corrcoef(signal, signal + noise)[0, 1] ** 2, abs=0.06)
    assert found.intervals["baseline"][0] < found.baseline < found.intervals["baseline"][1]


def test_a_number_that_only_names_its_group_is_not_read_from_other_groups(tiny):
    groups = np.arange(len(PHRASES)) % 12
    labels, names = NOISE[groups, 0], np.eye(12)[groups]
    assert probe(tiny, PHRASES, labels, baseline=names).baseline > 0.9
    assert probe(tiny, PHRASES, labels, groups, baseline=names).baseline < 0.1


@pytest.mark.parametrize(
    ("labels", "numeric"),
    [
        ([0, 1, 2], False),
        ([0.0, 1.0, 2.0], False),
        ([0.5, 1.5], False),
        ([*"abcdefghijk"], False),
        ([0.5, 1, 2], True),
        (["0,5", "−1,250", "2e3"], True),
        ([*range(11)], True),
    ],
)
def test_the_labels_tell_whether_they_are_classes_or_numbers(tiny, labels, numeric):
    assert probe(tiny, PHRASES, repeated(labels)).numeric is numeric


def test_the_caller_can_say_which_they_are(tiny):
    assert probe(tiny, PHRASES, repeated([0.5, 1, 2]), numeric=False).classes == (0.5, 1, 2)
    by_word = probe_words(tiny, PHRASES, [int("today" in phrase) for phrase in PHRASES], numeric=True)
    assert by_word[0].accuracy < 0.3 and by_word[-1].accuracy > 0.8


@pytest.mark.parametrize("odd", ["n/a", "inf", "1,250"])
def test_a_label_that_is_no_number_among_numbers_is_named(tiny, odd):
    with pytest.raises(InputError, match=f"(?i)phrase 2 has '{odd}'"):
        probe(tiny, PHRASES, [1, odd, *NOISE[2:, 0]])


def test_too_few_phrases_for_a_number_are_refused(tiny):
    with pytest.raises(InputError, match="needs 10 different phrases, and there are 4"):
        probe(tiny, PHRASES[:4], NOISE[:4, 0])


def test_another_encoder_is_probed_as_c_is_and_changes_no_other_score(tiny):
    labels = ["today" in phrase for phrase in PHRASES]
    alone, same = (
        probe(tiny, PHRASES, labels),
        probe(tiny, PHRASES, labels, baseline=tiny.embed(PHRASES) / 64),
    )
    assert alone.baseline is None and "baseline" not in alone.intervals
    assert same.baseline == same.accuracy == alone.accuracy and same.shuffled == alone.shuffled
    assert "the other encoder" in same.verdict and len(encdec.plot.probe(same).data) == 5
    assert "baseline" not in probe(tiny, PHRASES, labels, baseline=NOISE.tolist()).unbeaten


@pytest.mark.parametrize(
    ("vectors", "said"),
    [
        (NOISE[1:], "has the shape"),
        (NOISE[:, 0], "has the shape"),
        (PHRASES, "one vector for each phrase"),
        (np.vstack([NOISE[:-1], [np.nan] * 4]), f"phrase {len(PHRASES)} holds NaN"),
    ],
)
def test_a_baseline_that_is_not_a_vector_for_each_phrase_is_refused(tiny, vectors, said):
    with pytest.raises(InputError, match=said):
        probe(tiny, PHRASES, LETTERS, baseline=vectors)


def items_of(name):
    sheet, items = read_probe_sheet(bundled_sheet(name)), defaultdict(dict)
    for phrase, label, item in zip(sheet.phrases, sheet.labels, sheet.items, strict=True):
        items[item][label] = phrase
    assert len(set(sheet.phrases)) == len(sheet.phrases) == sum(map(len, items.values())) >= 80
    return items.values()


def test_the_length_sheet_counts_words():
    assert all(len(phrase.split()) == int(n) for item in items_of("length") for n, phrase in item.items())


def test_in_the_content_sheet_nothing_but_the_noun_tells_the_label():
    for item in items_of("word-content"):
        assert len(item) == 5 and len({phrase.replace(noun, "") for noun, phrase in item.items()}) == 1


def test_in_the_order_sheet_both_orders_have_the_same_words():
    for item in items_of("word-order"):
        first, second = item["doctor first"], item["teacher first"]
        assert Counter(first) == Counter(second)
        assert first.index("doctor") < first.index("teacher") and second.index("teacher") < second.index(
            "doctor"
        )
