"""The teacher translates greedily: on CTranslate2 with a processor, and by `greedy.py` with a GPU."""

import re
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import torch
from sentencepiece import SentencePieceProcessor

from encdec.engines.pytorch.devices import usable_cores

PREFIX, LONGEST, PIECES = "translate English to French: ", 64, "spiece.model"
PAD, END = 0, 1
Written = tuple[list[int], float]  # the ids before the end, and their mean log p
GAP = "¤"
_UNWRITTEN = "[ÇœŒÀÊïëÔÂÈ]"
_WORD_WITH_GAP = re.compile(rf"[\w{GAP}]*{GAP}[\w{GAP}]*")


class Spelling:
    """T5 writes its unknown token for Ç, œ, À and some others. Real French says which of them a word takes."""

    def __init__(self, french: Iterable[str]) -> None:
        words = Counter(re.findall(rf"\w*{_UNWRITTEN}\w*", " ".join(french)))
        self.words = {re.sub(f"{_UNWRITTEN}+", GAP, word): word for word, _ in reversed(words.most_common())}

    def __call__(self, decoded: str) -> str:
        """Empty if a gap remains."""
        text = _WORD_WITH_GAP.sub(lambda m: self.words.get(m[0], m[0]), decoded.replace(" ⁇ ", GAP))
        return "" if GAP in text else text.strip()


def read_ids(pieces: SentencePieceProcessor, lines: Iterable[str]) -> list[list[int]]:
    return list(pieces.encode([PREFIX + line for line in lines], add_eos=True))


class OnProcessor:
    def __init__(self, folder: Path, pieces: SentencePieceProcessor) -> None:
        import ctranslate2

        self.pieces = pieces
        with tempfile.TemporaryDirectory() as out:
            ctranslate2.converters.TransformersConverter(str(folder)).convert(out, force=True)
            self.engine = ctranslate2.Translator(
                out, compute_type="int8", inter_threads=usable_cores(), intra_threads=1
            )

    def __call__(self, sources: Sequence[list[int]]) -> list[Written]:
        results = self.engine.translate_batch(
            [self.pieces.id_to_piece(ids) for ids in sources],
            beam_size=1,
            max_batch_size=128,
            max_decoding_length=LONGEST,
            return_scores=True,
        )
        return [(self.pieces.piece_to_id(result.hypotheses[0]), result.scores[0]) for result in results]


class Teacher:
    def __init__(self, folder: Path, spelling: Spelling, device: str) -> None:
        self.spelling, self.pieces = spelling, SentencePieceProcessor(str(folder / PIECES))
        self.engine: Callable[[Sequence[list[int]]], Sequence[Written | None]]
        if device == "cpu":
            self.engine, self.at_once = OnProcessor(folder, self.pieces), 1
        else:
            from .greedy import Greedy

            torch.backends.cuda.enable_cudnn_sdp(False)  # it would plan afresh for every shape
            self.engine, self.at_once = Greedy(folder, device), 12  # so that each length has thousands

    def translate(self, batches: Sequence[Sequence[str]]) -> Iterator[list[tuple[str, str, str]]]:
        """Each batch's lines that it finished and could spell: English, French and the French's mean log p."""
        for at in range(0, len(batches), self.at_once):
            together = batches[at : at + self.at_once]
            written = iter(self.engine(read_ids(self.pieces, chain.from_iterable(together))))
            for lines in together:
                yield [
                    (line, french, f"{found[1]:.3f}")
                    for line, found in zip(lines, written, strict=False)
                    if found
                    and len(found[0]) < LONGEST
                    and (french := self.spelling(self.pieces.decode(found[0])))
                ]
