"""The warning beside an improbable translation."""

import json
from statistics import fmean

import numpy as np
import pytest

import encdec
from encdec import Hypothesis, InputError, Translation
from encdec.doubt import UNSURE, Evidence, Judged, Rule, doubt, fit_rule, judge, set_rule, stored_rule
from encdec.engines.pytorch import checkpoint
from encdec.store.word_list import FILE
from encdec.training.glossary import learn_word_list

from . import toy


def written(*log_probs, text=""):
    count = len(log_probs)
    return Hypothesis(text, ("a",) * count, (2,) * count, log_probs, sum(log_probs), 0.0, True)


def sample(seed, count=4000, wrong_share=0.07):
    """The wrong translations are on the whole less probable."""
    random, judged = np.random.default_rng(seed), []
    for _ in range(count):
        tokens, wrong = int(random.integers(2, 30)), bool(random.random() < wrong_share)
        log_prob = -random.exponential(0.4 if wrong else 0.1) * (tokens + 5)
        suspect = random.random() < (0.3 if wrong else 0.03)
        judged.append(Judged(Evidence(log_prob, tokens, suspect), not wrong, wrong))
    return judged


@pytest.mark.parametrize("wrong_share", [0.02, 0.07, 0.5])
def test_a_fit_warns_of_under_a_twentieth_of_new_right_translations_however_often_the_model_errs(wrong_share):
    rule, new = fit_rule(sample(0, wrong_share=wrong_share)), sample(1)
    assert 0.02 < fmean(rule.flags(one.evidence) for one in new if one.right) < 0.05
    assert fmean(rule.flags(one.evidence) for one in new if one.wrong) > 0.3


def test_too_few_translations_or_a_limit_that_tells_nothing_give_the_default():
    judged = sample(0, wrong_share=0.5)
    backwards = [one._replace(right=one.wrong, wrong=one.right) for one in judged]
    assert fit_rule(judged[:60]) == fit_rule(backwards) == Rule() != fit_rule(judged)


@pytest.mark.parametrize("text", ["Le chien mange.", "Le chien mange un chien.", "Le chat mange une pomme."])
def test_the_word_list_alone_raises_no_warning(shipped, text):
    result = Translation("The dog eats an apple.", (), [written(*[-0.08] * 6, text=text)])
    assert doubt(shipped, result) == ""


def test_a_lost_word_makes_a_middling_probability_count_for_more(shipped):
    rule = stored_rule(shipped)
    each = 0.6 * (rule.base + 6 * rule.per_token) / 6
    whole, cut = (
        doubt(shipped, Translation("The dog eats an apple.", (), [written(*[each] * 6, text=text)]))
        for text in ("Le chien mange une pomme.", "Le chien mange.")
    )
    assert (whole, cut) == ("", UNSURE)


def test_the_bundled_rule_was_set_for_these_weights_and_allows_for_length(shipped):
    rule = stored_rule(shipped)
    assert rule != Rule()
    between = rule.base + 20 * rule.per_token
    short, long = (doubt(shipped, Translation("", (), [written(*[between / n] * n)])) for n in (5, 35))
    assert (short, long) == ("The model is unsure of this translation, so it may be wrong.", "")
    assert doubt(shipped, shipped.translate("I love you.")) == ""


def test_with_a_forced_start_only_what_follows_is_judged(tiny):
    odd_start, odd_end = (Translation("", (), [written(*each)]) for each in ([-20, 0, 0], [0, -20, 0]))
    assert doubt(tiny, odd_start) == UNSURE
    assert doubt(tiny, odd_start, forced=1) == doubt(tiny, odd_end, forced=3) == ""
    assert doubt(tiny, odd_end, forced=1) == UNSURE
    with pytest.raises(InputError, match="forced"):
        doubt(tiny, odd_end, forced=-1)


def told(translator, text):
    return doubt(translator, Translation(text, (), [written(0.0)]))


@pytest.mark.parametrize(
    "text",
    [
        "Bonjour",
        "Le chat est sur la table.",
        "je ne sais pas",
        "¿Cómo estás?",
        "Das ist gut.",
        "Привет",
        "你好",
    ],
)
def test_another_language_is_told_which_one_the_model_reads(shipped, text):
    assert told(shipped, text) == "This does not look like English. This model reads only English."


@pytest.mark.parametrize(
    "text",
    [
        "Angela Merkel",
        "José García",
        "idk wat u mean",
        "helo",
        "I love crème brûlée",
        "pain",
        "42",
        "x + y = z",
    ],
)
def test_names_chat_and_loanwords_are_english(shipped, text):
    assert told(shipped, text) == ""


def test_a_small_word_list_calls_nothing_foreign(tiny_folder):
    (tiny_folder / FILE).write_bytes(learn_word_list(toy.pairs()))
    assert told(encdec.load(tiny_folder), "Penguins waddle slowly across glaciers.") == ""


def test_a_rule_is_kept_for_its_own_weights_only(tiny_folder):
    saved = checkpoint.load(tiny_folder)
    saved.model.decoder.G.weight.data *= 0.5  # or it is sure even of nonsense
    t = saved.translator(tiny_folder)
    random = np.random.default_rng(0)
    muddled = [("".join(random.choice(list("aeiost "), 12)), "Rien à voir.") for _ in range(200)]
    assert doubt(t, Translation("", (), [written(-500.0)])) == UNSURE
    rule = set_rule(t, judge(t, toy.pairs()[::3] + muddled))
    assert stored_rule(t) == stored_rule(encdec.load(tiny_folder)) == rule != Rule()
    t.fingerprint = "other"
    assert stored_rule(t) == Rule()
    (tiny_folder / "doubt.json").write_text(json.dumps({"weights": "third"}))
    t.fingerprint = "third"
    with pytest.raises(InputError, match="damaged"):
        stored_rule(t)


@pytest.mark.parametrize("more", [{}, {"marks": True}])
def test_the_rule_of_an_earlier_release_keeps_its_limit(tiny_folder, more):
    rule = {
        "base": -0.112,
        "per_token": -0.1157,
        "sentences": 3541,
        "poor": 664,
        "flagged": 1523,
        "right": 374,
    }
    t = encdec.load(tiny_folder)
    (tiny_folder / "doubt.json").write_text(json.dumps({"weights": t.fingerprint, "rule": rule | more}))
    assert stored_rule(t) == Rule(-0.112, -0.1157)
