"""T5's greedy decoding on a GPU, for thousands of sentences of one length at once. Finished ones leave the batch."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
import triton
from torch import Tensor
from torch.nn.functional import linear, rms_norm, scaled_dot_product_attention
from transformers import AutoModelForSeq2SeqLM

from encdec.engines.pytorch.devices import has_bfloat16

from .attention_kernel import attend
from .t5 import END, LONGEST, Written

TOKENS = 128_000  # of source in a batch, for which t5-base takes about 15 GB
LONGEST_SOURCE = 44  # with the prefix. A longer one's French would be too long to train on.
PLACES = 128  # in the tables of position biases, as the kernel expects


class Greedy:
    @torch.no_grad()
    def __init__(self, folder: Path, device: str) -> None:
        model = AutoModelForSeq2SeqLM.from_pretrained(folder).to(device)
        kind, config = torch.bfloat16 if has_bfloat16(device) else torch.float32, model.config
        self.w = {name.removesuffix(".weight"): x.to(kind) for name, x in model.state_dict().items()}
        self.layers, self.heads, self.size = config.num_layers, config.num_heads, config.d_model
        for at in [name.removesuffix("q") for name in self.w if name.endswith(".q")]:
            for letters in ("qkv", "kv"):
                self.w[at + letters] = torch.cat([self.w[at + letter] for letter in letters])
        reading, writing = (
            side.block[0].layer[0].SelfAttention.compute_bias(PLACES, PLACES)
            for side in (model.encoder, model.decoder)
        )
        self.reading, self.writing = reading.to(kind), writing[0].transpose(0, 1).float().contiguous()
        self.no_bias = torch.zeros_like(self.writing[0])

    def __call__(self, sources: Sequence[list[int]]) -> list[Written | None]:
        groups, written = defaultdict[int, list[int]](list), dict[int, Written | None]()
        for i, ids in enumerate(sources):
            groups[len(ids)].append(i)
        for length, rows in groups.items():
            if length <= LONGEST_SOURCE:
                group = torch.tensor([sources[i] for i in rows], device=self.reading.device)
                found = (x for part in group.chunk(group.numel() // TOKENS + 1) for x in self._batch(part))
                written.update(zip(rows, found, strict=True))
        return [written.get(i) for i in range(len(sources))]

    def _batch(self, sources: Tensor) -> Iterator[Written | None]:
        out, totals = self._write(self._read(sources))
        for ids, total in zip(out.tolist(), totals.tolist(), strict=True):
            yield (ids[: ids.index(END)], total / max(ids.index(END), 1)) if END in ids else None

    def _read(self, ids: Tensor) -> Tensor:
        w, (B, S) = self.w, ids.shape
        x, bias = w["shared"][ids.flatten()], self.reading[:, :, :S, : -(-S // 16) * 16].contiguous()[..., :S]
        for i in range(self.layers):
            at = f"encoder.block.{i}.layer.0."
            qkv = linear(self._norm(x, at), w[f"{at}SelfAttention.qkv"]).view(B, S, 3, self.heads, -1)
            q, k, v = qkv.permute(2, 0, 3, 1, 4)
            mixed = scaled_dot_product_attention(q, k, v, bias, scale=1.0).transpose(1, 2).reshape(B * S, -1)
            x = self._feed(x.addmm_(mixed, w[f"{at}SelfAttention.o"].T), f"encoder.block.{i}.layer.1.")
        return self._norm(x, "encoder.final_").view(B, S, -1)

    def _write(self, read: Tensor) -> tuple[Tensor, Tensor]:
        """The ids, and their summed log p."""
        w, (B, S, D) = self.w, read.shape
        T = min(2 * S, LONGEST)
        sources = [
            linear(read, w[f"decoder.block.{i}.layer.1.EncDecAttention.kv"]) for i in range(self.layers)
        ]
        written, rows = read.new_empty(self.layers, B, T, 2 * D), torch.arange(B, device=read.device)
        out, token, totals = rows.new_zeros(B, T), rows.new_zeros(B), torch.zeros(B, device=read.device)
        for t in range(T):
            x = w["shared"][token]
            for i in range(self.layers):
                own, across = f"decoder.block.{i}.layer.0.", f"decoder.block.{i}.layer.1."
                qkv = linear(self._norm(x, own), w[f"{own}SelfAttention.qkv"])
                written[i, :, t].index_copy_(0, rows, qkv[:, D:])
                x = self._attend(x, f"{own}SelfAttention.", qkv, written[i], rows, self.writing[t], t + 1)
                q = linear(self._norm(x, across), w[f"{across}EncDecAttention.q"])
                x = self._attend(x, f"{across}EncDecAttention.", q, sources[i], rows, self.no_bias, S)
                x = self._feed(x, f"decoder.block.{i}.layer.2.")
            log_p, token = (
                linear(self._norm(x, "decoder.final_") * D**-0.5, w["shared"]).log_softmax(-1).max(-1)
            )
            out[rows, t] = token
            totals.index_add_(0, rows, log_p.float())
            going = (token != END).nonzero()[:, 0]
            rows, token = rows[going], token[going]
            if len(rows) <= B // 1000:  # the last few are not worth their steps
                break
        return out, totals

    def _norm(self, x: Tensor, at: str) -> Tensor:
        return rms_norm(x, [self.size], self.w[f"{at}layer_norm"], 1e-6)

    def _feed(self, x: Tensor, at: str) -> Tensor:
        inner = linear(self._norm(x, at), self.w[f"{at}DenseReluDense.wi"]).relu_()
        return x.addmm_(inner, self.w[f"{at}DenseReluDense.wo"].T)

    def _attend(
        self, x: Tensor, at: str, query: Tensor, memory: Tensor, rows: Tensor, bias: Tensor, length: int
    ) -> Tensor:
        out, L = torch.empty_like(x), max(triton.next_power_of_2(length), 16)
        sizes = length, memory.shape[1], query.stride(0), L, self.heads, self.size // self.heads
        attend[len(x), self.heads](query, memory, rows, bias, out, *sizes, num_warps=max(L // 32, 1))
        return x.addmm_(out, self.w[f"{at}o"].T)
