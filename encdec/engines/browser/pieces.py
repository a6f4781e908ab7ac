"""SentencePiece's byte-pair encoding, for the vocabularies that `Tokenizer.train` and `fixed_vocabulary` make."""

import struct
from collections.abc import Iterator, Sequence
from itertools import pairwise

from encdec.base.config import END, UNKNOWN
from encdec.model.tokenizer import UNKNOWN_TEXT, WORD_START

_NORMAL = 1  # the type of a piece that text can be cut into


class BytePairs:
    def __init__(self, model: bytes) -> None:
        fields = list(_fields(model))
        entries = [dict(_fields(value)) for number, value in fields if number == 1]
        self.vocabulary = [entry[1].decode() for entry in entries]
        self._ids = {
            self.vocabulary[i]: i for i, entry in enumerate(entries) if entry.get(3, [_NORMAL])[0] == _NORMAL
        }
        special = {UNKNOWN: UNKNOWN_TEXT, END: ""}
        self._spelt = [
            special.get(i, piece).replace(WORD_START, " ") for i, piece in enumerate(self.vocabulary)
        ]
        self._scores = [struct.unpack("<f", entry.get(2, bytes(4)))[0] for entry in entries]
        normaliser = dict(_fields(dict(fields).get(3, b"")))
        self._space_first = normaliser.get(3) != b"\0"  # its add_dummy_prefix, which is on unless it says so

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        return [[*(i for word in self._words(text) for i in self._word(word)), END] for text in texts]

    def decode(self, sequences: Sequence[Sequence[int]]) -> list[str]:
        return ["".join(map(self._spelt.__getitem__, ids)) for ids in sequences]

    def _words(self, text: str) -> list[str]:
        words = [WORD_START + word for word in text.split()]
        if words and not self._space_first:
            words[0] = words[0].removeprefix(WORD_START)
        return words

    def _word(self, word: str) -> list[int]:
        parts, ids = list(word), self._ids
        while merges := [
            (self._scores[ids[a + b]], -i) for i, (a, b) in enumerate(pairwise(parts)) if a + b in ids
        ]:
            i = -max(merges)[1]
            parts[i : i + 2] = [parts[i] + parts[i + 1]]
        found = [ids.get(part, UNKNOWN) for part in parts]
        return [b for a, b in pairwise([END, *found]) if not a == b == UNKNOWN]  # a run of them is one


def _fields(message: bytes) -> Iterator[tuple[int, bytes]]:
    """A protocol buffer's fields, by number."""
    place = 0
    while place < len(message):
        key, start = _varint(message, place)
        if key & 7 == 2:
            size, start = _varint(message, start)
            place = start + size
        else:
            place = _varint(message, start)[1] if key & 7 == 0 else start + (4 if key & 7 == 5 else 8)
        yield key >> 3, message[start:place]


def _varint(message: bytes, start: int) -> tuple[int, int]:
    end = next(i for i in range(start, len(message)) if message[i] < 128) + 1
    return sum((byte & 127) << 7 * i for i, byte in enumerate(message[start:end])), end
