"""How much of what visitors type is translated rightly, and how many of the taught nouns in new sentences."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from statistics import fmean

import encdec
from scripts.distil.held_out import key
from scripts.distil.work import unpack
from scripts.release import visitors
from scripts.tables import ROOT
from scripts.teach.curriculum import Curriculum
from scripts.teach.written import learnt_by_heart

from .report import Rows, target

KINDS = {
    "formula": "Set phrases",
    "self": "About oneself",
    "plain": "Plain sentences",
    "concrete": "Everyday nouns",
    "idiom": "Idioms",
    "casual": "Chat spelling",
    "long": "Long sentences",
}


def _share(answers: Sequence[visitors.Answer]) -> str:
    return f"{fmean(answer.right for answer in answers):.1%} of {len(answers)}"


def _noun_rows(translator: encdec.Translator, data: Path) -> Rows:
    inputs = ROOT / "runs" / "inputs"
    unpack(data, inputs)
    curriculum = Curriculum(translator, data, inputs)
    missed = curriculum.missed(translator, curriculum.unseen_frames, Random(0), beam_size=5)
    rows = []
    for number, plural in (("singular", False), ("plural", True)):
        shares = [share for noun, share in missed.items() if noun.plural == plural]
        right = 100 * (1 - sum(shares) / len(shares))
        cell = f"{right:.1f}% of {len(shares):,}"
        rows.append(
            [f"Taught nouns in unseen frames, {number}", "", cell, target(right, at_least=92, unit="%")]
        )
    return rows


def measure(data: Path) -> Rows:
    translator, learnt = encdec.load(), learnt_by_heart()
    sets = [visitors.answer(translator, path) for path in (data / visitors.DEV, visitors.TEST)]
    lowest = 100 * min(fmean(answer.right for answer in answers) for answers in sets)
    unseen = [[a for a in answers if key(a.visit.source) not in learnt] for answers in sets]
    rows = [
        ["Right, at beam 5", "Dev", "Test", "Target"],
        ["All inputs", *map(_share, sets), target(lowest, at_least=93, unit="%")],
        ["Those that are not in the teaching data", *map(_share, unseen), ""],
    ]
    for kind, label in KINDS.items():
        rows.append([label, *(_share([a for a in answers if a.visit.kind == kind]) for answers in sets), ""])
    return [*rows, *_noun_rows(translator, data)]
