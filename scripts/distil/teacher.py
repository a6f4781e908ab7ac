"""The teacher translates greedily: on CTranslate2 with a processor, and on PyTorch with a GPU."""

import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import torch
from sentencepiece import SentencePieceProcessor

from encdec.engines.pytorch.devices import has_bfloat16, usable_cores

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


def padded(rows: Sequence[Sequence[int]], value: int, device: str) -> torch.Tensor:
    longest = max(map(len, rows))
    return torch.tensor([[*row, *[value] * (longest - len(row))] for row in rows], device=device)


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


class OnPyTorch:
    BATCH = 1024

    def __init__(self, folder: Path, device: str) -> None:
        from transformers import AutoModelForSeq2SeqLM

        kind = torch.bfloat16 if has_bfloat16(device) else torch.float32
        self.model, self.device = AutoModelForSeq2SeqLM.from_pretrained(folder).to(device, kind), device

    def __call__(self, sources: Sequence[list[int]]) -> list[Written]:
        order, written = sorted(range(len(sources)), key=lambda i: len(sources[i])), dict[int, Written]()
        for at in range(0, len(order), self.BATCH):
            rows = order[at : at + self.BATCH]
            written.update(zip(rows, self._batch([sources[i] for i in rows]), strict=True))
        return [written[i] for i in range(len(sources))]

    def _batch(self, sources: Sequence[list[int]]) -> Iterator[Written]:
        x, best = padded(sources, PAD, self.device), []

        def note(_: torch.Tensor, logits: torch.Tensor) -> torch.Tensor:
            """Every step's logits, which `generate` could keep, would take gigabytes."""
            best.append(logits.log_softmax(-1).amax(-1))
            return logits

        out = self.model.generate(x, attention_mask=x != PAD, max_new_tokens=LONGEST, logits_processor=[note])
        for ids, log_p in zip(out[:, 1:].tolist(), torch.stack(best, 1).tolist(), strict=True):
            length = ids.index(END) if END in ids else len(ids)
            yield ids[:length], sum(log_p[: length + 1]) / max(length, 1)


class Teacher:
    def __init__(self, folder: Path, spelling: Spelling, device: str) -> None:
        self.spelling, self.pieces = spelling, SentencePieceProcessor(str(folder / PIECES))
        self.engine = OnProcessor(folder, self.pieces) if device == "cpu" else OnPyTorch(folder, device)

    def translate(self, lines: Sequence[str]) -> list[tuple[str, str, str]]:
        """English, French and the French's mean log p, for each line that it finished and could spell."""
        return [
            (line, french, f"{score:.3f}")
            for line, (ids, score) in zip(lines, self.engine(read_ids(self.pieces, lines)), strict=True)
            if len(ids) < LONGEST and (french := self.spelling(self.pieces.decode(ids)))
        ]
