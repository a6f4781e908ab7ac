"""All that the search, the translator and the questions know of a network. NumPy arrays cross it, and no others."""

from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from typing import Any, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from encdec.base.config import ModelConfig, Side

START = -1  # stands for y_0, the token before the first

Integers = NDArray[np.int64]
Arrays = dict[str, NDArray[Any]]  # by name, with the rows first

# Called before each step of a network. A host sets it to pause a long job, or to end one by raising.
before_step: ContextVar[Callable[[], object]] = ContextVar("before_step", default=lambda: None)


class Patch(NamedTuple):
    """Values that take the place of some that the network computes. Each array has one row, or one for each source."""

    side: Side
    name: str  # "update", "reset", "hidden" or "context"
    step: int | None  # None is every step, and START the decoder's state before its first
    mask: NDArray[np.bool_]  # (rows, H)
    values: NDArray[np.float32]  # (rows, H)


class State(Protocol):
    """A decoder partway through some outputs, one to a row."""

    def advance(self, previous: Integers, best: int = 0) -> Arrays:
        """Feed each row its tokens, (steps, rows). A search has one step, and a known output many.

        Gives "log_probs" of each next token, (steps × rows, K). With `best`, it gives only so many of each row, as
        "best_log_probs" and "best_tokens". If recording, it also gives all else that was computed.
        """

    def select(self, rows: Integers) -> None:
        """Go on with these rows, in this order. A row may be chosen several times."""

    def branch(self, rows: Integers) -> "State":
        """A state of these rows, which can go on while this one stays as it is."""

    def extend(self, other: Self) -> None:
        """Add the rows of a branch that has taken as many steps."""


class Network(Protocol):
    config: ModelConfig
    weight_count: int

    def read(self, sources: Sequence[Sequence[int]], patches: Sequence[Patch] = ()) -> Arrays:
        """Each source's "last" state and "context", (B, H)."""

    def begin(
        self, sources: Sequence[Sequence[int]], patches: Sequence[Patch] = (), record: bool = False
    ) -> tuple[State, Arrays]:
        """A state with a row for each source. `record` keeps every array, here and in the state."""

    def begin_from(self, c: NDArray[np.float32], patches: Sequence[Patch] = ()) -> State:
        """As `begin`, from any context vectors."""

    def weights(self) -> Arrays:
        """Under the paper's names, and not to be written to."""

    def weight(self, name: str, rows: int | Sequence[int] | slice = slice(None)) -> NDArray[np.float32]:
        """One of those, or only some of its rows."""

    def rebuilt(self, weights: Arrays) -> "Network":
        """One with these weights, under the paper's names. None is shared, and the embeddings take no scale."""

    def to_torch(self) -> Any:
        """A copy as an ordinary `torch.nn.Module`, for a user to keep. Nothing above the seam looks into it."""

    def untrained(self) -> "Network":
        """One of the same size as training would start it."""

    def gradient(self, source: Sequence[int], directions: NDArray[Any]) -> NDArray[np.float32]:
        """For each direction d, the gradient of d · h_S by each token's embedding: (S, directions, E)."""

    def descend(self, source: Sequence[int], target: Sequence[int], rate: float) -> Iterator["Network"]:
        """A copy like `rebuilt`'s, after each step down the gradient of the pair's loss. Each outdates the last."""
