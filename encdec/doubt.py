"""When a best translation is so improbable, for its length, that it is probably poor."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from encdec.base.errors import InputError
from encdec.base.results import Hypothesis, Translation
from encdec.corpus import Pair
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

    def flags(self, hypothesis: Hypothesis) -> bool:
        return hypothesis.log_prob < min(self.base + self.per_token * len(hypothesis.tokens), CEILING)

    def describe(self) -> str:
        return (
            f"The limit is {self.base:.2f} {'−' if self.per_token < 0 else '+'} {abs(self.per_token):.3f} × tokens. "
            f"Of {self.sentences:,} sentences, {self.poor:,} got a poor translation. "
            f"The rule flagged {self.flagged:,}, and was right about "
            f"{self.right / self.flagged:.0%} of them; it caught {self.right / self.poor:.0%} of the poor ones."
        )


def doubt(translator: Translator, result: Translation) -> str:
    """Plain words to show beside an improbable best translation, else "". Not for a forced or clamped search."""
    rule = stored_rule(translator)
    if not rule.flags(result.hypotheses[0]):
        return ""
    warning = "The model is unsure of this translation, so it may well be wrong."
    if rule.flagged:
        warning += (
            f" When tested, {rule.right / rule.flagged:.0%} of translations with this warning were poor."
        )
    return warning


def stored_rule(translator: Translator) -> Rule:
    return _read(translator.folder, translator.fingerprint)


@lru_cache(maxsize=16)
def _read(folder: Path | None, fingerprint: str) -> Rule:
    record = read_record(folder, DOUBT)
    try:
        return Rule(**record["rule"]) if record.get("weights") == fingerprint else Rule()
    except (KeyError, TypeError) as error:
        raise InputError(f"{folder}/{DOUBT} is damaged ({error}). Restore it or delete it.") from error


def set_rule(translator: Translator, pairs: Sequence[Pair]) -> Rule:
    """Fit the rule to pairs that the model was not trained on, and keep it in the model's folder."""
    from sacrebleu.metrics import CHRF

    from encdec.evaluation import references

    wanted, chrf = references(pairs), CHRF()
    best = [result.hypotheses[0] for result in translator.translate_batch(wanted)]
    poor = [
        chrf.sentence_score(h.text, texts).score < POOR
        for h, texts in zip(best, wanted.values(), strict=True)
    ]
    rule = fit_rule(best, poor)
    if translator.folder and rule.flagged:
        write_record(translator.folder, DOUBT, {"weights": translator.fingerprint, "rule": asdict(rule)})
        _read.cache_clear()
    return rule


def fit_rule(best: Sequence[Hypothesis], poor: Sequence[bool]) -> Rule:
    """Logistic regression on log-probability and length. With too little to go on, the default rule."""
    if not FEWEST <= sum(poor) <= len(poor) - FEWEST:
        return Rule()
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import StratifiedKFold, cross_val_predict

    x, y = np.array([(h.log_prob, len(h.tokens)) for h in best]), np.array(poor)
    fitted, folds = LogisticRegression().fit(x, y), StratifiedKFold(FOLDS, shuffle=True, random_state=0)
    chance = cross_val_predict(fitted, x, y, cv=folds, method="predict_proba")[:, 1]
    flagged = (chance > SURE) & (x[:, 0] < CEILING)
    slope, by_length = fitted.coef_[0]
    if slope >= 0 or flagged.sum() < FEWEST:
        return Rule()
    base = (np.log(SURE / (1 - SURE)) - fitted.intercept_[0]) / slope
    counts = (int(chosen.sum()) for chosen in (y, flagged, flagged & y))
    return Rule(round(float(base), 3), round(float(-by_length / slope), 4), len(y), *counts)
