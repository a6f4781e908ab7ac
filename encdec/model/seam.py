"""All that the search, the translator and the questions know of a network. NumPy arrays cross it, and no others."""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from encdec.base.config import Intervention, ModelConfig

START = -1  # stands for y_0, the token before the first

Integers = NDArray[np.int64]
Arrays = dict[str, NDArray[Any]]  # by name, with the rows first

# Called before each step of a network. A host sets it to pause a long job, or to end one by raising.
before_step: ContextVar[Callable[[], object]] = ContextVar("before_step", default=lambda: None)


class State(Protocol):
    """A decoder partway through some outputs, one to a row."""

    def advance(self, previous: Integers, best: int = 0) -> Arrays:
        """Feed each row its tokens, (steps, rows). A search has one step, and a known output many.

        Gives "log_probs" of each next token, (steps × rows, K). With `best`, it gives only so many of each row, as
        "best_log_probs" and "best_tokens". If recording, it also gives all else that was computed.
        """

    def select(self, rows: Integers) -> None:
        """Go on with these rows, in this order. A row may be chosen several times."""


class Network(Protocol):
    config: ModelConfig
    weight_count: int

    def read(self, sources: Sequence[Sequence[int]]) -> Arrays:
        """Each source's "last" state and "context", (B, H)."""

    def begin(
        self, sources: Sequence[Sequence[int]], intervention: Intervention | None = None, record: bool = False
    ) -> tuple[State, Arrays]:
        """A state with a row for each source. `record` keeps every array, here and in the state."""

    def begin_from(self, c: NDArray[np.float32]) -> State:
        """As `begin`, from any context vectors."""

    def weights(self) -> Arrays:
        """Under the paper's names, and not to be written to."""

    def weight(self, name: str, rows: int | Sequence[int] | slice = slice(None)) -> NDArray[np.float32]:
        """One of those, or only some of its rows."""

    def untrained(self) -> "Network":
        """One of the same size as training would start it."""

    def gradient(self, source: Sequence[int], directions: NDArray[Any]) -> NDArray[np.float32]:
        """For each direction d, the gradient of d · h_S by each token's embedding: (S, directions, E)."""
