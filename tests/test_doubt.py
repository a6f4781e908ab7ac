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


def judged_by(limit, count=4000):
    """Translations that are exact above `limit(tokens)`, at any probability up to 1, and poor below it."""
    random = np.random.default_rng(0)
    best = [written(random.uniform(-20, 0), int(random.integers(2, 30))) for _ in range(count)]
    return [Judged(h, poor := h.log_prob < limit(len(h.tokens)), exact=not poor) for h in best]


def test_a_fit_puts_a_tenth_of_the_exact_translations_under_the_limit_and_counts_its_mistakes():
    judged = judged_by(lambda tokens: -3 - 0.4 * tokens)
    rule = fit_rule(judged)
    assert (rule.base, rule.per_token) == (pytest.approx(-2.7, abs=0.2), pytest.approx(-0.36, abs=0.02))
    flagged = [one.poor for one in judged if rule.flags(one.best)]
    assert (rule.sentences, rule.flagged, rule.right) == (len(judged), len(flagged), rule.poor)
    assert (rule.flagged - rule.right) / (rule.sentences - rule.poor) == pytest.approx(0.1, abs=0.005)
    backwards = [one._replace(poor=one.exact, exact=one.poor) for one in judged]
    assert fit_rule(judged[:60]) == fit_rule(backwards) == Rule()


def test_a_model_that_is_seldom_poor_is_still_warned_of():
    judged = judged_by(lambda tokens: -10)
    seldom = [one._replace(poor=one.poor and i % 5 == 0) for i, one in enumerate(judged)]
    rule = fit_rule(seldom)
    assert rule.right == rule.poor and 0 < rule.right < 0.3 * rule.flagged


def test_marks_count_only_where_they_pick_out_poor_translations():
    judged = judged_by(lambda tokens: -12)
    noise = [one._replace(marked=i % 10 == 0) for i, one in enumerate(judged)]
    slips = [one._replace(poor=True, exact=False) if one.marked else one for one in noise]
    telling, idle = fit_rule(slips), fit_rule(noise)
    assert telling.marks and not idle.marks and telling.right > idle.right + 150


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
    warned, rest = rule.right / rule.flagged, (rule.poor - rule.right) / (rule.sentences - rule.flagged)
    assert rule.sentences > 1000 and rule.right > 0.5 * rule.poor and warned > 1.5 * rest
    between = rule.base + 20 * rule.per_token
    short, long = (doubt(shipped, Translation("", (), [written(between, tokens)])) for tokens in (5, 35))
    assert f"{warned:.0%} of translations with a warning were far off, and {rest:.0%} of the rest" in short
    assert long == ""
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
