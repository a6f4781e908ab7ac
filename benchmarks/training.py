"""Training speed at full size, beside the tutorial design and this machine's large matrix product."""

import statistics
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_sequence

from encdec.base.config import END, ModelConfig
from encdec.corpus import read_pairs
from encdec.engines.pytorch.devices import has_bfloat16
from encdec.engines.pytorch.modules import build
from encdec.model.tokenizer import Tokenizer
from encdec.training.data.mix import bucket, encode
from encdec.training.data.shards import Example
from encdec.training.loss import Objective
from encdec.training.optimiser import make_optimiser, take_step
from encdec.training.processor import keep_freed_memory
from encdec.training.recipe import PRESETS

from .report import Rows, seconds, target


class Tutorial(nn.Module):
    """`nn.GRU` on both sides, with c joined to every decoder input. Same sizes, same output layer."""

    def __init__(self, config: ModelConfig, dropout: float) -> None:
        super().__init__()
        E, H, M = config.embedding_size, config.hidden_size, config.maxout_size
        self.source = nn.Embedding(config.source_vocabulary_size, E)
        self.target = nn.Embedding(config.target_vocabulary_size, E)
        self.encoder, self.decoder = nn.GRU(E, H), nn.GRU(E + H, H)
        self.summarise, self.start = nn.Linear(H, H), nn.Linear(H, H)
        self.readout, self.output = nn.Linear(E + 2 * H, 2 * M), nn.Linear(M, config.target_vocabulary_size)
        self.output.weight = nn.init.normal_(self.target.weight, std=E**-0.5)
        self.dropout = nn.Dropout(dropout)

    def forward(self, examples: Sequence[Example], smoothing: float) -> tuple[Tensor, Tensor]:
        # Both sides are packed, so the tutorial pays for no padding either.
        def packed(x: Tensor, side: int) -> nn.utils.rnn.PackedSequence:
            return pack_padded_sequence(x, [len(e[side]) for e in examples], enforce_sorted=False)

        source, target = (pad_sequence([torch.tensor(e[side]) for e in examples]) for side in (0, 1))
        c = self.summarise(self.encoder(packed(self.dropout(self.source(source)), 0))[1]).tanh()
        previous = self.dropout(self.target(torch.cat([torch.full_like(target[:1], END), target[:-1]])))
        inputs = packed(torch.cat([previous, c.expand(len(target), -1, -1)], dim=-1), 1)
        hidden = self.decoder(inputs, self.start(c).tanh())[0].data
        s = self.readout(torch.cat([self.dropout(hidden), inputs.data], dim=-1))
        logits = self.output(nn.functional.max_pool1d(s[:, None], 2)[:, 0])
        wanted = packed(target, 1).data
        loss = nn.functional.cross_entropy(logits, wanted, reduction="sum", label_smoothing=smoothing)
        return loss, loss


def model_flops(config: ModelConfig, batch: Sequence[Example], executed: bool) -> int:
    """Six per weight per use, forward and backward; products with c count once per pair.

    The equations take W e(x) once per token. With `executed`, it counts once per distinct token, as run.
    """
    E, H, M = config.embedding_size, config.hidden_size, config.maxout_size
    sources, targets = ([token for example in batch for token in example[side]] for side in (0, 1))
    source_inputs, target_inputs = (len(set(x) if executed else x) for x in (sources, targets))
    return 6 * (
        source_inputs * 3 * H * E
        + len(sources) * 3 * H * H
        + len(batch) * (5 * H * H + 2 * M * H)
        + target_inputs * (3 * H + 2 * M) * E
        + len(targets) * (3 * H * H + 2 * M * H + M * config.target_vocabulary_size)
    )


def measure(data: Path, steps: int = 12) -> Rows:
    keep_freed_memory()
    recipe, pairs = PRESETS["full"], read_pairs(data / "tatoeba.train.tsv.gz").pairs
    pairs = Random(0).sample(pairs, min(len(pairs), 50_000))
    english, french = (Tokenizer.train(side, 6000) for side in zip(*pairs, strict=True))
    config = replace(recipe.model, source_vocabulary_size=len(english), target_vocabulary_size=len(french))
    batches = bucket(encode(pairs, english, french), Random(0), recipe.batch_tokens)[:steps]
    designs = [
        Objective(build(config, recipe.dropout).initialise(0)),
        Tutorial(config, recipe.dropout),
    ]
    steppers = [
        partial(take_step, d, make_optimiser(d, recipe), recipe=recipe, smoothing=0.1) for d in designs
    ]
    if has_bfloat16("cpu"):
        steppers.append(partial(steppers[0], recipe=replace(recipe, mixed_precision=True)))
    square, product = torch.randn(3000, 3000), torch.empty(3000, 3000)
    # They take turns, so that a busy moment on the machine falls on all alike. The first round warms up.
    rounds = [
        [seconds(partial(stepper, batch)) for stepper in steppers]
        + [seconds(lambda: torch.mm(square, square, out=product))]
        for batch in [batches[0], *batches]
    ]
    ours, tutorial, *mixed, matmul = zip(*rounds[1:], strict=True)
    tokens = sum(len(target) for batch in batches for _, target in batch)
    peak = 2 * 3000**3 / statistics.median(matmul)
    rate, their_rate = tokens / sum(ours), tokens / sum(tutorial)
    rows = [
        ["Full size", "encdec", "Reference", "Ratio", "Target"],
        [
            "Target tokens/s",
            f"{rate:,.0f}",
            f"tutorial: {their_rate:,.0f}",
            f"{rate / their_rate:.2f}×",
            target(rate / their_rate, at_least=1.2),
        ],
    ]
    for name, executed in (("Model GFLOP/s", False), ("Executed GFLOP/s", True)):
        flops = sum(model_flops(config, batch, executed) for batch in batches) / sum(ours)
        goal = "" if executed else target(100 * flops / peak, at_least=70, unit="%")
        rows.append(
            [name, f"{flops / 1e9:.0f}", f"matrix product: {peak / 1e9:.0f}", f"{flops / peak:.0%}", goal]
        )
    for times in mixed:
        speed, gain = f"{tokens / sum(times):,.0f}", f"{sum(ours) / sum(times):.2f}×"
        rows.append(["Target tokens/s, mixed precision", speed, f"float32: {rate:,.0f}", gain, ""])
    return rows
