"""autograd over NumPy against PyTorch, on the same weights."""

from itertools import islice

import numpy as np
import pytest
import torch

import encdec
from encdec.base.config import ARCHITECTURES, END, ModelConfig
from encdec.engines.browser.loading import load
from encdec.engines.browser.unrolling import Padded, Unrolling
from encdec.engines.pytorch.batch import Batch
from encdec.engines.pytorch.modules import assemble
from encdec.loading import find_model

SOURCES = [[3, 4, 5, 2, END], [6, END], [2, 2, 7, END]]
TARGETS = [[4, END], [5, 3, 3, 8, 2, END], [END]]
DIGIT_MODELS = ["digits", "digits-ungated", "digits-attention"]


@pytest.mark.parametrize("architecture", ARCHITECTURES)
@pytest.mark.parametrize("spread", [0.1, 1.0], ids=["short gradient", "clipped gradient"])
def test_the_loss_of_a_padded_batch_and_its_gradient_are_pytorchs(architecture, spread):
    unrolling = Unrolling(ModelConfig(5, 7, 3, 8, 9, architecture=architecture))
    weights = np.random.default_rng(0).normal(0, spread, unrolling.size).astype(np.float32)
    loss, gradient = unrolling.gradient(weights, Padded.of(SOURCES), Padded.of(TARGETS))

    module, targets = assemble(unrolling.config, unrolling.arrays(weights)), Batch.of(TARGETS)
    wanted = torch.nn.functional.nll_loss(module(Batch.of(SOURCES), targets), targets.tokens)
    wanted.backward()
    assert (torch.nn.utils.clip_grad_norm_(module.parameters(), 1.0) > 1) == (spread == 1)
    assert loss == pytest.approx(wanted.item(), rel=1e-5) and gradient.dtype == np.float32
    for path, found in unrolling.arrays(gradient).items():
        expected = module.get_parameter(path).grad.numpy()
        assert np.abs(expected).max() > 0
        np.testing.assert_allclose(found, expected, atol=1e-10 + 1e-3 * np.abs(expected).max(), err_msg=path)


@pytest.mark.parametrize("name", [*DIGIT_MODELS[:2], "en-fr-ungated"])
def test_the_gradient_by_each_token_is_pytorchs(name):
    theirs, ours = encdec.load(name), load(find_model(name))
    ids = theirs.read("3 7 6 3").ids
    directions = np.random.default_rng(0).choice([-1.0, 1.0], (14, theirs.config.hidden_size))
    expected, found = (t.network.gradient(ids, directions) for t in (theirs, ours))
    np.testing.assert_allclose(found, expected, atol=0.01 * np.abs(expected).max())


@pytest.mark.parametrize("name", DIGIT_MODELS)
def test_gradient_steps_are_pytorchs_and_leave_the_model_as_it_was(name):
    theirs, ours = encdec.load(name), load(find_model(name))
    before, pair = ours.weights(), (theirs.read("3 7 6").ids, theirs.target_tokenizer.encode("6 7 3"))
    expected, found = (next(islice(t.network.descend(*pair, 0.1), 1, None)).weights() for t in (theirs, ours))
    assert np.abs(found["G"] - before["G"]).max() > 1e-3
    for letter, weight in expected.items():
        np.testing.assert_allclose(found[letter], weight, atol=1e-5, err_msg=letter)
    np.testing.assert_equal(ours.weights(), before)
