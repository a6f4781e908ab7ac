"""All that searching, sampling, scoring and tracing know of a network: begin, advance and select."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from encdec.config import Intervention

START = -1  # stands for y_0, the token before the first

Integers = NDArray[np.int64]
Arrays = dict[str, Tensor]  # by name, with the rows first


class State(Protocol):
    """A decoder partway through some outputs, one to a row."""

    def advance(self, previous: Integers) -> Arrays:
        """Feed each row its tokens, (steps, rows). A search has one step, and a known output many.

        Gives "log_probs" of each next token, (steps × rows, K), and if recording all else that was computed.
        """

    def select(self, rows: Integers) -> None:
        """Go on with these rows, in this order. A row may be chosen several times."""


class Network(Protocol):
    def begin(
        self, sources: Sequence[Sequence[int]], intervention: Intervention | None = None, record: bool = False
    ) -> tuple[State, Arrays]:
        """A state with a row for each source, and what was read. `record` keeps every array, here and in the state."""
