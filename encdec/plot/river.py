"""The memory river: how much of a side's state was written at each word, step by step."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from encdec.base.config import Side
from encdec.base.results import Array, Trace
from encdec.export import Table
from encdec.plot.pieces import continues, label, piece

# Cool for reading and warm for writing. All are light, so that dark text can stand on any, in either theme.
RAMPS = {
    "encoder": ["#a3a0fb", "#6fb7f7", "#47d1d1", "#74de95", "#cbe666"],
    "decoder": ["#f7a1dc", "#ff9aa8", "#ffa77d", "#ffc661", "#f5e470"],
}


class Word(NamedTuple):
    """The steps `first` to `last`, which share a band."""

    text: str
    first: int
    last: int
    colour: str


def words(tokens: Sequence[str], side: Side) -> list[Word]:
    """Pieces joined into words. Punctuation stands alone, as does a character of a script without spaces."""

    def letter(character: str) -> bool:
        return character in "'-" or (character.isalnum() and ord(character) < 0x2E80)

    def joined(before: str, token: str) -> bool:
        return continues(token) and (before == "▁" or (letter(before[-1]) and letter(token[0])))

    starts = [0] + [
        i for i, pair in enumerate(pairwise(tokens), 1) if not joined(*pair) or pair[1] == "<unk>"
    ]
    spans = list(pairwise([*starts, len(tokens)]))
    return [
        Word("".join(map(piece, tokens[start:stop])).lstrip("␣") or "␣", start, stop - 1, colour)
        for (start, stop), colour in zip(spans, _colours(RAMPS[side], len(spans)), strict=True)
    ]


def by_word(memory: Array, found: Sequence[Word]) -> Array:
    """A side's `memory()` with a column for the initial state and then one for each word."""
    return np.add.reduceat(memory, [0, *(word.first + 1 for word in found)], axis=1)


def table(trace: Trace) -> Table:
    """Both rivers, a row for each share. What was written at step 0 is the initial state."""
    rows = []
    for side, seen in (("encoder", trace.encoder), ("decoder", trace.decoder)):
        for step, (token, shares) in enumerate(zip(seen.tokens, seen.memory().tolist(), strict=True), 1):
            rows += [
                (trace.source, side, step, label(token), *share) for share in enumerate(shares[: step + 1])
            ]
    names = ("source", "side", "step", "token", "written_at_step", "share")
    return dict(zip(names, map(list, zip(*rows, strict=True)), strict=True))


def _colours(ramp: Sequence[str], count: int) -> list[str]:
    stops = np.array([list(bytes.fromhex(colour[1:])) for colour in ramp])
    places = np.linspace(0, len(ramp) - 1, max(count, 4))[:count]
    mixed = np.stack([np.interp(places, range(len(ramp)), channel) for channel in stops.T], axis=1)
    if count > 12:  # neighbours are too close in hue to tell apart
        mixed[1::2] += (255 - mixed[1::2]) * 0.3
    return [f"#{bytes(row).hex()}" for row in mixed.round().astype(np.uint8)]
