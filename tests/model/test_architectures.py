"""The two comparison networks against their equations, written out independently, and what all three promise."""

import json
from dataclasses import is_dataclass
from itertools import product

import numpy as np
import pytest
import torch
from torch import nn

import encdec
from demo.page.session import Session
from demo.page.shared import Shared
from demo.page.tabs import VIEWS
from encdec import InputError, Intervention, ModelConfig
from encdec.base.config import ARCHITECTURES, END
from encdec.engines.pytorch.batch import Batch
from encdec.engines.pytorch.checkpoint import Checkpoint
from encdec.engines.pytorch.modules import build
from encdec.engines.pytorch.network import TorchNetwork
from encdec.experiments import occlude, walk
from encdec.model import search
from encdec.survey import survey_units
from encdec.training.loss import Objective
from encdec.units import inspect_unit

from .test_cho import SOURCE, TARGET, E, H, K, M, paper_encoder, sigmoid

PHRASES = ["The cat sees the dog today.", "Tom", "The cat helps Mary.", "The cat", "Tom"]


def network(architecture, source=K, target=K):
    torch.manual_seed(0)
    model = build(ModelConfig(E, H, M, source, target, architecture=architecture)).eval()
    for weight in model.parameters():
        nn.init.normal_(weight, std=0.6)
    return model


def translator(architecture, tiny):
    tokenizers = tiny.source_tokenizer, tiny.target_tokenizer
    return Checkpoint(network(architecture, *map(len, tokenizers)), *tokenizers).translator()


def output(w, h, e, c):
    wide = w["O_h"] @ h + w["O_y"] @ e + w["O_c"] @ c + w["b_O"]
    logits = w["G"] @ np.maximum(wide[0::2], wide[1::2]) + w["b_G"]
    return logits - np.log(np.exp(logits).sum())


def ungated_equations(w):
    h = np.zeros(H)
    for token in SOURCE:
        h = np.tanh(w["W"] @ w["source_embedding"][token] + w["U"] @ h + w["b"])
    c = np.tanh(w["V"] @ h + w["b_V"])
    h, e = np.tanh(w["V'"] @ c + w["b_V'"]), np.zeros(E)
    for token in TARGET:
        h = np.tanh(w["W'"] @ e + w["U'"] @ h + w["C"] @ c + w["b'"])
        yield {"hidden": h, "log_probs": output(w, h, e, c)}
        e = w["target_embedding"][token]


def attention_equations(w):
    c, reading = paper_encoder(w, 1.0, SOURCE)
    states, h, e = [step[0] for step in reading], np.tanh(w["V'"] @ c + w["b_V'"]), np.zeros(E)
    for token in TARGET:
        fit = np.exp([w["v"][0] @ np.tanh(w["W_a"] @ h + w["U_a"] @ h_j + w["b_a"]) for h_j in states])
        a = fit / fit.sum()
        c = sum(a_j * h_j for a_j, h_j in zip(a, states, strict=True))
        z = sigmoid(w["W'_z"] @ e + w["U'_z"] @ h + w["C_z"] @ c + w["b'_z"])
        r = sigmoid(w["W'_r"] @ e + w["U'_r"] @ h + w["C_r"] @ c + w["b'_r"])
        h = z * h + (1 - z) * np.tanh(w["W'"] @ e + w["b'"] + r * (w["U'"] @ h + w["C"] @ c))
        yield {"attention": a, "update": z, "reset": r, "hidden": h, "log_probs": output(w, h, e, c)}
        e = w["target_embedding"][token]


@pytest.mark.parametrize(
    ("name", "equations"), [("ungated", ungated_equations), ("attention", attention_equations)]
)
@torch.no_grad()
def test_training_and_the_seam_both_equal_the_equations(name, equations):
    model = network(name).double()
    weights = {name: weight.numpy() for name, weight in model.named_weights().items()}
    assert sum(w.size for w in weights.values()) == sum(p.numel() for p in model.parameters())
    expected, trained = list(equations(weights)), model(Batch.of([SOURCE]), Batch.of([TARGET]))
    np.testing.assert_allclose(trained, [step["log_probs"] for step in expected], atol=1e-12)
    ((_, _, arrays),) = search.follow(TorchNetwork(model).begin([SOURCE], record=True)[0], [TARGET])
    for array in expected[0]:
        np.testing.assert_allclose(arrays[array], [step[array] for step in expected], atol=1e-12)


