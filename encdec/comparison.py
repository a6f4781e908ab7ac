"""The 2014 network beside what came before and after it: the bundled trio, and what tells them apart."""

from dataclasses import dataclass

import numpy as np

from encdec import digits
from encdec.base.config import ModelConfig, check_integer
from encdec.base.results import Array
from encdec.base.text import check_phrase, strip_final_punctuation
from encdec.challenge_set import LANGUAGES
from encdec.model.tokenizer import WORD_START
from encdec.translator import Translator

# One size, one vocabulary and the same batches, in the order in which the designs appeared.
TRIO = {"ungated": "en-fr-ungated", "cho": "en-fr-small", "attention": "en-fr-attention"}
LABELS = {"ungated": "No gates", "cho": "Gates", "attention": "Gates and attention"}
TEST_SET = "Wide test"  # the name under which every bundled model keeps its scores on the same sentences
CLAUSES = [
    "because it is cold",
    "but my sister wants a car",
    "and her husband is reading a letter",
    "while the dog sleeps in the kitchen",
]
PROBES = 48


@dataclass(frozen=True)
class Reach:
    words: tuple[str, ...]
    norms: Array  # one per word


def trio_for(config: ModelConfig) -> dict[str, str]:
    """The bundled models to compare a model with, by architecture. Empty if none do what it does."""
    return digits.TRIO if config.copies_digits else TRIO if tuple(config.languages) == LANGUAGES else {}


def lengthen(source: str, clauses: int) -> str:
    """An English sentence with the first few of `CLAUSES` after it. A question stays a question."""
    added, source = CLAUSES[: check_integer("clauses", clauses, 0, len(CLAUSES))], check_phrase(source)
    start = strip_final_punctuation(source)
    return f"{start} {', '.join(added)}{'?' if '?' in source[len(start) :] else '.'}" if added else source


def reach(translator: Translator, source: str) -> Reach:
    """How strongly each word still acts on the encoder's last state: the Frobenius norm of ∂h_S / ∂e(word).

    The whole Jacobian would take H backward passes. Its norm is estimated from `PROBES` fixed random directions.
    """
    ids = translator.read(source).ids
    directions = np.random.default_rng(0).choice([-1.0, 1.0], (PROBES, translator.config.hidden_size))
    gradient = translator.network.gradient(ids, directions).astype(np.float64)
    squares = np.square(gradient).sum(axis=2).mean(axis=1)[:-1]  # without end-of-sequence
    pieces = translator.source_tokenizer.pieces(ids[:-1])
    starts = [i for i, piece in enumerate(pieces) if i == 0 or piece.startswith(WORD_START)]
    words = translator.source_tokenizer.decode_all(part.tolist() for part in np.split(ids[:-1], starts[1:]))
    return Reach(tuple(words), np.sqrt(np.add.reduceat(squares, starts)).astype(np.float32))
