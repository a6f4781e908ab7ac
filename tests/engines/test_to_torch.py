"""`to_torch` gives an ordinary module that computes what the translator does."""

import copy
from dataclasses import replace

import numpy as np
import pytest
import torch
from torch import nn

from encdec import InputError
from encdec.base.config import ARCHITECTURES
from encdec.engines.browser import loading
from encdec.engines.pytorch.checkpoint import Checkpoint
from encdec.engines.pytorch.modules import build

from ..conftest import FORMAT_1

SOURCES, TARGETS = ["Tom", "Tom sees Mary and Mary helps Tom."], ["Tom voit Mary.", "Tom"]


@pytest.fixture(params=ARCHITECTURES)
def t(request, tiny):
    module = build(replace(tiny.config, architecture=request.param)).initialise(seed=0)
    return Checkpoint(module, tiny.source_tokenizer, tiny.target_tokenizer).translator()


def losses(model, t):
    source = model.pad(t.source_tokenizer.encode_all(SOURCES))
    target = model.pad(t.target_tokenizer.encode_all(TARGETS))
    return nn.functional.nll_loss(model(source, target).transpose(1, 2), target, reduction="none").sum(1)


def scores(t):
    return np.array(list(map(t.score, SOURCES, TARGETS)))


def test_a_padded_batch_gets_the_translators_scores(t):
    np.testing.assert_allclose(-losses(copy.deepcopy(t.to_torch()), t).detach(), scores(t), rtol=1e-4)


def test_its_layers_are_pytorchs_own_and_hooks_and_second_derivatives_reach_them(t):
    with torch.inference_mode():
        model = t.to_torch()
    layers = [layer for layer in model.modules() if not list(layer.children())]
    assert {type(layer) for layer in layers} == {nn.Linear, nn.Embedding, nn.Dropout}
    assert {(weight.dtype, weight.requires_grad) for weight in model.parameters()} == {(torch.float32, True)}
    assert sum(weight.numel() for weight in model.parameters()) == t.network.weight_count
    steps = []
    model.encoder.U.register_forward_hook(lambda *call: steps.append(call))
    (gradient,) = torch.autograd.grad(losses(model, t).sum(), model.encoder.U.weight, create_graph=True)
    gradient.square().sum().backward()
    assert len(steps) == len(t.read(SOURCES[1]).ids) and model.decoder.U.weight.grad.any()


def test_fine_tuning_leaves_the_translator_alone_and_comes_back_by_its_weights(t):
    model, before = t.to_torch(), t.weights()
    losses(model, t).sum().backward()
    torch.optim.SGD(model.parameters(), lr=0.002).step()
    tuned = t.with_weights(model.weights())
    np.testing.assert_equal(t.weights(), before)
    np.testing.assert_allclose(scores(tuned), -losses(model, t).detach(), rtol=1e-4)
    assert scores(tuned).sum() > scores(t).sum()


def test_what_it_cannot_do_is_said(tiny):
    with pytest.raises(InputError, match="`pad` makes one"):
        tiny.to_torch()(["Tom"], ["Tom"])
    with pytest.raises(InputError, match="runs without PyTorch"):
        loading.load(FORMAT_1).to_torch()