@pytest.mark.parametrize(("architecture", "penalty"), list(product(ARCHITECTURES, [0.0, 0.6, 1.0])))
@torch.no_grad()
def test_wide_beam_equals_exhaustive_search(architecture, penalty):
    model = network(architecture, target=3).double()
    (beam,) = search.beam_search(TorchNetwork(model).begin([SOURCE])[0], [4], 50, penalty)
    outputs = every_output(model, 4)
    assert np.exp(list(outputs.values())).sum() == pytest.approx(1)
    assert [p.ids for p in beam.paths] == sorted(outputs, key=lambda ids: -outputs[ids] / len(ids) ** penalty)
    assert {p.ids: sum(p.log_probs) for p in beam.paths} == pytest.approx(outputs)


def every_output(model, limit):
    """The log-probability of each sequence of three tokens that ends, or runs into the limit."""
    found = {}
    for length in range(1, limit + 1):
        for ids in product(range(3), repeat=length):
            if END not in ids[:-1] and (ids[-1] == END or length == limit):
                found[ids] = model(Batch.of([SOURCE]), Batch.of([ids]))[range(length), ids].sum().item()
    return found


@torch.no_grad()
def test_sample_frequencies_follow_the_models_probabilities():
    model, n = network("cho", target=3), 50_000
    drawn = [path.ids for path in search.sample(TorchNetwork(model).begin([SOURCE])[0], n, 3, seed=1)]
    for ids, log_prob in every_output(model, limit=3).items():
        p = np.exp(log_prob)
        assert abs(drawn.count(ids) - n * p) <= 4 * np.sqrt(n * p * (1 - p)) + 1


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_replay_equals_the_beam_and_a_batch_equals_each_alone(architecture, tiny):
    t = translator(architecture, tiny)
    together = t.translate_batch(PHRASES, 3, max_length=6)
    scored = t.replay_batch(PHRASES, [result.hypotheses[-1] for result in together])
    for phrase, batched, replayed in zip(PHRASES, together, scored, strict=True):
        alone = t.translate(phrase, 3, max_length=6).hypotheses
        assert [h.token_ids for h in alone] == [h.token_ids for h in batched.hypotheses]
        assert [h.log_prob for h in alone] == pytest.approx(
            [h.log_prob for h in batched.hypotheses], abs=1e-3
        )
        for again in (replayed, t.replay(phrase, alone[-1]), t.trace(phrase, alone[-1])):
            np.testing.assert_allclose(again.token_log_probs, alone[-1].token_log_probs, atol=1e-3)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_traces_made_together_equal_those_made_alone(architecture, tiny):
    def assert_close(a, b):
        if is_dataclass(a):
            for name in vars(a):
                assert_close(getattr(a, name), getattr(b, name))
        elif isinstance(a, list):  # the alternatives
            assert [[x.token for x in step] for step in a] == [[x.token for x in step] for step in b]
        elif isinstance(a, np.ndarray):
            np.testing.assert_allclose(a, b, atol=1e-3, strict=True)
        else:
            assert a == b

    t, targets = (
        translator(architecture, tiny),
        ["Tom", "Le chat voit le chien.", "Ma sœur", "Tom", "Mary suit"],
    )
    for together, *pair in zip(t.trace_batch(PHRASES, targets), PHRASES, targets, strict=True):
        assert_close(together, t.trace(*pair))


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_padding_changes_neither_the_loss_nor_its_gradient(architecture):
    model = network(architecture).double()
    examples = [([7, 7, 3, END], [END]), (SOURCE, TARGET), ([5, END], [2, 2, 6, 7, 9, END])]
    together, apart = Objective(model)(examples, 0.0)[0], sum(Objective(model)([x], 0.0)[0] for x in examples)
    torch.testing.assert_close(together, apart)
    torch.testing.assert_close(*(torch.autograd.grad(x, list(model.parameters())) for x in (together, apart)))


