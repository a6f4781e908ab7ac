"""The network against the paper's equations, written out independently."""

import platform

import numpy as np
import pytest
import torch
from torch import nn

from encdec import ModelConfig
from encdec.base.config import END
from encdec.engines.pytorch import layers
from encdec.engines.pytorch.batch import Batch
from encdec.engines.pytorch.modules import EncoderDecoder
from encdec.training.loss import Objective
from encdec.training.recipe import PRESETS

from ..conftest import tiny_module

E, H, M, K = 5, 7, 4, 11
SOURCE, TARGET = [4, 9, 4, 2, END], [3, 8, 8, END]


def random_model(scale=1.0):
    torch.manual_seed(0)
    model = EncoderDecoder(ModelConfig(E, H, M, K, K, embedding_scale=scale)).double().eval()
    for weight in model.parameters():
        nn.init.normal_(weight, std=0.6)
    return model


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def paper_encoder(w, scale, tokens):
    h, steps = np.zeros(H), []
    for token in tokens:
        e = scale * w["source_embedding"][token]
        z = np.array([sigmoid(w["W_z"][j] @ e + w["U_z"][j] @ h + w["b_z"][j]) for j in range(H)])
        r = np.array([sigmoid(w["W_r"][j] @ e + w["U_r"][j] @ h + w["b_r"][j]) for j in range(H)])
        new = np.array([np.tanh(w["W"][j] @ e + w["U"][j] @ (r * h) + w["b"][j]) for j in range(H)])
        h = z * h + (1 - z) * new
        steps.append((h, z, r, new))
    return np.tanh(w["V"] @ h + w["b_V"]), steps


def paper_decoder(w, scale, c, tokens):
    h, e, steps, log_probs = np.tanh(w["V'"] @ c + w["b_V'"]), np.zeros(E), [], []
    for token in tokens:
        z, r, new = np.zeros((3, H))
        for j in range(H):
            z[j] = sigmoid(w["W'_z"][j] @ e + w["U'_z"][j] @ h + w["C_z"][j] @ c + w["b'_z"][j])
            r[j] = sigmoid(w["W'_r"][j] @ e + w["U'_r"][j] @ h + w["C_r"][j] @ c + w["b'_r"][j])
            new[j] = np.tanh(w["W'"][j] @ e + w["b'"][j] + r[j] * (w["U'"][j] @ h + w["C"][j] @ c))
        h = z * h + (1 - z) * new
        wide = w["O_h"] @ h + w["O_y"] @ e + w["O_c"] @ c + w["b_O"]
        s = np.array([max(wide[2 * i], wide[2 * i + 1]) for i in range(M)])
        logits = w["G"] @ s + w["b_G"]
        log_probs.append(logits - np.log(np.exp(logits).sum()))
        steps.append((h, z, r, new))
        e = scale * w["target_embedding"][token]
    return np.array(log_probs), steps


def stacked(steps):
    return np.array([[x[0].numpy() for x in step] for step in steps])


@pytest.mark.parametrize("scale", [1.0, 1.7])
@torch.no_grad()
def test_cells_and_output_layer_equal_the_equations(scale):
    model, source, target = random_model(scale), Batch.of([SOURCE]), Batch.of([TARGET])
    w = {name: weight.numpy() for name, weight in model.named_weights().items()}
    c, reading = paper_encoder(w, scale, SOURCE)
    log_probs, writing = paper_decoder(w, scale, c, TARGET)
    np.testing.assert_allclose(stacked(model.encoder.steps(source)), reading, atol=1e-12)
    np.testing.assert_allclose(model.encoder(source)[0], c, atol=1e-12)
    np.testing.assert_allclose(stacked(model.decoder(model.encoder(source), target)[1]), writing, atol=1e-12)
    np.testing.assert_allclose(model(source, target), log_probs, atol=1e-12)


def gru_cell(w, prime, hidden_bias):
    cell = nn.GRUCell(E, H).double()
    for weight, letter in ((cell.weight_ih, "W"), (cell.weight_hh, "U"), (cell.bias_ih, "b")):
        weight.copy_(torch.cat([w[f"{letter}{prime}{gate}"] for gate in ("_r", "_z", "")]))
    cell.bias_hh.copy_(hidden_bias)
    return cell


