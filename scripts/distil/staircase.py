"""Steps for a GPU. Each batch is drawn there and laid on one fixed staircase, so that a step is one CUDA graph."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from encdec.base.errors import InputError
from encdec.engines.pytorch.batch import Batch
from encdec.engines.pytorch.modules import EncoderDecoder
from encdec.model.seam import START
from encdec.training import schedule
from encdec.training.data.mix import Mix
from encdec.training.process_group import ProcessGroup
from encdec.training.state import State

SPARE = 2.5  # standard deviations of room on each stair


class Laid(Batch):
    """A batch whose shape does not depend on its sentences. Past a sentence's end, its row holds filler."""

    real: Tensor  # (N,) False for filler
    fits: Tensor  # (B,) False for the rare sentence that outgrows its row
    ranks: Tensor  # (N,) each token's row, counted longest first
    offsets: Tensor  # (T,) where each step begins
    own_rank: Tensor  # (B,) each sentence's row

    def each(self, project: Callable[[Tensor], Sequence[Tensor]], tokens: Tensor) -> Sequence[Tensor]:
        return project(tokens)

    def places(self) -> Tensor:
        places = self.offsets + self.own_rank[:, None]
        return torch.where(places <= self.last[:, None], places, -1)


class Side:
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

    def lay(self, chosen: Tensor) -> Laid:
        lengths, order = self.lengths[chosen].sort(descending=True)
        back, real = order.argsort(), self.step < lengths[self.rank]
        place = self.starts[chosen[order]][self.rank] + self.step * real
        previous = self.ids[place - 1].long().masked_fill(self.step == 0, START)
        last = self.offsets[lengths.minimum(self.room) - 1][back] + back
        laid = Laid(self.ids[place].long(), previous, order[self.rank], self.sizes, last)
        laid.real, laid.fits, laid.ranks = real, (lengths <= self.room)[back], self.rank
        laid.offsets, laid.own_rank = self.offsets, back
        return laid


def plain_gradient(model: EncoderDecoder, source: Laid, target: Laid, weights: Tensor, mixed: bool) -> Tensor:
    """Leaves the gradient of the weighted loss in the model, and returns that loss."""
    with torch.autocast(model.device.type, torch.bfloat16, enabled=mixed, cache_enabled=False):
        s, _ = model.write(model.encoder.states(source), source, target)
        loss = nn.functional.cross_entropy(model.decoder.G(s), target.tokens, reduction="none")
    (total := (loss * weights).sum()).backward()
    return total.detach()


class Staircase:
    """`batch_pairs` pairs a step, drawn from the shards by their weights. The loss is plain likelihood.

    In a run from scratch, a piece that both vocabularies hold has one embedding, which helps names to be copied.
    """

    def __init__(self, state: State, mix: Mix, processes: ProcessGroup) -> None:
        recipe, saved, device = state.recipe, state.checkpoint, processes.device
        if (
            processes.size > 1
            or recipe.label_smoothing
            or recipe.source_embedding_rate != 1
            or not recipe.batch_pairs
        ):
            raise InputError(
                "A recipe with batch_pairs runs in one process, with label_smoothing = 0 and source_embedding_rate = 1."
            )
        self.state, self.model, self.pairs = state, saved.model, recipe.batch_pairs
        shards = [(part, shard) for part in mix.parts for shard in part.shards]
        self.sample = shards[0][1].examples(range(min(32, len(shards[0][1]))))
        lengths = np.concatenate([np.diff(shard.edges) for _, shard in shards]).reshape(-1, 2)
        starts, kept = lengths.cumsum().reshape(-1, 2) - lengths, lengths.max(1) <= recipe.max_tokens
        weights = np.array([[part.weight, part.final_weight] for part, _ in shards], np.float64)
        chances = weights.T.repeat([len(shard) for _, shard in shards], axis=1)[:, kept]
        chances /= chances.sum(1, keepdims=True)
        ids = torch.from_numpy(np.concatenate([shard.ids for _, shard in shards])).to(device)
        self.source, self.target = (
            Side(ids, starts[kept, i], lengths[kept, i], chances, self.pairs) for i in (0, 1)
        )
        self.totals = torch.from_numpy(chances.cumsum(1)).to(device).contiguous()
        self.total, self.finishing = self.totals[0].clone(), False
        self.usual = self.pairs * float(chances[0] @ lengths[kept, 1])  # target tokens in a batch
        self.result = torch.zeros(2, device=device)

        rows = {} if state.earlier else {piece: i for i, piece in enumerate(saved.target.vocabulary)}
        both = [(i, rows[piece]) for i, piece in enumerate(saved.source.vocabulary) if piece in rows]
        self.shared = torch.tensor(both, dtype=torch.long, device=device).view(-1, 2).T.contiguous()
        self.tables = self.model.encoder.embedding.weight, self.model.decoder.embedding.weight
        self.tables[0].data[self.shared[0]] = self.tables[1].data[self.shared[1]]

        self.gradient, on_gpu = plain_gradient, device.startswith("cuda")
        if on_gpu and self.model.config.architecture == "cho":
            from .fused import fused_gradient

            self.gradient = fused_gradient
        self.backward = _as_graph(self._backward) if on_gpu else self._backward

    def take(self) -> tuple[float, int]:
        state = self.state
        if schedule.finishing(state.recipe, state.budget.used(state.position)) != self.finishing:
            self.finishing = not self.finishing
            self.total.copy_(self.totals[int(self.finishing)])
        self.backward()
        state.optimiser.step()
        loss, tokens = self.result.tolist()
        return loss * self.usual / tokens, round(tokens)

    def _backward(self) -> None:
        model, recipe, total = self.model.train(), self.state.recipe, self.total
        drawn = torch.rand(self.pairs, device=total.device, dtype=total.dtype)
        chosen = torch.searchsorted(total, drawn).clamp(max=len(total) - 1)
        source, target = self.source.lay(chosen), self.target.lay(chosen)
        counted = target.real & (source.fits & target.fits)[target.rows]
        model.zero_grad()
        loss = self.gradient(model, source, target, counted / self.usual, recipe.mixed_precision)
        read, written = (table.grad for table in self.tables)
        both = read[self.shared[0]] + written[self.shared[1]]
        read.index_copy_(0, self.shared[0], both)
        written.index_copy_(0, self.shared[1], both)
        if recipe.clip_norm:
            nn.utils.clip_grad_norm_(model.parameters(), recipe.clip_norm)
        for weight in model.parameters():  # one overflow then costs a step, and not the run
            assert weight.grad is not None
            weight.grad.nan_to_num_(0, 0, 0)
        self.result.copy_(torch.stack([loss, counted.sum()]))


def _as_graph(work: Callable[[], None]) -> Callable[[], None]:
    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        for _ in range(3):  # so that kernels are compiled and chosen before the capture
            work()
    with torch.cuda.graph(graph, stream=stream):
        work()
    return graph.replay
