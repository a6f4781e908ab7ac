"""What the translator returns: frozen, with NumPy arrays, no tensors and no batch axis."""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, NamedTuple, NoReturn

import numpy as np
from numpy.typing import NDArray

from encdec.base.config import NO_GATES, check_integer
from encdec.base.display import Shown, Summary, clipped
from encdec.base.errors import InputError
from encdec.base.intervention import Interventions

Array = NDArray[np.float32]


def _no_rows() -> Array:
    return np.empty((0, 0), dtype=np.float32)


@dataclass(frozen=True, repr=False)
class Hypothesis(Shown):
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

    def __repr__(self) -> str:  # one line, since they come in lists
        return f"<Hypothesis {clipped(self.text)!r}, probability {self.probability:.3g}>"

    def _summary(self) -> Summary:
        rows = list(zip(self.tokens, map(math.exp, self.token_log_probs), strict=True))
        return Summary(
            f"{clipped(self.text)!r}, probability {self.probability:.3g}", ("Token", "Probability"), rows
        )


@dataclass(frozen=True, repr=False)
class Translation(Shown):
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

    def _summary(self) -> Summary:
        rows = [(h.probability, f"{h.score:.2f}", h.text) for h in self.hypotheses]
        title = repr(clipped(self.source)) if self.source else "from a vector"
        return Summary(title, ("Probability", "Score", "Candidate"), rows, self.warnings)


class Encoded(NamedTuple):
    hidden: Array  # h_S, (N, H)
    context: Array  # c = tanh(V h_S), (N, H)


@dataclass(frozen=True, repr=False)
class Activations(Shown):
    """One side's cell over time. Each array is (steps, H)."""

    tokens: tuple[str, ...]  # read by the encoder at each step, or written by the decoder
    token_ids: tuple[int, ...]
    update: Array
    reset: Array
    candidate: Array
    hidden: Array
    initial: Array  # (H,) the state before the first step
    embedding: Array = field(default_factory=_no_rows)  # (steps, E) what each step was fed

    def memory(self, unit: int | None = None) -> Array:
        """The share of each step's state that was written at each step, (steps, steps + 1). Rows sum to 1.

        Column 0 is what remains of the initial state. It is the mean over units, or one unit's.
        """
        z = self.update
        if unit is not None:
            z = z[:, [check_integer("The unit", unit, 0, z.shape[1] - 1)]]
        return np.array([shares.mean(axis=1) for shares in _shares(z)])

    def unit_memory(self) -> Array:
        """`memory` of every unit, (steps, steps + 1, H): the weights that sum `initial` and the candidates to h_t."""
        return np.array([shares.copy() for shares in _shares(self.update)])

    def _summary(self) -> Summary:
        means = (
            x.tolist() for x in (self.update.mean(axis=1), self.reset.mean(axis=1), self.memory()[-1, 1:])
        )
        header = ("Token", "Mean z", "Mean r", "Share of the last state")
        note = f"update, reset, candidate and hidden are {self.hidden.shape}"
        return Summary(
            f"{len(self.tokens)} steps", header, list(zip(self.tokens, *means, strict=True)), [note]
        )


def _shares(update: Array) -> Iterator[Array]:
    """Unrolls h_t = z_t ⊙ h_{t-1} + (1 − z_t) ⊙ h̃_t, in one array that each step overwrites."""
    shares = np.zeros((len(update) + 1, update.shape[1]), dtype=np.float32)
    shares[0] = 1
    for t, z in enumerate(update, 1):
        shares[:t] *= z
        shares[t] = 1 - z
        yield shares


@dataclass(frozen=True, repr=False)
class UngatedActivations(Shown):
    """As `Activations`, for a cell with no gates. Asking for what it lacks says so."""

    tokens: tuple[str, ...]
    token_ids: tuple[int, ...]
    hidden: Array
    initial: Array
    embedding: Array

    def _refuse(self) -> NoReturn:
        raise InputError(NO_GATES)

    update = reset = candidate = memory = unit_memory = property(_refuse)

    def _summary(self) -> Summary:
        return Summary(f"{len(self.tokens)} steps, and hidden is {self.hidden.shape}")


class Alternative(NamedTuple):
    token: str
    log_prob: float


@dataclass(frozen=True, repr=False)
class Trace(Shown):
    source: str
    target: str
    encoder: Activations
    decoder: Activations
    context: Array  # c, (H,)
    token_log_probs: Array  # one per decoder step
    alternatives: list[list[Alternative]]  # the most probable tokens at each decoder step
    maxout: Array = field(default_factory=_no_rows)  # s_t, (T, M)
    log_probs: Array = field(default_factory=_no_rows)  # over the whole vocabulary, (T, K)
    attention: Array | None = None  # (T, S), for a model that has it

    def _summary(self) -> Summary:
        rows = []
        for token, log_prob, best in zip(
            self.decoder.tokens, self.token_log_probs, self.alternatives, strict=True
        ):
            rival = next(other for other in best if other.token != token)
            rows.append((token, math.exp(log_prob), rival.token, math.exp(rival.log_prob)))
        shapes = f"The encoder's arrays are {self.encoder.hidden.shape}, and the decoder's {self.decoder.hidden.shape}"
        title = f"{clipped(self.source)!r} → {clipped(self.target)!r}"
        return Summary(title, ("Wrote", "Probability", "Best rival", "Its probability"), rows, [shapes])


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


@dataclass(frozen=True, repr=False)
class SearchTree(Shown):
    translation: Translation
    nodes: list[Node]  # step by step, most probable first within a step
    length_penalty: float
    intervention: Interventions

    def _summary(self) -> Summary:
        pruned = sum(node.fate == "pruned" for node in self.nodes)
        found = self.translation._summary()
        return found._replace(title=f"{found.title}, {len(self.nodes):,} paths weighed and {pruned:,} pruned")
