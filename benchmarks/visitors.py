"""How much of what visitors type is translated rightly, and how many of the taught nouns in new sentences."""

from collections.abc import Iterable
from pathlib import Path
from random import Random

import encdec
from scripts import visitors
from scripts.distil.held_out import key
from scripts.distil.work import unpack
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


def _share(verdicts: Iterable[bool]) -> str:
    listed = list(verdicts)
    return f"{sum(listed) / len(listed):.1%} of {len(listed)}"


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
    sets = [visitors.judge(translator, visitors.read_visits(p)) for p in (data / visitors.DEV, visitors.TEST)]
    lowest = 100 * min(sum(judged.values()) / len(judged) for judged in sets)
    rows = [
        ["Right, at beam 5", "Dev", "Test", "Target"],
        ["All inputs", *(_share(judged.values()) for judged in sets), target(lowest, at_least=93, unit="%")],
    ]
    unseen = [_share(right for v, right in judged.items() if key(v.source) not in learnt) for judged in sets]
    rows.append(["Those that are not in the teaching data", *unseen, ""])
    for kind, label in KINDS.items():
        shares = [_share(right for v, right in judged.items() if v.kind == kind) for judged in sets]
        rows.append([label, *shares, ""])
    return [*rows, *_noun_rows(translator, data)]
