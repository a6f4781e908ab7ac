"""Steps for a GPU. Each batch is drawn there and padded to one fixed staircase, so that a step is one CUDA graph."""

from collections.abc import Callable, Sequence
from importlib.util import find_spec

import numpy as np
import torch
from torch import Tensor, nn

from encdec.base.errors import InputError
from encdec.engines.pytorch.modules import EncoderDecoder
from encdec.training import schedule
from encdec.training.data.mix import Mix, as_shards
from encdec.training.data.shards import Example
from encdec.training.gpu.padded_batch import CorpusSide, PaddedBatch
from encdec.training.process_group import ProcessGroup
from encdec.training.state import State
from encdec.training.tied_embeddings import TiedEmbeddings

Gradient = Callable[[EncoderDecoder, PaddedBatch, PaddedBatch, Tensor, bool], Tensor]


def plain_gradient(
    model: EncoderDecoder, source: PaddedBatch, target: PaddedBatch, weights: Tensor, mixed: bool
) -> Tensor:
    """Leaves the gradient of the weighted loss in the model, and returns that loss."""
    with torch.autocast(model.device.type, torch.bfloat16, enabled=mixed, cache_enabled=False):
        s, _ = model.write(model.encoder.states(source), source, target)
        loss = nn.functional.cross_entropy(model.decoder.G(s), target.tokens, reduction="none")
    total = (loss * weights).sum()
    total.backward()
    return total.detach()


def _fastest_gradient(model: EncoderDecoder) -> Gradient:
    if model.device.type == "cuda" and model.config.architecture == "cho" and find_spec("triton"):
        from encdec.training.gpu.fused import fused_gradient

        return fused_gradient
    return plain_gradient


class Staircase:
    """`staircase_pairs` pairs a step, drawn at random by their parts' weights. The loss is plain likelihood."""

    def __init__(self, state: State, mix: Mix, processes: ProcessGroup) -> None:
        recipe, saved, device = state.recipe, state.checkpoint, processes.device
        assert recipe.staircase_pairs
        self.state, self.model, self.pairs = state, saved.model, recipe.staircase_pairs
        parts = as_shards(mix, recipe, saved.source, saved.target)
        shards = [(part, shard) for part in parts for shard in part.shards if len(shard)]
        self.sample: Sequence[Example] = shards[0][1].examples(range(min(32, len(shards[0][1]))))
        lengths = np.concatenate([np.diff(shard.edges) for _, shard in shards]).reshape(-1, 2)
        starts, kept = lengths.cumsum().reshape(-1, 2) - lengths, lengths.max(1) <= recipe.max_tokens
        weights = np.array([[part.weight, part.finishing_weight] for part, _ in shards], np.float64)
        # Each pair's chance of being drawn: one row for before the finish, and one for during it.
        chances = weights.T.repeat([len(shard) for _, shard in shards], axis=1)[:, kept]
        if not chances.any(axis=1).all():
            raise InputError(
                f"No pair of up to {recipe.max_tokens} tokens has a weight and a final_weight above 0."
            )
        chances /= chances.sum(1, keepdims=True)
        ids = torch.from_numpy(np.concatenate([shard.ids for _, shard in shards])).to(device)
        self.source, self.target = (
            CorpusSide(ids, starts[kept, i], lengths[kept, i], chances, self.pairs) for i in (0, 1)
        )
        self.totals = torch.from_numpy(chances.cumsum(1)).to(device).contiguous()
        self.total, self.finishing = self.totals[0].clone(), False
        self.usual = self.pairs * float(chances[0] @ lengths[kept, 1])  # target tokens in a batch
        self.result = torch.zeros(2, device=device)
        self.tied = TiedEmbeddings(state)
        self.gradient = _fastest_gradient(self.model)
        self.backward = _as_graph(self._backward) if device.startswith("cuda") else self._backward

    def take(self) -> tuple[float, int]:
        """Update the weights on the next batch. Returns its loss per token, and its target tokens."""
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
        source, target = self.source.batch(chosen), self.target.batch(chosen)
        counted = target.real & (source.fits & target.fits)[target.rows]
        model.zero_grad()
        loss = self.gradient(model, source, target, counted / self.usual, recipe.mixed_precision)
        self.tied.add_gradients()
        if recipe.clip_norm:
            nn.utils.clip_grad_norm_(model.parameters(), recipe.clip_norm)
        for weight in model.parameters():  # one overflow then costs a step, and not the run
            assert weight.grad is not None
            weight.grad.nan_to_num_(0, 0, 0)
        self.result.copy_(torch.stack([loss, counted.sum()]))


def _as_graph(work: Callable[[], None]) -> Callable[[], None]:
    """Captured on the current card, which `process_group.join` has made the run's."""
    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        for _ in range(3):  # so that kernels are compiled and chosen before the capture
            work()
    with torch.cuda.graph(graph, stream=stream):
        work()
    return graph.replay
