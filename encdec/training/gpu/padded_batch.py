"""Batches of one fixed shape, which a CUDA graph needs.

The shape is a staircase: each step has as many rows as there are likely to be sentences that long.
"""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from encdec.engines.pytorch.batch import Batch
from encdec.model.seam import START

SPARE = 2.5  # standard deviations of room on each stair


class PaddedBatch(Batch):
    """A batch whose shape does not depend on its sentences. Past a sentence's end, its row holds padding."""

    real: Tensor  # (N,) False for padding
    fits: Tensor  # (B,) False for the rare sentence that outgrows its row
    ranks: Tensor  # (N,) each token's row, counted longest first
    offsets: Tensor  # (T,) where each step begins
    own_rank: Tensor  # (B,) each sentence's row

    def each(self, project: Callable[[Tensor], Sequence[Tensor]], tokens: Tensor) -> Sequence[Tensor]:
        """`project(tokens)`. Finding the distinct tokens first would give a shape that varies."""
        return project(tokens)

    def places(self) -> Tensor:
        """Where each sentence's tokens are, (B, T), with −1 past its end."""
        places = self.offsets + self.own_rank[:, None]
        return torch.where(places <= self.last[:, None], places, -1)


class CorpusSide:
    """One language of the corpus, with stairs wide enough for nearly every batch of `pairs` drawn by any `chances`."""

    def __init__(
        self,
        ids: Tensor,
        starts: NDArray[np.int64],
        lengths: NDArray[np.int64],
        chances: np.ndarray,
        pairs: int,
    ) -> None:
        longer = np.max([1 - np.bincount(lengths, p).cumsum()[:-1] for p in chances], axis=0).clip(0, 1)
        room = np.ceil((pairs * longer + SPARE * np.sqrt(pairs * longer * (1 - longer)) + 1) / 8) * 8
        self.sizes = np.minimum.accumulate(room.clip(max=pairs)).astype(int).tolist()
        step, rank = (np.arange(pairs) < np.c_[self.sizes]).nonzero()
        self.ids = ids
        self.starts, self.lengths, self.step, self.rank, self.offsets, self.room = (
            torch.from_numpy(x).to(ids.device)
            for x in (starts, lengths, step, rank, np.flatnonzero(rank == 0), np.bincount(rank))
        )

    def batch(self, chosen: Tensor) -> PaddedBatch:
        """The sentences with these numbers, on the stairs."""
        lengths, order = self.lengths[chosen].sort(descending=True)
        back = order.argsort()
        real = self.step < lengths[self.rank]
        place = self.starts[chosen[order]][self.rank] + self.step.masked_fill(~real, 0)
        previous = self.ids[place - 1].long().masked_fill(self.step == 0, START)
        last = self.offsets[lengths.minimum(self.room) - 1][back] + back
        batch = PaddedBatch(self.ids[place].long(), previous, order[self.rank], self.sizes, last)
        batch.real, batch.fits, batch.ranks = real, (lengths <= self.room)[back], self.rank
        batch.offsets, batch.own_rank = self.offsets, back
        return batch
