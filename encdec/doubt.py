"""When a best translation is probably poor: it is improbable for its length, or it loses or repeats a word."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from encdec.base.config import MAX_CHARACTERS
from encdec.base.errors import InputError
from encdec.base.results import Hypothesis, Translation
from encdec.corpus import Pair
from encdec.gloss import gloss
from encdec.store.records import DOUBT, read_record, write_record
from encdec.translator import Translator

POOR = 50  # a translation counts as poor if its chrF against the references is lower
SURE = 0.6  # the fitted chance of being poor from which it is flagged
CEILING = math.log(0.1)  # nothing likelier is flagged: a lone word often has several good translations
FEWEST = 50  # poor and other translations that a fit needs
FOLDS = 5


@dataclass(frozen=True)
class Rule:
    """Flags a log-probability under `base + per_token × tokens`. The defaults are for a model with no fit."""

    base: float = -2.5
    per_token: float = -0.3
    # Counts of the sentences that it was set on. Each was judged by a fit that had not seen it.
    sentences: int = 0
    poor: int = 0
    flagged: int = 0
    right: int = 0  # flagged and poor
    marks: bool = False  # also warn of a lost or repeated word, which on those sentences was a good sign

    def flags(self, hypothesis: Hypothesis) -> bool:
        return hypothesis.log_prob < min(self.base + self.per_token * len(hypothesis.tokens), CEILING)


class Judged(NamedTuple):
    best: Hypothesis
    poor: bool
    marked: bool = False  # the word list finds a lost or repeated word
    exact: bool = False  # it equals a reference


def doubt(translator: Translator, result: Translation) -> str:
    """Plain words to show beside a doubtful best translation, else "". Not for a forced or clamped search."""
    rule = stored_rule(translator)
    if rule.flags(result.hypotheses[0]):
        warning = "The model is unsure of this translation, so it may well be wrong."
    elif rule.marks and (slips := _slips(translator, result)):
        warning = f"This translation seems to {slips}, so it may well be wrong."
    else:
        return ""
    if rule.flagged:
        warning += f" When tested, {rule.right / rule.flagged:.0%} of translations with a warning were poor."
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
    """Logistic regression on log-probability and length. With too little to go on, the default rule."""
    poor, marked = np.array([one.poor for one in judged]), np.array([one.marked for one in judged])
    if not FEWEST <= poor.sum() <= len(poor) - FEWEST:
        return Rule()
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import StratifiedKFold, cross_val_predict

    x = np.array([(one.best.log_prob, len(one.best.tokens)) for one in judged])
    fitted, folds = LogisticRegression().fit(x, poor), StratifiedKFold(FOLDS, shuffle=True, random_state=0)
    chance = cross_val_predict(fitted, x, poor, cv=folds, method="predict_proba")[:, 1]
    flagged = (chance > SURE) & (x[:, 0] < CEILING)
    slope, by_length = fitted.coef_[0]
    if slope >= 0 or flagged.sum() < FEWEST:
        return Rule()
    base = (np.log(SURE / (1 - SURE)) - fitted.intercept_[0]) / slope
    marks = bool(marked.sum() >= FEWEST and poor[marked].mean() > max(SURE, poor.mean()))
    flagged |= marked & marks
    bad, warned, right = (int(chosen.sum()) for chosen in (poor, flagged, flagged & poor))
    return Rule(
        round(float(base), 3), round(float(-by_length / slope), 4), len(poor), bad, warned, right, marks
    )
