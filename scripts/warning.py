"""Fit the bundled model's warning on both dev sets, and put its hits and false alarms into the docs.

Run: python -m scripts.warning DATA_FOLDER
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import encdec
from encdec.doubt import Judged, Rule, doubt, judge, set_rule
from encdec.kinds import cases

from .distil.held_out import dev_sets
from .distil.work import unpack
from .tables import ROOT, markdown, write_block


def share(warned: Sequence[bool]) -> str:
    return f"{sum(warned) / len(warned):.0%} of {len(warned):,}" if warned else ""


def rates(rule: Rule, judged: Sequence[Judged]) -> list[str]:
    groups = [j for j in judged if j.poor], [j for j in judged if not j.poor], [j for j in judged if j.exact]
    return [share([*map(rule.warns, group)]) for group in groups]


def remake(translator: encdec.Translator, data: Path) -> None:
    unpack(data, inputs := ROOT / "runs" / "inputs")
    judged = {name: judge(translator, pairs) for name, pairs in dev_sets(data, inputs).items()}
    rule = set_rule(translator, [one for some in judged.values() for one in some])
    listed = [case for row in cases() for case in row]
    results = translator.translate_batch(case.source for case in listed)
    tried = [
        (case.accepts(r.text), bool(doubt(translator, r))) for case, r in zip(listed, results, strict=True)
    ]
    rows = [
        ["Warned of", "Poor translations (hits)", "The others", "Those equal to a reference"],
        *([name, *rates(rule, some)] for name, some in judged.items()),
        ["Lists by kind", *(share([w for right, w in tried if right == side]) for side in (False, True)), ""],
    ]
    limit = f"The limit is {rule.base:.2f} {'+−'[rule.per_token < 0]} {abs(rule.per_token):.3f} × tokens."
    write_block("doubt", f"{markdown(rows)}\n\n{limit.replace('-', '−')}")


if __name__ == "__main__":
    remake(encdec.load(), Path(sys.argv[1]))
