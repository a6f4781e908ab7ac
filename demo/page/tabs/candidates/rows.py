"""The rows of the ranked list: the search's candidates, with typed translations and samples in their places."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from encdec import Hypothesis, SearchTree
from encdec.candidates import SampleCount, Verdict
from encdec.export import Table


@dataclass
class Row:
    hypothesis: Hypothesis
    rank: int | None = None  # among the search's candidates, from 0
    share: float | None = None  # of their probability
    verdict: Verdict | None = None  # if the visitor typed it
    drawn: int = 0  # times, among the samples


def ranked(tree: SearchTree, verdicts: Sequence[Verdict], samples: Sequence[SampleCount]) -> list[Row]:
    """One row for each text, the best score first. The candidates keep the search's order."""
    result = tree.translation
    found = enumerate(zip(result.hypotheses, result.shares, strict=True))
    rows = {hypothesis.text: Row(hypothesis, rank, share) for rank, (hypothesis, share) in found}
    for verdict in verdicts:
        rows.setdefault(verdict.hypothesis.text, Row(verdict.hypothesis)).verdict = verdict
    for sample, drawn in samples:
        score = sample.log_prob / len(sample.tokens) ** tree.length_penalty
        rows.setdefault(sample.text, Row(replace(sample, score=score))).drawn = drawn

    def place(row: Row) -> tuple[float, float]:
        if row.rank is not None:
            return row.rank, 0
        above = sum(candidate.score >= row.hypothesis.score for candidate in result.hypotheses)
        return above - 0.5, -row.hypothesis.score

    return sorted(rows.values(), key=place)


def as_table(rows: Sequence[Row]) -> Table:
    """With the columns of typed translations and of samples only if there are some."""
    numbers = ("text", "probability", "log_prob", "score")
    table = {name: [getattr(row.hypothesis, name) for row in rows] for name in numbers}
    table["share"] = ["" if row.share is None else row.share for row in rows]
    table["candidate"] = ["" if row.rank is None else row.rank + 1 for row in rows]
    if any(row.verdict for row in rows):
        table["yours"] = ["yes" if row.verdict else "" for row in rows]
        table["candidates_above"] = [row.verdict.rank - 1 if row.verdict else "" for row in rows]
        table["left_at_step"] = [(row.verdict and row.verdict.left_at) or "" for row in rows]
    if any(row.drawn for row in rows):
        table["drawn"] = [row.drawn for row in rows]
    return table
