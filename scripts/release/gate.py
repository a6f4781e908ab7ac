"""Whether new weights are good enough to replace bundled ones. It reads dev sets only."""

from pathlib import Path
from statistics import fmean

from encdec import InputError, Translator
from encdec.evaluation import evaluate

from . import visitors
from .scoring import DEV_SET, unseen_pairs

BLEU, VISITORS = "BLEU on the wide dev set", "percent of visitors' inputs right"
ALLOWED_FALL = {BLEU: 0.5, VISITORS: 1.0}


def dev_scores(translator: Translator, data: Path) -> dict[str, float]:
    """What the gate compares."""
    answers = visitors.answer(translator, data / visitors.DEV)
    return {
        BLEU: evaluate(translator, unseen_pairs(data, DEV_SET)).bleu,
        VISITORS: 100 * fmean(answer.right for answer in answers),
    }


def check_no_worse(new: Translator, bundled: Translator, data: Path) -> None:
    """Raises an InputError that names each score that would fall too far."""
    now, before = dev_scores(new, data), dev_scores(bundled, data)
    falls = [
        f"{name} would fall from {before[name]:.1f} to {now[name]:.1f}"
        for name, allowed in ALLOWED_FALL.items()
        if now[name] < before[name] - allowed
    ]
    if falls:
        raise InputError(f"Nothing was replaced: {', and '.join(falls)}.")
