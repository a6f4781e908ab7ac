"""Text to SentencePiece ids and back."""

import io
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Protocol

from encdec.base.config import DIGITS, END, UNKNOWN, ModelConfig
from encdec.base.errors import InputError
from encdec.base.text import character_classes, fold_capitals, normalise

WORD_START = "▁"
END_PIECE = "</s>"
UNKNOWN_PIECE = "<unk>"
UNKNOWN_TEXT = "\ufffd"

# SentencePiece would read a typed ▁ as a space and ▅ as its own unknown, and cannot hold NUL or half a surrogate pair.
_UNREADABLE = re.compile(f"[{WORD_START}▅\0\ud800-\udfff]")
# Pieces never cross punctuation, but may hold apostrophes and hyphens: "l'", "don't", "-vous".
# This is matched against the text's `character_classes`.
_PIECE_EDGE = re.compile(r"(?<=[^a0mu '-])(?=[^ ])|(?<=[^ ])(?=[^a0mu '-])")
_EDGE_MARK = "\ue000"


class Pieces(Protocol):
    """What cuts text by a stored vocabulary: SentencePiece, or a browser's own."""

    vocabulary: list[str]

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        """Ids that end in end-of-sequence."""

    def decode(self, sequences: Sequence[Sequence[int]]) -> list[str]: ...


class SentencePiece:
    def __init__(self, model: bytes) -> None:
        import sentencepiece

        self._processor = sentencepiece.SentencePieceProcessor(model_proto=model)
        self.vocabulary: list[str] = self._processor.id_to_piece(list(range(len(self._processor))))

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        if len(texts) == 1:  # a list starts threads
            return [self._processor.encode(texts[0], add_eos=True)]
        return self._processor.encode(list(texts), add_eos=True)

    def decode(self, sequences: Sequence[Sequence[int]]) -> list[str]:
        return [self._processor.decode(list(ids)) for ids in sequences]


class Tokenizer:
    def __init__(
        self,
        model: bytes,
        fold_capitals: bool = False,
        language: str = "",
        pieces: Callable[[bytes], Pieces] = SentencePiece,
    ) -> None:
        self.model, self.fold_capitals, self.language = model, fold_capitals, language
        self._pieces = pieces(model)
        self.vocabulary = self._pieces.vocabulary
        self._characters = {piece for piece in self.vocabulary if len(piece) == 1} - {WORD_START} | {" "}

    @classmethod
    def train(
        cls, texts: Iterable[str], size: int, fold_capitals: bool = False, language: str = ""
    ) -> "Tokenizer":
        """Learn BPE pieces: fewer than `size` if the text has no more, and more if its characters need it."""
        import sentencepiece

        lines = [
            _UNREADABLE.sub(" ", _prepare(text, fold_capitals, language)).replace(UNKNOWN_TEXT, " ")
            for text in texts
        ]
        characters = set("".join(lines))
        if not characters - {" ", _EDGE_MARK}:
            raise InputError(
                "One side of the corpus has only characters that the tokenizer reserves, such as ▅."
            )
        model = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=map(_with_edges, lines),
            model_writer=model,
            model_type="bpe",
            vocab_size=max(size, len(characters) + 16),
            hard_vocab_limit=False,
            character_coverage=1.0,
            normalization_rule_name="identity",
            split_by_unicode_script=False,
            split_by_number=False,
            split_digits=language != DIGITS,
            pretokenization_delimiter=_EDGE_MARK,
            max_sentence_length=16_000,
            unk_id=UNKNOWN,
            eos_id=END,
            bos_id=-1,
            unk_surface=UNKNOWN_TEXT,
            minloglevel=2,
        )
        return cls(model.getvalue(), fold_capitals, language)

    def __len__(self) -> int:
        return len(self.vocabulary)

    @property
    def by_characters(self) -> bool:
        """Whether every token is one character."""
        return all(len(piece) == 1 for piece in self.vocabulary[END + 1 :])

    def prepare(self, text: str) -> str:
        """The text as the network reads it."""
        return _prepare(text, self.fold_capitals, self.language)

    def encode(self, text: str) -> list[int]:
        """Token ids, ending in end-of-sequence."""
        return self.encode_all([text])[0]

    def encode_all(self, texts: Iterable[str]) -> list[list[int]]:
        return self._pieces.encode([self._readable(text) for text in texts])

    def decode(self, ids: Sequence[int]) -> str:
        return self.decode_all([ids])[0]

    def decode_all(self, sequences: Iterable[Sequence[int]]) -> list[str]:
        return [normalise(text) for text in self._pieces.decode(list(sequences))]

    def pieces(self, ids: Iterable[int]) -> tuple[str, ...]:
        return tuple(self.vocabulary[i] for i in ids)

    def unknown_characters(self, text: str) -> list[str]:
        """The characters that become the unknown token, each once, in reading order."""
        return [
            character for character in dict.fromkeys(self.prepare(text)) if character not in self._characters
        ]

    def _readable(self, text: str) -> str:
        return _UNREADABLE.sub(UNKNOWN_TEXT, self.prepare(text))


def tokenizers(
    config: ModelConfig, source: bytes, target: bytes, pieces: Callable[[bytes], Pieces] = SentencePiece
) -> tuple[Tokenizer, Tokenizer]:
    reads, writes = config.languages
    return Tokenizer(source, config.fold_capitals, reads, pieces), Tokenizer(target, False, writes, pieces)


def is_readable(character: str) -> bool:
    """Whether a vocabulary can hold it."""
    return character != UNKNOWN_TEXT and not _UNREADABLE.match(character)


def _prepare(text: str, fold: bool, language: str) -> str:
    text = normalise(text)
    if language == DIGITS:
        return " ".join(text.replace(" ", ""))
    return fold_capitals(text, language) if fold else text


def _with_edges(line: str) -> str:
    edges = [0, *(edge.start() for edge in _PIECE_EDGE.finditer(character_classes(line))), len(line)]
    return _EDGE_MARK.join(line[start:end] for start, end in pairwise(edges))
