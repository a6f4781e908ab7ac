"""The teacher: a tuned T5 that translates greedily, by `greedy.py`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import torch
from sentencepiece import SentencePieceProcessor

from encdec.base.errors import InputError

from .t5 import LONGEST, PIECES, read_ids

AT_ONCE = 12  # batches, so that each length has thousands of sentences
GAP = "¤"
_UNWRITTEN = "[ÇœŒÀÊïëÔÂÈ]"
_WORD_WITH_GAP = re.compile(rf"[\w{GAP}]*{GAP}[\w{GAP}]*")


@dataclass(frozen=True)
class TeacherSettings:
    """A recipe's `[data.teacher]` table."""

    model: str  # its name on the Hugging Face Hub
    tune: str  # the file of real pairs that it is tuned on
    batches: int  # of English that it translates
    formal: float  # the share of formal English that is used
    floor: float  # on its mean log p, below which a translation is dropped

    @classmethod
    def parse(cls, table: dict[str, Any]) -> "TeacherSettings":
        """From the table as TOML gives it."""
        try:
            return cls(**table)
        except TypeError as error:
            raise InputError(f"The recipe's [data.teacher] is missing or wrong: {error}") from error

    @property
    def name(self) -> str:
        """The model's name without its owner's."""
        return Path(self.model).name


class Spelling:
    """T5 writes its unknown token for Ç, œ, À and some others. Real French says which of them a word takes."""

    def __init__(self, french: Iterable[str]) -> None:
        words = Counter(re.findall(rf"\w*{_UNWRITTEN}\w*", " ".join(french)))
        self.words = {re.sub(f"{_UNWRITTEN}+", GAP, word): word for word, _ in reversed(words.most_common())}

    def __call__(self, decoded: str) -> str:
        """Empty if a gap remains."""
        text = _WORD_WITH_GAP.sub(lambda m: self.words.get(m[0], m[0]), decoded.replace(" ⁇ ", GAP))
        return "" if GAP in text else text.strip()


class Teacher:
    """The tuned model in `folder`."""

    def __init__(self, folder: Path, spelling: Spelling, device: str) -> None:
        from .greedy import Greedy  # which needs Triton

        self.spelling, self.pieces = spelling, SentencePieceProcessor(str(folder / PIECES))
        torch.backends.cuda.enable_cudnn_sdp(False)  # it would plan afresh for every shape
        self.engine = Greedy(folder, device)

    def translate(self, batches: Sequence[Sequence[str]]) -> Iterator[list[tuple[str, str, str]]]:
        """Each batch's lines that it finished and could spell: English, French and the French's mean log p."""
        for at in range(0, len(batches), AT_ONCE):
            together = batches[at : at + AT_ONCE]
            written = iter(self.engine(read_ids(self.pieces, chain.from_iterable(together))))
            for lines in together:
                yield [
                    (line, french, f"{found[1]:.3f}")
                    for line, found in zip(lines, written, strict=False)
                    if found
                    and len(found[0]) < LONGEST
                    and (french := self.spelling(self.pieces.decode(found[0])))
                ]
