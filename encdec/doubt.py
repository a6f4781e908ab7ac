"""When a best translation is probably poor: it is improbable for its length, or it loses or repeats a word."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from encdec.base.config import MAX_CHARACTERS
from encdec.base.errors import InputError
from encdec.base.results import Hypothesis, Translation
from encdec.corpus import Pair
from encdec.gloss import gloss
from encdec.store.records import DOUBT, read_record, write_record
from encdec.translator import Translator

POOR = 50  # a translation counts as poor if its chrF against the references is lower
ALARMS = 0.1  # the share of exact translations that lie under the limit
CEILING = math.log(0.2)  # nothing likelier is flagged: a short phrase often has several good translations
FEWEST = 50  # translations of each kind that a fit needs


class Judged(NamedTuple):
    best: Hypothesis
    poor: bool
    marked: bool = False  # the word list finds a lost or repeated word
    exact: bool = False  # it equals a reference


@dataclass(frozen=True)
class Rule:
    """Flags a log-probability under `base + per_token × tokens`. The defaults are for a model with no fit."""

    base: float = -2.5
    per_token: float = -0.3
    # Counts of the sentences that it was set on.
    sentences: int = 0
    poor: int = 0
    flagged: int = 0
    right: int = 0  # flagged and poor
    marks: bool = False  # also warn of a lost or repeated word, which on those sentences was a good sign

    def flags(self, hypothesis: Hypothesis) -> bool:
        return hypothesis.log_prob < min(self.base + self.per_token * len(hypothesis.tokens), CEILING)

    def warns(self, one: Judged) -> bool:
        return self.flags(one.best) or (self.marks and one.marked)


def doubt(translator: Translator, result: Translation) -> str:
    """Plain words to show beside a doubtful best translation, else "". Not for a forced or clamped search."""
    rule = stored_rule(translator)
    if rule.flags(result.hypotheses[0]):
        warning = "The model is unsure of this translation, so it may be wrong."
    elif rule.marks and (slips := _slips(translator, result)):
        warning = f"This translation seems to {slips}, so it may be wrong."
    else:
        return ""
    if rule.flagged:
        warned, rest = (
            rule.right / rule.flagged,
            (rule.poor - rule.right) / max(rule.sentences - rule.flagged, 1),
        )
        warning += f" When tested, {warned:.0%} of translations with a warning were far off,"
        warning += f" and {rest:.0%} of the rest."
    return warning


def _slips(translator: Translator, result: Translation) -> str:
    source = result.source[:MAX_CHARACTERS]  # spelling out its ligatures may have lengthened it
    found = gloss(translator, source or None, result.text)
    return " and ".join(["lose a word"] * bool(found.lost_at) + ["repeat a word"] * bool(found.repeated_at))


def stored_rule(translator: Translator) -> Rule:
    return _read(translator.folder, translator.fingerprint)


@lru_cache(maxsize=16)
def _read(folder: Path | None, fingerprint: str) -> Rule:
    record = read_record(folder, DOUBT)
    try:
        return Rule(**record["rule"]) if record.get("weights") == fingerprint else Rule()
    except (KeyError, TypeError) as error:
        raise InputError(f"{folder}/{DOUBT} is damaged ({error}). Restore it or delete it.") from error


def judge(translator: Translator, pairs: Sequence[Pair]) -> list[Judged]:
    from sacrebleu.metrics import CHRF

    from encdec.evaluation import references

    wanted, chrf = references(pairs), CHRF()
    return [
        Judged(
            result.hypotheses[0],
            chrf.sentence_score(result.text, texts).score < POOR,
            bool(_slips(translator, result)),
            result.text in texts,
        )
        for result, texts in zip(translator.translate_batch(wanted), wanted.values(), strict=True)
    ]


def set_rule(translator: Translator, judged: Sequence[Judged]) -> Rule:
    """Fit the rule to sentences that the model was not trained on, and keep it in the model's folder."""
    rule = fit_rule(judged)
    if translator.folder and rule.flagged:
        write_record(translator.folder, DOUBT, {"weights": translator.fingerprint, "rule": asdict(rule)})
        _read.cache_clear()
    return rule


def fit_rule(judged: Sequence[Judged]) -> Rule:
    """The limit is set by the exact translations, since a long one with a wrong word seldom counts as poor.

    With too little to go on, or if it does not pick out the poor ones, the default rule.
    """
    exact, poor = [one for one in judged if one.exact], [one for one in judged if one.poor]
    if min(len(exact), len(poor)) < FEWEST:
        return Rule()
    from sklearn.linear_model import QuantileRegressor

    line = QuantileRegressor(quantile=ALARMS, alpha=0).fit(
        [[len(one.best.tokens)] for one in exact], [one.best.log_prob for one in exact]
    )
    marks = fmean(one.marked for one in poor) > 2 * fmean(one.marked for one in exact)
    rule = Rule(round(float(line.intercept_), 3), round(float(line.coef_[0]), 4), marks=marks)
    warned = [one.poor for one in judged if rule.warns(one)]
    if len(warned) < FEWEST or fmean(warned) <= len(poor) / len(judged):
        return Rule()
    return replace(rule, sentences=len(judged), poor=len(poor), flagged=len(warned), right=sum(warned))
