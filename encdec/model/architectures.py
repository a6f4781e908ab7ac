"""What each architecture is made of."""

from collections.abc import Callable
from typing import NamedTuple

from encdec.model import attention, cho, ungated
from encdec.model.operations import Values
from encdec.model.rows import AttendingRows, Rows


class Architecture(NamedTuple):
    encoder: type[cho.Encoder]
    decoder: type[cho.Decoder]
    rows: type[Rows]
    letters: dict[str, str]

    def blocks(self, stored: Callable[[str], Values]) -> dict[str, Values]:
        """Views of the stored arrays, under the paper's names."""
        found: dict[str, Values] = {}
        for stack, path in self.letters.items():
            names, whole = stack.split(), stored(path)
            size = len(whole) // len(names)
            found |= {letter: whole[i * size : (i + 1) * size] for i, letter in enumerate(names)}
        return found


PARTS = {
    "cho": Architecture(cho.Encoder, cho.Decoder, Rows, cho.LETTERS),
    "ungated": Architecture(ungated.Encoder, ungated.Decoder, Rows, ungated.LETTERS),
    "attention": Architecture(cho.Encoder, attention.Decoder, AttendingRows, attention.LETTERS),
}
