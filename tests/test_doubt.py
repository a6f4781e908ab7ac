"""The warning beside an improbable translation."""

import json
from dataclasses import replace

import numpy as np
import pytest

import encdec
from encdec import Hypothesis, InputError, Translation
from encdec.doubt import Judged, Rule, doubt, fit_rule, judge, set_rule, stored_rule
from encdec.engines.pytorch import checkpoint

from . import toy


def written(log_prob, tokens):
    return Hypothesis("", ("a",) * tokens, (2,) * tokens, (), log_prob, 0.0, True)


def test_a_fit_finds_the_limit_that_made_the_labels_and_counts_its_mistakes():
    random = np.random.default_rng(0)
    best = [written(random.uniform(-20, 0), int(random.integers(2, 30))) for _ in range(2000)]
    poor = [h.log_prob + random.logistic(0, 0.5) < -3 - 0.4 * len(h.tokens) for h in best]
    rule = fit_rule(list(map(Judged, best, poor)))
    assert (rule.base, rule.per_token) == (pytest.approx(-3.2, abs=0.4), pytest.approx(-0.4, abs=0.03))
    flagged = [bad for h, bad in zip(best, poor, strict=True) if rule.flags(h)]
    assert (rule.flagged, rule.right) == pytest.approx((len(flagged), sum(flagged)), abs=8)
    assert rule.right < rule.flagged and rule.poor == sum(poor)
    few, backwards = list(map(Judged, best[:60], poor)), list(map(Judged, best, np.logical_not(poor)))
    assert fit_rule(few) == fit_rule(backwards) == Rule()


def test_marks_count_only_where_they_pick_out_poor_translations():
    random = np.random.default_rng(0)
    best = [written(random.uniform(-20, 0), 10) for _ in range(2000)]
    marked, noise = random.random((2, 2000)) < 0.1
    poor = [h.log_prob < -12 or mark for h, mark in zip(best, marked, strict=True)]
    telling, idle = (fit_rule(list(map(Judged, best, poor, marks))) for marks in (marked, noise))
    assert telling.marks and not idle.marks and telling.right > idle.right + 80


@pytest.mark.parametrize(
    ("text", "slip"),
    [
        ("Le chien mange une pomme.", ""),
        ("Le chien mange.", "seems to lose a word,"),
        ("Le chien mange un chien.", "seems to lose a word and repeat a word,"),
    ],
)
def test_a_probable_translation_that_loses_or_repeats_a_word_is_warned_of(shipped, text, slip):
    result = Translation("The dog eats an apple.", (), [replace(written(-0.1, 6), text=text)])
    warning = doubt(shipped, result)
    assert slip in warning and bool(warning) == bool(slip)


def test_the_bundled_rule_was_set_for_these_weights_and_allows_for_length(shipped):
    rule = stored_rule(shipped)
    assert rule.sentences > 1000 and rule.right > 0.7 * rule.flagged
    between = rule.base + 20 * rule.per_token
    short, long = (doubt(shipped, Translation("", (), [written(between, tokens)])) for tokens in (5, 35))
    assert f"{rule.right / rule.flagged:.0%}" in short and long == ""
    assert doubt(shipped, shipped.translate("I love you.")) == ""


def test_a_rule_is_kept_for_its_own_weights_only(tiny_folder):
    saved = checkpoint.load(tiny_folder)
    saved.model.decoder.G.weight.data *= 0.5  # or it is sure even of nonsense
    t = saved.translator(tiny_folder)
    random = np.random.default_rng(0)
    muddled = [("".join(random.choice(list("aeiost "), 12)), "Rien à voir.") for _ in range(200)]
    unlikely = Translation("", (), [written(-500, 3)])
    assert "unsure" in doubt(t, unlikely) and "%" not in doubt(t, unlikely)
    rule = set_rule(t, judge(t, toy.pairs()[::3] + muddled))
    assert rule.flagged and stored_rule(t) == stored_rule(encdec.load(tiny_folder)) == rule
    earlier = json.loads((tiny_folder / "doubt.json").read_text()) | {"weights": "earlier"}
    del earlier["rule"]["marks"]
    (tiny_folder / "doubt.json").write_text(json.dumps(earlier))
    t.fingerprint = "earlier"
    assert stored_rule(t) == replace(rule, marks=False)
    t.fingerprint = "other"
    assert stored_rule(t) == Rule() != rule
    (tiny_folder / "doubt.json").write_text(json.dumps({"weights": "third"}))
    t.fingerprint = "third"
    with pytest.raises(InputError, match="damaged"):
        stored_rule(t)