def test_only_a_model_with_attention_has_an_alignment(tiny):
    t = translator("attention", tiny)
    trace = t.trace("Tom sees Mary.", "Tom voit")
    assert trace.attention.shape == (len(trace.decoder.tokens), len(trace.encoder.tokens))
    np.testing.assert_allclose(trace.attention.sum(axis=1), 1, atol=1e-5)
    at = inspect_unit(t, trace, "decoder", 1, 2)  # its sums have that step's c
    assert at.update == pytest.approx(sigmoid(sum(vars(at.update_terms).values())), abs=1e-5)
    assert tiny.trace("Tom").attention is None


@pytest.mark.parametrize(
    ("architecture", "call", "cause"),
    [
        ("ungated", lambda t: t.trace("Tom").encoder.update, "no z or r"),
        ("ungated", lambda t: t.trace("Tom").decoder.memory(), "no z or r"),
        ("ungated", lambda t: t.translate("Tom", intervention=Intervention(reset=0)), "no z or r"),
        ("ungated", lambda t: inspect_unit(t, t.trace("Tom"), "encoder", 0, 0), "no z or r"),
        ("ungated", lambda t: survey_units(t, t.translate_batch(["Tom"])), "no z or r"),
        ("attention", lambda t: t.decode(np.zeros(H)), "new c at every step"),
        ("attention", lambda t: walk(t, "Tom", "Mary"), "new c at every step"),
    ],
)
def test_what_has_no_meaning_is_refused_in_one_line(tiny, architecture, call, cause):
    with pytest.raises(InputError, match=f"^.*{cause}.*$"):
        call(translator(architecture, tiny))


def test_an_ungated_unit_can_still_be_silenced(tiny):
    trace = translator("ungated", tiny).trace("Tom", "Tom", Intervention(silence=[2]))
    assert np.flatnonzero(~trace.encoder.hidden.any(axis=0)).tolist() == [2]


@pytest.mark.parametrize("architecture", ["ungated", "attention"])
@pytest.mark.training
def test_a_trained_model_names_its_architecture_and_keeps_it(architecture, command, toy_file, tmp_path):
    out = tmp_path / "model"
    train = ("train", toy_file, "--out", out, "--preset", "tiny", "--no-map", "--max-steps")
    assert command(*train, 50, "--architecture", architecture).status == 0
    assert command(*train, 60, "--resume").status == 0
    assert json.loads((out / "config.json").read_text())["architecture"] == architecture
    history = json.loads((out / "training.json").read_text())["history"]
    assert history[-1]["dev_loss"] < history[0]["dev_loss"] / 2
    card = (out / "README.md").read_text("utf-8")
    assert ("no attention" in card, "tanh" in card) == (architecture == "ungated",) * 2
    t = encdec.load(out)
    assert t.config.architecture == architecture and occlude(t, PHRASES[0]).change.any()
    (tmp_path / "few.txt").write_text("\n".join(PHRASES))
    assert command("map", tmp_path / "few.txt", "--model", out, "--out", out, "--overwrite").status == 0
    shared = Shared(encdec.load(out))
    pages = {view: str(Session(shared, {"tab": view}).draw()["html"]) for view in VIEWS}
    refused = {view for view, html in pages.items() if "notice error" in html}
    assert "network" in refused and ("time-scales" in refused or architecture == "attention")
    assert ("none to edit" in pages["inside"]) == (architecture == "attention")
    assert not refused & {"candidates", "tree", "gates", "map", "compare"}
    other = command(
        "train", toy_file, "--out", tmp_path / "next", "--start-from", out, "--architecture", "cho"
    )
    assert other.status == 1 and architecture in other.err
    assert "cho, ungated, attention" in command(*train, 70, "--resume", "--architecture", "lstm").err
