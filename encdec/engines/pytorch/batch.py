"""Sequences of token ids, laid out for a recurrent network."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from encdec.model.seam import START


class Batch(NamedTuple):
    """Sequences laid out step by step, longest first, so that no step computes padding."""

    tokens: Tensor  # (N,) every first token, then every second token, …
    previous: Tensor  # (N,) the token before each, or START
    rows: Tensor  # (N,) the sequence that each token belongs to
    sizes: list[int]  # how many sequences are still running at each step
    last: Tensor  # (B,) where each sequence's last token is

    @classmethod
    def of(cls, sequences: Sequence[Sequence[int]], device: torch.device | str = "cpu") -> "Batch":
        lengths = np.array([len(sequence) for sequence in sequences])
        order = np.argsort(-lengths, kind="stable")
        running = np.arange(lengths.max())[:, None] < lengths[order]
        step, rank = running.nonzero()
        rows = order[rank]
        flat = np.concatenate(sequences).astype(np.int64)
        place = (lengths.cumsum() - lengths)[rows] + step
        previous = np.where(step == 0, START, flat[place - 1])
        ends = np.flatnonzero(step == lengths[rows] - 1)
        last = ends[np.argsort(rows[ends])]
        a, b, c, d = (torch.from_numpy(x).to(device) for x in (flat[place], previous, rows, last))
        return cls(a, b, c, running.sum(axis=1).tolist(), d)

    def each(self, project: Callable[[Tensor], Sequence[Tensor]], tokens: Tensor) -> Sequence[Tensor]:
        """`project(tokens)`, computed once per distinct token."""
        distinct, where = tokens.unique(return_inverse=True)
        return [x.index_select(0, where) for x in project(distinct)]

    def places(self) -> Tensor:
        """Where each sequence's tokens are, (B, longest), with −1 past its end."""
        step = torch.arange(len(self.sizes)).repeat_interleave(torch.tensor(self.sizes)).to(self.rows.device)
        places = self.rows.new_full((len(self.last), len(self.sizes)), -1)
        return places.index_put((self.rows, step), torch.arange(len(step), device=step.device))
