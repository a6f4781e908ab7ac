"""From rows of a file to pairs that are fit to learn from, typed as visitors type."""

import re
from collections.abc import Callable, Container, Iterable, Sequence
from random import Random

from encdec.base.text import normalise
from encdec.corpus import Pair
from encdec.training.data.augment import Augmenter
from encdec.training.recipe import Augmentation

JOINED = 0.05  # the chance that a short sentence is also met with another after it
_NOT_DIGIT = re.compile(r"\D")
_WRITTEN = re.compile(r"[ -~àâäçéèêëîïôöùûüÿœæñáíóúÀÂÇÉÈÊÎÔŒ«»€£°…–—]+")


def trusted(source: str, target: str, score: float, floor: float) -> bool:
    """False where the teacher doubted, cut the sentence short, or lost a number."""
    is_time = ":" in source or "m" in source.lower().split()
    return (
        score > (floor if source.count(" ") > 3 else floor - 0.35)  # a few words leave more open
        and 0.55 < (len(target) + 12) / (len(source) + 12) < 1.9
        and (is_time or len(_NOT_DIGIT.sub("", source)) <= len(_NOT_DIGIT.sub("", target)))
    )


def usable(rows: Iterable[Sequence[str]], floor: float) -> list[Pair]:
    """A taught row has the teacher's score as its third field."""
    kept = (row for row in rows if len(row) == 2 or trusted(row[0], row[1], float(row[2]), floor))
    pairs = ((normalise(row[0]), normalise(row[1])) for row in kept)
    return [pair for pair in pairs if _WRITTEN.fullmatch(pair[0] + pair[1])]


def as_typed(
    pairs: Iterable[Pair],
    held_out: Container[str],
    rename: Callable[[Pair, Random], Pair],
    typing: Augmentation,
    random: Random,
) -> list[Pair]:
    """With other names and numbers, and slips. No source is held out, either before or after the change."""
    kept = [pair for pair in pairs if pair[0] not in held_out]
    random.shuffle(kept)
    vary, made = Augmenter(typing, random), []
    for pair, (source, target) in zip(kept, kept[1:] + kept[:1], strict=True):
        made.append(vary(rename(pair, random)))
        sentences = pair[0][-1] in ".!?" and source[-1] in ".!?"
        if sentences and len(pair[0] + source) < 110 and random.random() < JOINED:
            made.append(rename((f"{pair[0]} {source}", f"{pair[1]} {target}"), random))
    return [pair for pair in made if pair[0] not in held_out]
