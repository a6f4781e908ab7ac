import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import encdec
from encdec import InputError, Intervention
from encdec.model.best_path import best_paths
from encdec.model.search import beam_search

from .. import toy


class Arbitrary:
    """A decoder whose next token has random odds for each history, so paths overtake and end anywhere."""

    def __init__(self, histories, sharpness, rows_run):
        self.histories, self.sharpness, self.rows_run = histories, sharpness, rows_run

    def select(self, rows):
        self.histories = [self.histories[row] for row in rows]

    def branch(self, rows):
        return Arbitrary([self.histories[row] for row in rows], self.sharpness, self.rows_run)

    def extend(self, other):
        self.histories = self.histories + other.histories

    def advance(self, previous, best):
        self.histories = [
            f"{history} {token}" for history, token in zip(self.histories, previous[0], strict=True)
        ]
        self.rows_run += self.histories
        odds = [
            np.random.default_rng(zlib.crc32(h.encode())).random(6) ** self.sharpness for h in self.histories
        ]
        log_probs = np.log(odds / np.sum(odds, axis=1, keepdims=True))
        return {
            "best_tokens": np.argsort(-log_probs)[:, :best],
            "best_log_probs": -np.sort(-log_probs)[:, :best],
        }


@settings(max_examples=60)
@given(st.integers(0, 999), st.sampled_from([1, 4, 12]), st.integers(2, 5), st.sampled_from([0, 0.6, 1]))
def test_the_best_path_is_the_whole_beams_and_no_path_runs_twice(seed, sharpness, width, penalty):
    sources, limits, run = [f"{seed}/{n}" for n in range(16)], [1, 3, 8, 14] * 4, []
    beams = beam_search(Arbitrary(sources, sharpness, []), limits, width, penalty)
    assert best_paths(Arbitrary(sources, sharpness, run), limits, width, penalty) == [
        b.paths[0] for b in beams
    ]
    assert len(run) == len(set(run))


def test_a_sure_decoder_runs_under_half_the_rows():
    sources, whole, pruned = [str(n) for n in range(100)], [], []
    beam_search(Arbitrary(sources, 40, whole), [20] * 100, 5, 0)
    best_paths(Arbitrary(sources, 40, pruned), [20] * 100, 5, 0)
    assert len(pruned) < len(whole) / 2


@pytest.mark.parametrize("name", ["en-fr-small", "en-fr-attention", "en-fr-ungated"])
@pytest.mark.parametrize("intervention", [None, Intervention(side="decoder", silence=range(50), steps=[1])])
def test_n_best_gives_the_start_of_the_whole_list(name, intervention):
    t, phrases = encdec.load(name), [source for source, _ in toy.pairs()[::23]]
    whole = t.translate_batch(phrases, 5, 0, intervention=intervention)
    for n in (1, 2):
        cut = t.translate_batch(phrases, 5, 0, intervention=intervention, n_best=n)
        assert [[h.text for h in r.hypotheses] for r in cut] == [
            [h.text for h in r.hypotheses[:n]] for r in whole
        ]


def test_n_best_is_checked(tiny):
    with pytest.raises(InputError, match="n_best"):
        tiny.translate_batch(["Tom"], n_best=0)
