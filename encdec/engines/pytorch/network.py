"""A PyTorch module behind the seam."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import torch

from encdec.base.config import ModelConfig
from encdec.engines.pytorch.batch import Batch
from encdec.engines.pytorch.layers import for_decoding
from encdec.engines.pytorch.modules import EncoderDecoder, assemble, build
from encdec.engines.pytorch.plain import PlainEncoderDecoder
from encdec.model import cho
from encdec.model.runner import Runner
from encdec.model.seam import before_step


def untrained(config: ModelConfig) -> EncoderDecoder:
    return build(config).initialise(seed=0)


class TorchNetwork(Runner):
    def __init__(self, module: EncoderDecoder, packed: bool = True) -> None:
        """Packing is done at the first use, and takes memory. Later changes to the module's weights are not seen."""
        super().__init__(module.config)
        self._module, self._packed = module.eval(), packed
        self.weight_count = sum(weight.numel() for weight in module.parameters())

    @cached_property
    def _decoding(self) -> EncoderDecoder:
        with torch.inference_mode():
            return for_decoding(self._module) if self._packed else self._module

    def sides(self) -> tuple[cho.Encoder, cho.Decoder]:
        return self._decoding.encoder, self._decoding.decoder

    def stored(self, path: str) -> np.ndarray:
        values = self._module.get_parameter(path).numpy(force=True)
        values.flags.writeable = False
        return values

    def of(self, config: ModelConfig, arrays: dict[str, np.ndarray]) -> "TorchNetwork":
        return TorchNetwork(assemble(config, arrays).to(self._module.device))

    @torch.inference_mode(False)
    def to_torch(self) -> PlainEncoderDecoder:
        with torch.random.fork_rng(
            devices=[]
        ):  # its first weights are drawn, which should not move a user's seed
            module = PlainEncoderDecoder(self.config)
        module.load_state_dict(self._module.state_dict())
        return module.to(self._module.device, torch.float32)

    def untrained(self) -> "TorchNetwork":
        return TorchNetwork(untrained(self.config).to(self._module.device), packed=False)

    @torch.inference_mode(False)
    def gradient(self, source: Sequence[int], directions: np.ndarray) -> np.ndarray:
        encoder, check = self._module.encoder, before_step.get()

        def turn(_: object = None) -> None:
            check()

        with torch.no_grad():  # which gives a cell that keeps no account of the weights' gradients
            cell, e = encoder.cell(), encoder.embed(torch.tensor(source, device=self._module.device))
        with torch.enable_grad():
            e = e[:, None].repeat(1, len(directions), 1).requires_grad_()
            h = e.new_zeros(directions.shape)
            for x in encoder.W(e):
                turn()
                h = cell(x, h).hidden
                h.register_hook(turn)  # and on the way back
            return torch.autograd.grad(h, e, h.new_tensor(directions))[0].numpy(force=True)

    def descend(self, source: Sequence[int], target: Sequence[int], rate: float) -> Iterator["TorchNetwork"]:
        arrays = {
            path: self.stored(path) * np.float32(self.config.embedding_scale if "embedding" in path else 1)
            for path in self.parts.letters.values()
        }
        with torch.inference_mode(False):
            config = replace(self.config, share_output=False, embedding_scale=1.0)
            module = assemble(config, arrays).to(self._module.device)
        while True:
            before_step.get()()
            _step_down(module, source, target, rate)
            yield TorchNetwork(module, packed=False)


@torch.inference_mode(False)
@torch.enable_grad()
def _step_down(module: EncoderDecoder, source: Sequence[int], target: Sequence[int], rate: float) -> None:
    """Plain gradient descent. As in training, the gradient is first shortened to a length of at most 1."""
    read, written = (Batch.of([ids], module.device) for ids in (source, target))
    torch.nn.functional.nll_loss(module(read, written), written.tokens).backward()
    torch.nn.utils.clip_grad_norm_(module.parameters(), 1.0)
    for weight in module.parameters():
        weight.data.sub_(weight.grad, alpha=rate)  # type: ignore[arg-type]
    module.zero_grad()
