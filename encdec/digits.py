"""Copying a string of digits: a task with no language to know, in which only the length varies."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random

from encdec.base.config import check_integer
from encdec.gloss import Gloss
from encdec.translator import Translator

# One size and the same batches, in the order in which the designs appeared.
TRIO = {"ungated": "digits-ungated", "cho": "digits", "attention": "digits-attention"}
LONGEST = 20  # in training
MORE = "8205719463508172"
BY_LENGTH = "digits by length"  # the name under which each keeps its `share_right`
CAVEAT = "A wrong digit has the right one under it."


def string(length: int, random: Random) -> str:
    return " ".join(random.choices("0123456789", k=length))


def lengthen(source: str, groups: int) -> str:
    """With so many more groups of four digits, which are always the same."""
    return " ".join(source.replace(" ", "") + MORE[: 4 * check_integer("groups", groups, 0, len(MORE) // 4)])


def share_right(
    translator: Translator, lengths: Iterable[int], count: int = 500, seed: int = 1
) -> list[float]:
    """For each length, the share of `count` random strings that it copies with no mistake."""
    shares, random, count = [], Random(seed), check_integer("count", count, 1, 10**6)
    for length in lengths:
        strings = [string(check_integer("A length", length, 1, 500), random) for _ in range(count)]
        shares.append(
            sum(result.text == result.source for result in translator.translate_batch(strings, n_best=1))
            / count
        )
    return shares


def mark(source: str | None, copy: str) -> Gloss:
    """A copy of some digits, marked as by `mark_symbols`."""
    theirs = tuple(copy.replace(" ", ""))
    return mark_symbols(theirs if source is None else tuple(filter(str.isdigit, source)), theirs)


def mark_symbols(answer: Sequence[str], written: Sequence[str]) -> Gloss:
    """By the fewest changes: a missing symbol is lost, and a wrong one is added and has the right one as its gloss."""
    ours, theirs = tuple(answer), tuple(written)
    wanted, lost = [""] * len(theirs), []
    for i, j in _aligned(ours, theirs):
        if j is not None:
            right = "–" if i is None else ours[i]
            wanted[j] = "" if right == theirs[j] else right
        elif i is not None:
            lost.append(i)
    wrong = tuple(j for j, digit in enumerate(wanted) if digit)
    return Gloss(ours, theirs, tuple(wanted), tuple(lost), wrong, caveat=CAVEAT)


def _aligned(ours: Sequence[str], theirs: Sequence[str]) -> Iterator[tuple[int | None, int | None]]:
    """The places that answer to each other in a shortest edit. Of equal edits, it stays longest in step."""
    rest = [
        [max(len(ours) - i, len(theirs) - j) for j in range(len(theirs) + 1)] for i in range(len(ours) + 1)
    ]

    def in_step(i: int, j: int) -> int:
        return rest[i + 1][j + 1] + int(ours[i] != theirs[j])

    for i in reversed(range(len(ours))):
        for j in reversed(range(len(theirs))):
            rest[i][j] = min(in_step(i, j), rest[i + 1][j] + 1, rest[i][j + 1] + 1)
    i = j = 0
    while i < len(ours) or j < len(theirs):
        if i < len(ours) and j < len(theirs) and rest[i][j] == in_step(i, j):
            yield i, j
            i, j = i + 1, j + 1
        elif i < len(ours) and rest[i][j] == rest[i + 1][j] + 1:
            yield i, None
            i += 1
        else:
            yield None, j
            j += 1
