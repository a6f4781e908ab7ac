"""Training steps that teach new pairs while the model is held to what it used to say of others."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from encdec.corpus import Pair
from encdec.engines.pytorch.batch import Batch
from encdec.engines.pytorch.modules import EncoderDecoder
from encdec.training.data.mix import Mix, encode
from encdec.training.data.shards import Example
from encdec.training.process_group import ProcessGroup
from encdec.training.state import State
from encdec.training.steps import batches

WEIGHT = 2.0  # of an anchored token in the loss, against a new one


class Anchored:
    """On an anchored pair, the loss is the divergence from the anchor's prediction of each token.

    That is zero until something is forgotten, and unlike training on the anchor's best translations it does not
    make the model surer of them. `anchored` gives, for each such pair of the mix, its source in standard
    spelling, which is what the anchor reads.
    """

    def __init__(
        self,
        state: State,
        mix: Mix,
        processes: ProcessGroup,
        anchor: EncoderDecoder,
        anchored: dict[Pair, str],
    ) -> None:
        saved = state.checkpoint
        self.state, self.model, self.anchor = state, saved.model, anchor.to(processes.device).eval()
        self.batches = batches(state, mix)
        typed = encode(list(anchored), saved.source, saved.target)
        standard = saved.source.encode_all(anchored.values())
        self.standard = dict(zip(map(_key, typed), standard, strict=True))
        self.sample: Sequence[Example] = []

    def take(self) -> tuple[float, int]:
        """Update the weights on the next batch. The loss that it reports is that of the new pairs."""
        recipe = self.state.recipe
        self.sample = next(self.batches)
        loss = self.backward(self.sample)
        if recipe.clip_norm:
            nn.utils.clip_grad_norm_(self.model.parameters(), recipe.clip_norm, foreach=True)
        self.state.optimiser.step()
        self.state.optimiser.zero_grad()
        return loss, sum(len(target) for _, target in self.sample)

    def backward(self, batch: Sequence[Example]) -> float:
        """Leave the batch's gradient in the model."""
        standard = [self.standard.get(_key(example)) for example in batch]
        held = [(source, pair[1]) for source, pair in zip(standard, batch, strict=True) if source is not None]
        logits, target = self._logits(self.model.train(), batch)
        with torch.no_grad():
            is_held = torch.tensor([source is not None for source in standard], device=logits.device)
            held_rows = is_held[target.rows].nonzero()[:, 0]
            new_rows = (~is_held[target.rows]).nonzero()[:, 0]
            # For both losses, the gradient by the logits is the prediction less what is wanted.
            gradient = logits.softmax(dim=-1, dtype=torch.float32)
            right = gradient[new_rows, target.tokens[new_rows]]
            gradient[new_rows, target.tokens[new_rows]] -= 1
            if held:
                # A batch keeps its pairs' order within each step, so the anchor's rows are those of `held_rows`.
                wanted = self._logits(self.anchor, held)[0].softmax(dim=-1, dtype=torch.float32)
                gradient.index_add_(0, held_rows, wanted, alpha=-1)
            weights = torch.where(is_held[target.rows], WEIGHT, 1.0) / len(gradient)
            gradient *= weights[:, None]
        logits.backward(gradient.to(logits.dtype))
        return -right.clamp(min=1e-30).log().sum().item() / max(len(right), 1)

    def _logits(self, model: EncoderDecoder, examples: Sequence[Example]) -> tuple[Tensor, Batch]:
        source, target = (Batch.of(side, model.device) for side in zip(*examples, strict=True))
        with torch.autocast(model.device.type, torch.bfloat16, enabled=self.state.recipe.mixed_precision):
            s, _ = model.write(model.encoder.states(source), source, target)
            return model.decoder.G(s), target


def _key(example: Example) -> tuple[tuple[int, ...], tuple[int, ...]]:
    return tuple(example[0]), tuple(example[1])
