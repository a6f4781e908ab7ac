"""The GPU's steps, on the processor: the staircase and the fused kernels against the plain cells."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch

from encdec import InputError
from encdec.base.config import ARCHITECTURES, END, ModelConfig
from encdec.engines.pytorch import checkpoint
from encdec.engines.pytorch.modules import build
from encdec.store.records import training_rounds
from encdec.training import loop
from encdec.training.data.joint_vocabulary import learn_joint
from encdec.training.data.mix import Mix, Part, encode
from encdec.training.data.shards import Shard
from encdec.training.gpu.padded_batch import CorpusSide
from encdec.training.gpu.staircase import plain_gradient
from encdec.training.loss import Objective
from encdec.training.process_group import ProcessGroup
from encdec.training.recipe import PRESETS
from encdec.training.steps import check_steps

from .. import toy
from .test_training import as_of_release_3, state_of

RANDOM = np.random.default_rng(0)
EXAMPLES = [
    tuple([*RANDOM.integers(2, 12, RANDOM.integers(0, 6)).tolist(), END] for _ in "xy") for _ in range(10)
]
RECIPE = replace(
    PRESETS["tiny"],
    model=replace(PRESETS["tiny"].model, languages=("en", "fr")),
    staircase_pairs=32,
    joint_vocabulary=True,
    max_steps=150,
    measurements=1,
    dropout=0.05,
)


def padded(sequences, chances=None):
    lengths = np.array([len(ids) for ids in sequences])
    chances = np.full((1, len(lengths)), 1 / len(lengths)) if chances is None else chances
    side = CorpusSide(
        torch.tensor(np.concatenate(sequences)), lengths.cumsum() - lengths, lengths, chances, len(lengths)
    )
    return side.batch(torch.arange(len(lengths)))


@pytest.mark.parametrize(
    ("architecture", "fused"), [*((name, False) for name in ARCHITECTURES), ("cho", True)]
)
def test_loss_and_gradients_are_those_of_the_plain_cells_on_a_plain_batch(architecture, fused):
    gradient = plain_gradient
    if fused:
        pytest.importorskip("triton")
        from encdec.training.gpu.fused import fused_gradient as gradient
    config = ModelConfig(6, 12, 6, 12, 12, share_output=True, embedding_scale=2.0, architecture=architecture)
    model = build(config).initialise(0)
    for weight in model.parameters():
        weight.data += 0.2 * torch.randn(
            weight.shape, generator=torch.Generator().manual_seed(weight.numel())
        )
    wanted, _ = Objective(model)(EXAMPLES, 0.0)
    gradients = torch.autograd.grad(wanted, list(model.parameters()))

    source, target = map(padded, zip(*EXAMPLES, strict=True))
    assert not target.real.all() and not source.real.all()
    assert gradient(model, source, target, target.real.float(), False).item() == pytest.approx(wanted.item())
    for weight, expected in zip(model.parameters(), gradients, strict=True):
        torch.testing.assert_close(weight.grad, expected, atol=1e-4, rtol=1e-4)


def test_a_sentence_that_outgrows_its_row_is_marked():
    batch = padded([[END], *[[5, 5, END]] * 9], chances=np.eye(10)[:1])
    assert batch.sizes == [10, 8, 8] and batch.fits.sum() == 9 and batch.fits[0]
    assert (batch.rows[batch.last] == torch.arange(10)).all()


@pytest.fixture(scope="module")
def mix():
    sides = learn_joint(
        toy.pairs(), replace(RECIPE.model, source_vocabulary_size=100, target_vocabulary_size=100)
    )
    shard = Shard.of(encode(toy.pairs(), *sides), *sides)
    return Mix([Part("toy", [], 1, 1, shards=[shard])], toy.pairs()[::40], frozenset(), vocabularies=sides)


def test_a_run_learns_keeps_shared_pieces_alike_and_resumes_to_the_same_weights(mix, tmp_path):
    def stop(used, position):
        if position.step == 140:
            raise KeyboardInterrupt

    said = []
    loop.train(mix, RECIPE, tmp_path / "whole", report=said.append)
    assert "exact 100.0%" in said[-1]
    whole = checkpoint.load(tmp_path / "whole")
    tables = whole.model.named_weights()
    read, written = (side.vocabulary.index("▁Tom") for side in (whole.source, whole.target))
    assert tables["source_embedding"][read].equal(tables["target_embedding"][written])

    with pytest.raises(KeyboardInterrupt):
        loop.train(mix, RECIPE, tmp_path / "broken", on_step=stop)
    loop.train(mix, RECIPE, tmp_path / "broken", resume=True)
    assert checkpoint.load(tmp_path / "broken").fingerprint == whole.fingerprint


def test_the_finish_draws_by_the_final_weights(mix, tmp_path):
    short, long = (Shard.of([([END], [5] * n + [END])], *mix.vocabularies) for n in (0, 3))
    mix = replace(mix, parts=[Part("a", [], 1, 0, shards=[short]), Part("b", [], 0, 1, shards=[long])])
    tokens = []
    recipe = replace(RECIPE, max_steps=4, finish=0.4)
    loop.train(mix, recipe, tmp_path, on_step=lambda used, position: tokens.append(position.tokens))
    assert np.diff([0, *tokens]).tolist() == [32, 32, 32, 128]


@pytest.mark.parametrize("setting", [{"label_smoothing": 0.1}, {"batch_pairs": 8}, {"softmax_pieces": 8}])
def test_settings_that_it_would_ignore_are_refused(setting):
    with pytest.raises(InputError, match=next(iter(setting))):
        replace(RECIPE, **setting)


@pytest.mark.parametrize("processes", [ProcessGroup("cpu", 0, 2), ProcessGroup("mps")])
def test_it_is_refused_where_it_cannot_run(processes):
    with pytest.raises(InputError, match="one process, on cuda or cpu"):
        check_steps(RECIPE, processes, from_scratch=True)


def test_the_command_takes_its_steps_on_a_file_of_pairs(command, toy_file, tmp_path):
    (recipe := tmp_path / "recipe.toml").write_text(
        'preset = "tiny"\nstaircase_pairs = 32\nmax_steps = 60\nmeasurements = 2\naugmentation.casual = 0.2\n'
    )
    ran = command("train", toy_file, "--recipe", recipe, "--out", tmp_path / "m", "--no-map")
    assert ran.status == 0, ran.err
    (record,) = training_rounds(tmp_path / "m")
    assert record["history"][-1]["dev_loss"] < 1 and state_of(tmp_path / "m").position.batch == 0
    assert "60 steps of 32 pairs" in (tmp_path / "m" / "README.md").read_text()


def test_a_run_whose_batch_pairs_meant_the_staircase_resumes_on_it(mix, tmp_path):
    recipe = replace(RECIPE, max_steps=4, cooldown=0.0, finish=0.0)
    loop.train(mix, recipe, tmp_path / "whole")
    loop.train(mix, replace(recipe, max_steps=2), tmp_path / "old")
    as_of_release_3(tmp_path / "old", batch_pairs=32, batch_tokens=4000, softmax_pieces=2800)
    loop.train(mix, recipe, tmp_path / "old", resume=True)
    assert checkpoint.load(tmp_path / "old").fingerprint == checkpoint.load(tmp_path / "whole").fingerprint


def test_training_imports_without_triton():
    program = "import sys; sys.modules['triton'] = None; import encdec.training.run"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
