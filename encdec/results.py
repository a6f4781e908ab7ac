"""What the translator returns: frozen, with NumPy arrays, no tensors and no batch axis."""

import math
from dataclasses import asdict, dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from encdec.config import Intervention

Array = NDArray[np.float32]


@dataclass(frozen=True)
class Hypothesis:
    text: str
    tokens: tuple[str, ...]  # SentencePiece pieces; end-of-sequence is here, never in `text`
    token_ids: tuple[int, ...]
    token_log_probs: tuple[float, ...]
    log_prob: float  # the model's: sum(token_log_probs)
    score: float  # the ranking value: log_prob / len(tokens) ** length_penalty
    finished: bool  # False when the length limit cut it off

    @property
    def probability(self) -> float:
        return math.exp(self.log_prob)


@dataclass(frozen=True)
class Translation:
    source: str  # as the network read it, after normalisation
    source_tokens: tuple[str, ...]
    hypotheses: list[Hypothesis]  # best first, no two with the same text
    warnings: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return self.hypotheses[0].text

    @property
    def shares(self) -> list[float]:
        """Each candidate's probability as a share of this list's total."""
        log_probs = np.array([hypothesis.log_prob for hypothesis in self.hypotheses])
        return np.exp(log_probs - np.logaddexp.reduce(log_probs)).tolist()

    def to_dict(self) -> dict[str, Any]:
        return {"text": self.text} | asdict(self)


@dataclass(frozen=True)
class Activations:
    """One side's cell over time. Each array is (steps, H)."""

    tokens: tuple[str, ...]  # read by the encoder at each step, or written by the decoder
    token_ids: tuple[int, ...]
    update: Array
    reset: Array
    candidate: Array
    hidden: Array
    initial: Array  # (H,) the state before the first step


class Alternative(NamedTuple):
    token: str
    log_prob: float


@dataclass(frozen=True)
class Trace:
    source: str
    target: str
    encoder: Activations
    decoder: Activations
    context: Array  # c, (H,)
    token_log_probs: Array  # one per decoder step
    alternatives: list[list[Alternative]]  # the most probable tokens at each decoder step


# open: extended at the next step; candidate: in the results; duplicate: finished with the text of a
# better candidate; pruned: lost its slot to more probable paths.
Fate = Literal["open", "candidate", "duplicate", "pruned"]


@dataclass(frozen=True)
class Node:
    """A path that the search weighed. Its parent is the node of `token_ids[:-1]`."""

    token_ids: tuple[int, ...]
    token: str  # the last one
    text: str
    token_log_prob: float
    log_prob: float  # of the whole path
    fate: Fate
    rank: int | None  # for a candidate, its place in the results, from 0; for a duplicate, that of its twin

    @property
    def step(self) -> int:
        return len(self.token_ids)


@dataclass(frozen=True)
class SearchTree:
    translation: Translation
    nodes: list[Node]  # step by step, most probable first within a step
    length_penalty: float
    intervention: Intervention | None
