"""The homework's checks pass the published answers, and fail the mistakes that students make."""

import re

import numpy as np
import pytest
import torch

from encdec import exercises

from .conftest import ROOT

ANSWERS = (ROOT / "notebooks" / "answers.md").read_text("utf-8")
HOMEWORK = "\n".join(re.findall(r"```python\n(def .*?)```", ANSWERS, re.DOTALL))
FUNCTIONS = ["encoder_step", "decoder_step", "loss", "beam_search"]


def written(code):
    names = {"np": np, "END": 1, "sigmoid": lambda x: 1 / (1 + np.exp(-x))}
    exec(code, names)
    return names


def check(name, function):
    return getattr(exercises, f"check_{name}")(function, seed=0)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_answer_passes_and_a_copy_of_its_first_result_fails(name):
    answer, results = written(HOMEWORK)[name], []

    def recorded(*given):
        results.append(answer(*given))
        return results[-1]

    assert check(name, recorded)
    assert not check(name, lambda *given: results[0])


@pytest.mark.parametrize("name", FUNCTIONS)
@pytest.mark.parametrize("result", [None, "text", float("nan")])
def test_a_result_of_the_wrong_kind_is_told_so(name, result):
    assert repr(check(name, lambda *given: result)).startswith("Not yet")


def test_pytorchs_gru_fails_and_the_hint_says_why():
    def encoder_step(w, x, h):
        gru = torch.nn.GRU(w["W"].shape[1], len(h))
        stacks = {"weight_ih": "W_r W_z W", "weight_hh": "U_r U_z U", "bias_ih": "b_r b_z b"}
        for parameter, names in stacks.items():
            stack = np.concatenate([w[name] for name in names.split()])
            gru.get_parameter(f"{parameter}_l0").data = torch.tensor(stack)
        gru.bias_hh_l0.data.zero_()
        return gru(torch.tensor(w["source_embedding"][[x]]), torch.tensor(h[None]))[1][0]

    verdict = check("encoder_step", encoder_step)
    assert not verdict and "nn.GRU" in verdict.fault


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("encoder_step", "z * h + (1 - z) * proposal", "(1 - z) * h + z * proposal"),
        ("encoder_step", ' + w["b_r"]', ""),
        ("encoder_step", 'w["U_z"]', 'w["U_z"].T'),
        ("decoder_step", '@ h + w["C"] @ c))', '@ h) + w["C"] @ c)'),
        ("decoder_step", "np.zeros_like(table[0])", "table[END]"),
        ("decoder_step", "reshape(-1, 2).max(axis=1)", "reshape(2, -1).max(axis=0)"),
        ("loss", "for y in target:", "for y in target[:-1]:"),
        ("loss", "previous = y", "previous = log_probs.argmax()"),
        ("loss", "return total", "return total / len(target)"),
        ("beam_search", "[:beam_size]", "[:1]"),
        ("beam_search", "score + log_probs[y]", "log_probs[y]"),
        ("beam_search", "beam_size - len(finished)", "beam_size"),
        ("beam_search", "sorted(finished, reverse=True)", "finished"),
    ],
)
def test_a_usual_mistake_fails(name, right, wrong):
    assert right in HOMEWORK
    assert not check(name, written(HOMEWORK.replace(right, wrong))[name])
