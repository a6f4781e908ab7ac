"""Studies of minimal pairs, and probes."""

from collections import Counter

import numpy as np
import pytest
from scipy.stats import binomtest

import encdec.plot
from encdec import InputError
from encdec.base.config import ARCHITECTURES
from encdec.base.rates import Rate
from encdec.corpus import MinimalPair, read_minimal_pairs, read_probe_sheet
from encdec.patching import sweep
from encdec.probing import probe, probe_words
from encdec.studies import BUNDLED, bundled_sheet, study

from . import toy
from .model.test_architectures import translator

PAIRS = [
    MinimalPair("Tom sees Mary.", "Tom voit Mary.", "Tom aide Mary.", "verb"),
    MinimalPair("Tom helps Mary.", "Tom aide Mary.", "Tom voit Mary.", "verb"),
    MinimalPair("Tom sees the cat.", "Tom voit le chien.", "Tom voit le chat.", "false", "Tom sees the dog."),
]
PHRASES = [source for source, _ in toy.pairs()[::5]]


def word(choices):
    return [next(choice for choice in choices if choice in phrase) for phrase in PHRASES]


@pytest.mark.parametrize("right", [0, 3, 10])
def test_the_interval_is_wilsons(right):
    assert Rate(right, 10).interval == pytest.approx(
        binomtest(right, 10).proportion_ci(method="wilson"), abs=1e-4
    )


def test_a_study_counts_by_condition_beside_the_untrained_network(tiny):
    found = study(tiny, PAIRS)
    assert found.conditions == {"verb": (2, 2), "false": (0, 1)}
    wins = [tiny.untrained.score(s, right) > tiny.untrained.score(s, wrong) for s, right, wrong, *_ in PAIRS]
    assert found.untrained == {"verb": (sum(wins[:2]), 2), "false": (wins[2], 1)}
    assert encdec.plot.study(found).data[0].y == (1, 0) and "Untrained" in repr(found)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_its_sweep_is_the_mean_from_the_changed_word_with_twins_as_donors(tiny, architecture):
    t = translator(architecture, tiny)
    found = study(t, PAIRS).sweep(condition="verb")
    steps = [len(t.read(p.source.removesuffix(" Mary.")).ids) - 2 for p in PAIRS[:2]]
    alone = [
        sweep(t, p.source, PAIRS[1 - i].source, p.right, p.wrong, steps[i]) for i, p in enumerate(PAIRS[:2])
    ]
    np.testing.assert_allclose(found.by_unit, (alone[0].by_unit + alone[1].by_unit) / 2, atol=1e-4)
    assert found.by_word[0] == pytest.approx(np.mean([s.by_step[s.step] for s in alone]), abs=1e-4)
    assert len(found.by_word) == 3 and len(encdec.plot.sweep(found).data[0].y) == 3
    assert [s.step + 1 - len(s.tokens) for s in study(t, PAIRS).sweep("end").sweeps] == [0, 0, 0]


def test_a_donor_of_another_length_is_swept_at_the_end(tiny):
    pair = PAIRS[0]._replace(donor="My sister helps the cat today.")
    found = study(tiny, [pair, PAIRS[2]])
    margins = [
        tiny.score(p.donor, p.right) - tiny.score(p.donor, p.wrong) - margin
        for p, margin in zip(found.pairs, found.margins, strict=True)
    ]
    swept = found.sweep("end")
    assert swept.whole == pytest.approx(np.mean(margins), abs=1e-3) and len(swept.by_word) == 0
    assert encdec.plot.sweep(swept).data[0].y == (swept.whole,)
    with pytest.raises(InputError, match=r"Pair 1.*at='end'"):
        found.sweep()


@pytest.mark.parametrize("blank", ["", " ", None, float("nan")])
def test_all_means_every_pair(tiny, blank):
    found = study(tiny, [PAIRS[0], PAIRS[1]._replace(condition=blank), PAIRS[2]])
    assert found.conditions == {"verb": (1, 1), "false": (0, 1), "all": (2, 3)}
    assert len(found.sweep(condition="all").sweeps) == 3 and found.pairs[1].condition == ""
    quantifiers = [PAIRS[0]._replace(condition="all"), PAIRS[1]._replace(condition=blank)]
    assert study(tiny, quantifiers).conditions == {"all": (1, 1), "all pairs": (2, 2)}


@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_study_has_both_forms_of_each_sentence(tiny, name):
    pairs = study(tiny, name).pairs
    assert len(pairs) >= 24 and len({pair.source for pair in pairs}) == len(pairs)
    sheet = read_probe_sheet(bundled_sheet(name))
    assert sheet.phrases == [pair.source for pair in pairs]
    forms = Counter(zip([pair.condition for pair in pairs], sheet.items, strict=True))
    assert set(forms.values()) == {2} and all(map(str.__ne__, sheet.labels[::2], sheet.labels[1::2]))
    for pair in pairs:
        assert sum(a != b for a, b in zip(pair.source.split(), pair.donor.split(), strict=True)) == 1


