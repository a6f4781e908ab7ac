"""When to warn of a best translation: its source is in another language, or it is improbable for its length."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from functools import lru_cache
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from encdec.base.config import MAX_CHARACTERS, check_integer
from encdec.base.errors import InputError
from encdec.base.results import Translation
from encdec.corpus import Pair
from encdec.gloss import gloss
from encdec.gloss.foreign import is_foreign
from encdec.store.records import DOUBT, read_record, write_record
from encdec.translator import Translator

UNSURE = "The model is unsure of this translation, so it may be wrong."

POOR = 50  # against references, a translation counts as wrong if its chrF is lower
ALARMS = 0.04  # the share of right translations under a fitted limit. New inputs should stay under 5%
SPARE_TOKENS = (
    5  # a fitted limit counts so many more, since a short phrase often has several good translations
)
SUSPECT_WEIGHT = 6.0
CEILING = math.log(0.5)  # a model that gives one translation half its probability is not unsure
FEWEST_RIGHT, FEWEST_WRONG = 50, 10  # translations that a fit needs


class Evidence(NamedTuple):
    """What a translation is judged by."""

    log_prob: float
    tokens: int
    suspect: bool = False  # by the word list


class Judged(NamedTuple):
    """A translation may be neither: one that is near its reference, and not equal to it."""

    evidence: Evidence
    right: bool
    wrong: bool


@dataclass(frozen=True)
class Rule:
    """Flags a log-probability under `base + per_token × tokens`. The defaults are for a model with no fit."""

    base: float = -2.5
    per_token: float = -0.3
    suspect_weight: float = 1.0  # multiplies the log-probability of a suspect translation
    ceiling: float = math.log(0.2)  # nothing likelier is flagged

    def weighed(self, evidence: Evidence) -> float:
        """The log-probability as it is held against the limit."""
        if evidence.log_prob >= self.ceiling:
            return 0.0
        return evidence.log_prob * self.suspect_weight if evidence.suspect else evidence.log_prob

    def flags(self, evidence: Evidence) -> bool:
        """Whether the model is unsure."""
        return self.weighed(evidence) < min(self.base + self.per_token * evidence.tokens, 0.0)


def doubt(translator: Translator, result: Translation, forced: int = 0) -> str:
    """Plain words to show beside a doubtful best translation, else "". Its first `forced` tokens are not judged."""
    if is_foreign(translator, result.source):
        return _other_language(translator.config.languages[0])
    if forced := check_integer("forced", forced, 0, 10**6):
        rest = result.hypotheses[0].token_log_probs[forced:]
        judged = Evidence(sum(rest), len(rest))
    else:
        judged = evidence(translator, result)
    return UNSURE if stored_rule(translator).flags(judged) else ""


def _other_language(code: str) -> str:
    from babel import Locale

    if name := Locale("en").languages.get(code):
        return f"This does not look like {name}. This model reads only {name}."
    return "This does not look like the language that this model reads."


def evidence(translator: Translator, result: Translation) -> Evidence:
    """Of the best translation."""
    best = result.hypotheses[0]
    source = result.source[:MAX_CHARACTERS]  # spelling out its ligatures may have lengthened it
    found = gloss(translator, source or None, best.text)
    return Evidence(best.log_prob, len(best.tokens), found.suspect)


def stored_rule(translator: Translator) -> Rule:
    """The rule that was fitted to these weights, or else the default."""
    return _read(translator.folder, translator.fingerprint)


@lru_cache(maxsize=16)
def _read(folder: Path | None, fingerprint: str) -> Rule:
    record = read_record(folder, DOUBT)
    if record.get("weights") != fingerprint:
        return Rule()
    try:
        stored = record["rule"]  # earlier releases kept counts in it too
        return Rule(
            **{field.name: float(stored[field.name]) for field in fields(Rule) if field.name in stored}
        )
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"{folder}/{DOUBT} is damaged ({error}). Restore it or delete it.") from error


def judge(translator: Translator, pairs: Sequence[Pair]) -> list[Judged]:
    """Each source's translation is right if it equals a reference, and wrong if it is far from them all."""
    from sacrebleu.metrics import CHRF

    from encdec.evaluation import references

    wanted, chrf = references(pairs), CHRF()
    results = translator.translate_batch(wanted, n_best=1)
    return [
        Judged(
            evidence(translator, result),
            right=result.text in texts,
            wrong=chrf.sentence_score(result.text, texts).score < POOR,
        )
        for result, texts in zip(results, wanted.values(), strict=True)
    ]


def set_rule(translator: Translator, judged: Sequence[Judged]) -> Rule:
    """Fit the rule to sentences that the model was not trained on, and keep it in the model's folder."""
    rule = fit_rule(judged)
    if translator.folder and rule != Rule():
        write_record(translator.folder, DOUBT, {"weights": translator.fingerprint, "rule": asdict(rule)})
        _read.cache_clear()
    return rule


def fit_rule(judged: Sequence[Judged]) -> Rule:
    """The limit that `ALARMS` of the right translations lie under. One number is fitted, so a few hundred will do.

    With too little to go on, or if it does not pick out the wrong ones, the default rule.
    """
    right, wrong = (
        [one.evidence for one in judged if one.right],
        [one.evidence for one in judged if one.wrong],
    )
    if len(right) < FEWEST_RIGHT or len(wrong) < FEWEST_WRONG:
        return Rule()
    weighed = Rule(suspect_weight=SUSPECT_WEIGHT, ceiling=CEILING).weighed
    means = [weighed(one) / (one.tokens + SPARE_TOKENS) for one in right]
    per_token = round(float(np.quantile(means, ALARMS)), 4)
    rule = Rule(round(SPARE_TOKENS * per_token, 4), per_token, SUSPECT_WEIGHT, CEILING)
    return rule if fmean(map(rule.flags, wrong)) > 2 * ALARMS else Rule()
