"""Copying a string of digits: a task with no language to know, in which only the length varies."""

from collections.abc import Iterable
from itertools import zip_longest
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
    """Place by place: a wrong digit counts as added and has the right one as its gloss, and a missing one is lost."""
    theirs = tuple(copy.replace(" ", ""))
    ours = theirs if source is None else tuple(filter(str.isdigit, source))
    wanted = ["" if a == b else a for a, b in zip_longest(ours[: len(theirs)], theirs, fillvalue="–")]
    wrong = tuple(j for j, digit in enumerate(wanted) if digit)
    return Gloss(ours, theirs, tuple(wanted), tuple(range(len(theirs), len(ours))), wrong, caveat=CAVEAT)
