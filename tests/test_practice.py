"""Gradient steps on one pair, tempered sampling, and c cut to its principal components."""

from collections import Counter

import numpy as np
import pytest
import torch

import encdec
from encdec import InputError
from encdec.components import Components, squeeze
from encdec.practice import practise

SOURCE, TARGET = "Tom sees Mary.", "Tom aide Mary."


def test_steps_lower_the_loss_and_change_only_a_copy(tiny):
    before = tiny.weights()
    with torch.inference_mode():
        found = practise(tiny, SOURCE, TARGET, steps=20, others=["Tom sees the cat."])
    assert found.token_losses.shape == (21, len(found.tokens)) and found.losses[-1] < found.losses[0] / 4
    assert found.token_losses[0].sum() == pytest.approx(-tiny.score(SOURCE, TARGET), abs=1e-4)
    assert (found.translations[0], found.translations[-1]) == (tiny.translate(SOURCE).text, TARGET)
    assert found.others[0].losses[-1] > found.others[0].losses[0]
    assert all(np.array_equal(weight, before[name]) for name, weight in tiny.weights().items())
    assert practise(tiny, SOURCE, TARGET, steps=2).token_losses == pytest.approx(
        found.token_losses[:3], abs=1e-4
    )


@pytest.mark.parametrize("name", ["digits", "digits-ungated", "digits-attention"])
def test_a_step_is_the_rate_long_and_at_a_rate_of_zero_nothing_moves(name):
    t = encdec.load(name)
    moved = practise(t, "3 7", "7 3", steps=1, rate=0.002)
    assert moved.moved.keys() == t.weights().keys() and moved.losses[1] < moved.losses[0]
    assert np.linalg.norm([distances[1] for distances in moved.moved.values()]) == pytest.approx(
        0.002, rel=0.01
    )
    still = practise(t, "3 7", "7 3", steps=1, rate=0)
    assert still.token_losses[1] == pytest.approx(still.token_losses[0], abs=1e-3)


@pytest.mark.parametrize("bad", [{"steps": -1}, {"steps": 1.5}, {"rate": float("nan")}, {"others": "Tom"}])
def test_bad_arguments_are_refused(tiny, bad):
    with pytest.raises(InputError):
        practise(tiny, SOURCE, TARGET, **bad)


@pytest.mark.parametrize(("temperature", "top_k"), [(3, None), (5, 3), (0.5, 10**6)])
def test_first_tokens_are_drawn_from_the_tempered_top_k(tiny, temperature, top_k):
    log_probs = tiny.trace("sees").log_probs[0].astype(float)
    wanted = np.exp(log_probs / temperature) * (
        log_probs >= np.sort(log_probs)[-min(top_k or 10**6, len(log_probs))]
    )
    samples = tiny.sample("sees", 2000, temperature=temperature, top_k=top_k)
    drawn = Counter(sample.token_ids[0] for sample in samples)
    assert [drawn[i] / 2000 for i in range(len(wanted))] == pytest.approx(wanted / wanted.sum(), abs=0.03)
    assert all(wanted[i] for i in drawn)
    assert samples[0].log_prob == pytest.approx(tiny.score("sees", samples[0]), abs=1e-3)


def test_a_top_k_of_one_is_greedy_and_bad_dice_are_refused(tiny):
    assert {s.text for s in tiny.sample("sees", 9, temperature=9, top_k=1)} == {
        tiny.translate("sees", 1).text
    }
    for bad in ({"temperature": 0}, {"temperature": "hot"}, {"top_k": 0}, {"top_k": 1.5}):
        with pytest.raises(InputError):
            tiny.sample("sees", **bad)


def test_components_keep_what_the_singular_vectors_do(tiny):
    vectors = tiny.phrase_map.vectors.astype(np.float32)
    found, (_, values, axes) = Components.fit(vectors), np.linalg.svd(vectors - vectors.mean(axis=0))
    offset = vectors[3] - found.mean
    assert found.keep(vectors[3], 4) == pytest.approx(found.mean + offset @ axes[:4].T @ axes[:4], abs=0.01)
    assert found.explained[4] == pytest.approx((values[:4] ** 2).sum() / (values**2).sum(), abs=1e-3)
    whole, none = squeeze(tiny, SOURCE, found, [tiny.config.hidden_size, 0])
    assert (whole.text, none.text) == (tiny.translate(SOURCE).text, tiny.decode(found.mean).text)
    with pytest.raises(InputError, match="different phrases"):
        Components.fit(vectors[[0, 0]])
