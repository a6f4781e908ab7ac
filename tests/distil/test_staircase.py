"""The GPU's steps, on the processor: the staircase and the fused kernels against the plain cells."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from encdec import InputError
from encdec.base.config import ARCHITECTURES, END, ModelConfig
from encdec.engines.pytorch import checkpoint
from encdec.engines.pytorch.modules import build
from encdec.training import loop
from encdec.training.data.mix import Mix, Part, encode
from encdec.training.data.shards import Shard
from encdec.training.loss import Objective
from encdec.training.recipe import PRESETS
from scripts.distil import vocabularies
from scripts.distil.staircase import Side, Staircase, plain_gradient

from .. import toy

RANDOM = np.random.default_rng(0)
EXAMPLES = [
    tuple([*RANDOM.integers(2, 12, RANDOM.integers(0, 6)).tolist(), END] for _ in "xy") for _ in range(10)
]
RECIPE = replace(
    PRESETS["tiny"],
    model=replace(PRESETS["tiny"].model, languages=("en", "fr")),
    batch_pairs=32,
    max_steps=150,
    measurements=1,
    dropout=0.05,
)


def laid(sequences, chances=None):
    lengths = np.array([len(ids) for ids in sequences])
    chances = np.full((1, len(lengths)), 1 / len(lengths)) if chances is None else chances
    side = Side(
        torch.tensor(np.concatenate(sequences)), lengths.cumsum() - lengths, lengths, chances, len(lengths)
    )
    return side.lay(torch.arange(len(lengths)))


@pytest.mark.parametrize(
    ("architecture", "fused"), [*((name, False) for name in ARCHITECTURES), ("cho", True)]
)
def test_loss_and_gradients_are_those_of_the_plain_cells_on_a_plain_batch(architecture, fused):
    gradient = plain_gradient
    if fused:
        pytest.importorskip("triton")
        from scripts.distil.fused import fused_gradient as gradient
    config = ModelConfig(6, 12, 6, 12, 12, share_output=True, embedding_scale=2.0, architecture=architecture)
    model = build(config).initialise(0)
    for weight in model.parameters():
        weight.data += 0.2 * torch.randn(
            weight.shape, generator=torch.Generator().manual_seed(weight.numel())
        )
    wanted, _ = Objective(model)(EXAMPLES, 0.0)
    gradients = torch.autograd.grad(wanted, list(model.parameters()))

    source, target = map(laid, zip(*EXAMPLES, strict=True))
    assert not target.real.all() and not source.real.all()
    assert gradient(model, source, target, target.real.float(), False).item() == pytest.approx(wanted.item())
    for weight, expected in zip(model.parameters(), gradients, strict=True):
        torch.testing.assert_close(weight.grad, expected, atol=1e-4, rtol=1e-4)


def test_a_sentence_that_outgrows_its_row_is_marked():
    batch = laid([[END], *[[5, 5, END]] * 9], chances=np.eye(10)[:1])
    assert batch.sizes == [10, 8, 8] and batch.fits.sum() == 9 and batch.fits[0]
    assert (batch.rows[batch.last] == torch.arange(10)).all()


@pytest.fixture(scope="module")
def mix():
    sides = vocabularies.learn(toy.pairs(), 100)
    shard = Shard.of(encode(toy.pairs(), *sides), *sides)
    return Mix([Part("toy", [], 1, 1, shards=[shard])], toy.pairs()[::40], frozenset(), vocabularies=sides)


def test_a_run_learns_keeps_shared_pieces_alike_and_resumes_to_the_same_weights(mix, tmp_path):
    def stop(used, position):
        if position.step == 140:
            raise KeyboardInterrupt

    said = []
    loop.train(mix, RECIPE, tmp_path / "whole", steps=Staircase, report=said.append)
    assert "exact 100.0%" in said[-1]
    whole = checkpoint.load(tmp_path / "whole")
    tables = whole.model.named_weights()
    read, written = (side.vocabulary.index("▁Tom") for side in (whole.source, whole.target))
    assert tables["source_embedding"][read].equal(tables["target_embedding"][written])

    with pytest.raises(KeyboardInterrupt):
        loop.train(mix, RECIPE, tmp_path / "broken", steps=Staircase, on_step=stop)
    loop.train(mix, RECIPE, tmp_path / "broken", steps=Staircase, resume=True)
    assert checkpoint.load(tmp_path / "broken").fingerprint == whole.fingerprint


def test_the_finish_draws_by_the_final_weights(mix, tmp_path):
    short, long = (Shard.of([([END], [5] * n + [END])], *mix.vocabularies) for n in (0, 3))
    mix = replace(mix, parts=[Part("a", [], 1, 0, shards=[short]), Part("b", [], 0, 1, shards=[long])])
    tokens = []
    recipe = replace(RECIPE, max_steps=4, finish=0.4)
    loop.train(
        mix, recipe, tmp_path, steps=Staircase, on_step=lambda used, position: tokens.append(position.tokens)
    )
    assert np.diff([0, *tokens]).tolist() == [32, 32, 32, 128]


def test_settings_that_it_would_ignore_are_refused(mix, tmp_path):
    with pytest.raises(InputError, match="label_smoothing"):
        loop.train(mix, replace(RECIPE, label_smoothing=0.1), tmp_path, steps=Staircase)