@torch.no_grad()
def test_encoder_with_diagonal_u_is_torchs_gru_cell():
    model = random_model()
    w = model.named_weights()
    w["U"].mul_(torch.eye(H))
    cell, h = gru_cell(w, "", torch.zeros(3 * H)), None
    for token, step in zip(SOURCE, model.encoder.steps(Batch.of([SOURCE])), strict=True):
        h = cell(w["source_embedding"][token], h)
        torch.testing.assert_close(step.hidden[0], h)


@torch.no_grad()
def test_decoder_is_torchs_gru_cell_with_the_context_as_hidden_bias():
    model = random_model()
    w, c = model.named_weights(), torch.randn(H).double()
    cell = gru_cell(w, "'", torch.cat([w["C_r"] @ c, w["C_z"] @ c, w["C"] @ c]))
    h, e = torch.tanh(w["V'"] @ c + w["b_V'"]), torch.zeros(E).double()
    for token, step in zip(TARGET, model.decoder(c[None], Batch.of([TARGET]))[1], strict=True):
        h, e = cell(e, h), w["target_embedding"][token]
        torch.testing.assert_close(step.hidden[0], h)


@pytest.mark.parametrize("preset", ["full", "paper"])
def test_full_size_weights_have_the_papers_shapes(preset):
    config = PRESETS[preset].model
    with torch.device("meta"):
        weights = EncoderDecoder(config).named_weights()
    shapes = {
        "W W_z W_r W' W'_z W'_r O_y": (1000, 500),
        "U U_z U_r V U' U'_z U'_r C C_z C_r V' O_h O_c": (1000, 1000),
        "G source_embedding target_embedding": (config.target_vocabulary_size, 500),
    }
    assert {name: w.shape for name, w in weights.items() if w.dim() == 2} == {
        name: shape for names, shape in shapes.items() for name in names.split()
    }


@pytest.mark.parametrize("smoothing", [0.0, 0.1])
def test_training_gradient_equals_plain_autograd_on_one_pair_at_a_time(monkeypatch, smoothing):
    model = random_model()
    examples = [(SOURCE, TARGET), ([5, END], [2, 2, 6, 7, 9, END]), ([7, 7, 3, END], [END])]
    loss, _ = Objective(model)(examples, smoothing)
    fast = torch.autograd.grad(loss, list(model.parameters()))
    monkeypatch.setattr("encdec.engines.pytorch.layers.reused", lambda layer: layer)
    plain = sum(
        nn.functional.cross_entropy(
            model(Batch.of([s]), Batch.of([t])), torch.tensor(t), reduction="sum", label_smoothing=smoothing
        )
        for s, t in examples
    )
    torch.testing.assert_close(loss, plain)
    torch.testing.assert_close(fast, torch.autograd.grad(plain, list(model.parameters())))


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="packing is for x86")
@torch.no_grad()
def test_layers_are_packed_and_equal_the_plain_ones(tiny):
    torch.manual_seed(0)
    layer, x = nn.Linear(40, 24).half().float(), torch.randn(9, 40)
    packed = layers.pack(layer)
    assert isinstance(packed, layers.PackedLinear)
    torch.testing.assert_close(packed(x), layer(x), atol=1e-5, rtol=0)
    assert [
        name for name, m in layers.for_decoding(tiny_module()).named_modules() if isinstance(m, nn.Linear)
    ] == []


def test_packing_falls_back_to_the_plain_layer(monkeypatch):
    unrounded, rounded = nn.Linear(8, 8), nn.Linear(8, 8).half().float()
    assert layers.pack(unrounded) is unrounded
    monkeypatch.setattr(torch.ops, "quantized", object())
    assert layers.pack(rounded) is rounded


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    out = layers.Dropout(0.15)(torch.ones(200_001))
    assert (out == 0).float().mean() == pytest.approx(0.15, abs=0.005)
    assert out.mean() == pytest.approx(1, abs=0.005)