@pytest.mark.parametrize(
    "text",
    [
        "source\tright\twrong\tcondition\nA, b\tC\tD\te\n",
        'My study\n\nID;Condition;Wrong;RIGHT;Source\r\n1;e;D;C;"A, b"\r\n;;;;\r\n',
        'source,right,wrong,condition\n"A, b",C,D,e\n',
    ],
)
def test_a_sheet_is_read_by_its_header_however_it_was_saved(tmp_path, text):
    (tmp_path / "s.csv").write_text(text)
    assert read_minimal_pairs(tmp_path / "s.csv") == [MinimalPair("A, b", "C", "D", "e")]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("It is.\tC'est.\tCe sont.\n", "no column headed source"),
        ("source\tright\twrong\nIt is.\t\tCe sont.\n", "line 2: the column right is empty"),
        ("source\tright\twrong\nIt is.\tC'est.\tC'est.\n", "pair 1 alike"),
    ],
)
def test_an_unusable_sheet_is_refused_with_the_cause(tiny, tmp_path, text, said):
    (tmp_path / "s.tsv").write_text(text)
    with pytest.raises(InputError, match=said):
        study(tiny, tmp_path / "s.tsv")


def test_a_probe_reads_many_classes_and_says_that_words_alone_do_as_well(tiny):
    found = probe(tiny, PHRASES, word(toy.VERBS))
    assert found.accuracy > 0.9 > 0.45 > found.shuffled and len(found.classes) == 4
    assert "no better than" in found.verdict and "bag of words" in found.verdict
    assert found.intervals["accuracy"][0] < min(found.accuracy, 0.96)
    assert [trace.y[0] for trace in encdec.plot.probe(found).data][::2] == [
        found.accuracy,
        found.bag_of_words,
    ]


def test_a_probe_finds_what_only_the_order_of_words_tells(tiny):
    others = [noun for noun in toy.NOUNS if noun != "Tom"]
    twins = [(f"Tom {verb} {b}.", f"{b.capitalize()} {verb} Tom.") for verb in toy.VERBS for b in others]
    found = probe(tiny, np.ravel(twins).tolist(), [0, 1] * len(twins), np.arange(len(twins)).repeat(2))
    assert found.accuracy > 0.9 and found.bag_of_words == 0.5 and "bag_of_words" not in found.unbeaten


def test_groups_and_repeated_phrases_stay_on_one_side(tiny):
    verbs = word(toy.VERBS)
    arbitrary = [verb in ("sees", "helps") for verb in verbs]
    assert (
        probe(tiny, PHRASES, arbitrary).bag_of_words
        > 0.9
        > 0.7
        > probe(tiny, PHRASES, arbitrary, verbs).bag_of_words
    )
    noise = np.random.default_rng(0).integers(2, size=30).tolist()
    for groups in (None, range(120)):
        found = probe(tiny, PHRASES[:30] * 4, noise * 4, groups)
        assert found.accuracy < 0.75 and "cannot be read" in found.verdict


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_a_label_is_read_from_the_word_that_brings_it(tiny, architecture):
    phrases = [f"{a} {verb} {b}." for a in ("Tom", "Mary") for verb in ("sees", "helps") for b in toy.NOUNS]
    t = tiny if architecture == "cho" else translator(architecture, tiny)
    found = probe_words(t, phrases, ["sees" in phrase for phrase in phrases])
    assert len(found) == 4 and found[0].accuracy < 0.7 < 0.9 < found[1].accuracy
    assert len(encdec.plot.probe(found).data[0].y) == 4


@pytest.mark.parametrize("labels", [(0, 1), (0, 0, 0, 1)])
def test_nothing_is_read_from_a_word_that_every_phrase_has(tiny, labels):
    phrases = [f"Tom {phrase}" for phrase in PHRASES[:24]]
    first = probe_words(tiny, phrases, labels * (24 // len(labels)), np.arange(24) // len(labels))[0]
    assert first.accuracy == first.chance == pytest.approx(first.shuffled)
    assert "cannot be read" in first.verdict


@pytest.mark.parametrize(
    ("labels", "groups", "said"),
    [
        ([1, 1, 1, 1], None, "two different labels"),
        ([1, 1, 2], None, "one label for each"),
        ([1, 1, 1, 2], None, "label 2 has only one phrase"),
        ([1, 1, 2, 2], ["a", "a", "b", "c"], "label 1 has only one group"),
        ([1, 1, 2, float("nan")], None, "Phrase 4 has no usable label"),
    ],
)
def test_labels_that_cannot_be_tested_are_refused(tiny, labels, groups, said):
    with pytest.raises(InputError, match=said):
        probe(tiny, PHRASES[:4], labels, groups)
