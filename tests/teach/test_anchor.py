from dataclasses import replace

import torch

from encdec.engines.pytorch import checkpoint
from encdec.engines.pytorch.batch import Batch
from encdec.training import start
from encdec.training.data.mix import Mix, Part, encode
from encdec.training.process_group import join
from encdec.training.recipe import preset
from scripts.teach.anchor import WEIGHT, Anchored

from .. import toy
from ..conftest import FORMAT_1


def log_probs(model, source, target):
    return model(Batch.of([source]), Batch.of([target]))


def test_the_gradient_is_that_of_likelihood_on_new_pairs_and_of_divergence_on_anchored_ones():
    pairs = toy.pairs()[::41][:8]
    anchored = {(source.lower(), target): source for source, target in pairs[::2]}
    mix = Mix([Part("all", [*pairs[1::2], *anchored])], pairs, frozenset())
    state = start.fresh(mix, replace(preset("tiny"), dropout=0.0), "cpu", print, FORMAT_1)
    saved, anchor = state.checkpoint, checkpoint.load(FORMAT_1).model
    batch = encode(mix.parts[0].pairs, saved.source, saved.target)
    with join("cpu") as group:
        Anchored(state, mix, group, anchor, anchored).backward(batch)

    loss = 0
    for pair, (source, target) in zip(mix.parts[0].pairs, batch, strict=True):
        said = log_probs(saved.model, source, target)
        if pair in anchored:
            wanted = log_probs(anchor, saved.source.encode(anchored[pair]), target).detach()
            loss += WEIGHT * (wanted.exp() * (wanted - said)).sum()
        else:
            loss -= said[range(len(target)), target].sum()
    weights = list(saved.model.parameters())
    expected = torch.autograd.grad(loss / sum(len(target) for _, target in batch), weights)
    for weight, gradient in zip(weights, expected, strict=True):
        torch.testing.assert_close(weight.grad, gradient, atol=1e-5, rtol=1e-3)
