"""Fit the bundled model's warning on visitors' inputs, and put its hits and false alarms into the docs.

Run: python -m scripts.release.warning DATA_FOLDER
"""

import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import encdec
from encdec.challenge_set import cases
from encdec.corpus import read_pairs
from encdec.doubt import Judged, Rule, evidence, judge, set_rule

from ..tables import markdown, write_block
from . import visitors

MOST_ALARMS, FEWEST_HITS = 0.05, 0.35  # the targets: warned shares of right translations, and of wrong ones


def of_visitors(translator: encdec.Translator, path: Path) -> list[Judged]:
    """The translations of a file of visitors' inputs."""
    answers = visitors.answer(translator, path)
    return [Judged(evidence(translator, result), right, not right) for _, result, right in answers]


def of_lists(translator: encdec.Translator) -> list[Judged]:
    """The translations of the challenge set."""
    listed = [case for row in cases() for case in row]
    results = translator.translate_batch((case.source for case in listed), n_best=1)
    verdicts = [case.accepts(result.text) for case, result in zip(listed, results, strict=True)]
    return [
        Judged(evidence(translator, r), right, not right) for r, right in zip(results, verdicts, strict=True)
    ]


def warned(rule: Rule, judged: Sequence[Judged]) -> tuple[list[bool], list[bool]]:
    """Whether each right translation is warned of, and each wrong one."""
    right = [rule.flags(one.evidence) for one in judged if one.right]
    return right, [rule.flags(one.evidence) for one in judged if one.wrong]


def share(found: Sequence[bool]) -> str:
    """As a table's cell."""
    return f"{fmean(found):.1%} of {len(found):,}" if found else ""


def remake(translator: encdec.Translator, data: Path) -> None:
    """Keep the fitted rule with the model, write its table, and print whether it meets its targets."""
    fitted, fresh = (of_visitors(translator, path) for path in (data / visitors.DEV, visitors.TEST))
    rule = set_rule(translator, fitted)
    if rule == Rule():
        sys.exit(
            f"No limit could be fitted on {visitors.DEV}: too few are wrong, or they are no less probable."
        )
    wide = judge(translator, read_pairs(data / "wide.dev.tsv").pairs)
    sets = {
        "Visitors' inputs, dev": fitted,
        "Visitors' inputs, test": fresh,
        "Lists by kind": of_lists(translator),
        "Wide dev": wide,
    }
    table = [["Warned of", "Right translations", "Wrong ones"]]
    table += [[name, *map(share, warned(rule, judged))] for name, judged in sets.items()]
    limit = f"The limit is −{-rule.base:.2f} − {-rule.per_token:.3f} × tokens."
    write_block("doubt", f"{markdown(table)}\n\n{limit}")
    print(f"{markdown(table)}\n\n{limit}")
    alarms, hits = map(fmean, warned(rule, fresh))
    verdict = "met" if alarms <= MOST_ALARMS and hits >= FEWEST_HITS else "MISSED"
    print(f"Target on the test inputs, at most {MOST_ALARMS:.0%} and at least {FEWEST_HITS:.0%}: {verdict}.")


if __name__ == "__main__":
    remake(encdec.load(), Path(sys.argv[1]))
