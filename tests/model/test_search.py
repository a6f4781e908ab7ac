import math
from collections import Counter

import numpy as np
import pytest
import torch

from encdec.base.config import END
from encdec.engines.pytorch import checkpoint
from encdec.engines.pytorch.batch import Batch
from encdec.engines.pytorch.operations import TorchOperations
from encdec.model import search

from ..conftest import tiny_module

PHRASES = [
    "The cat sees the dog.",
    "Tom",
    "My sister follows a bird today, and the child likes the cat that the dog helps.",
    "Mary helps Mary.",
]


class Toy:
    """A decoder that writes 2s and 3s, and mostly ends once it has written a 3."""

    def __init__(self, rows):
        self.threes = np.zeros(rows)

    def select(self, rows):
        self.threes = self.threes[rows]

    def advance(self, previous, best=0):
        threes = self.threes + (previous == 3).cumsum(axis=0)
        self.threes, ends = threes[-1], np.where(threes > 0, 0.9, 0.1)
        log_probs = np.log(np.outer(1 - ends, [0, 0, 0.7, 0.3]) + np.outer(ends, [0, 1, 0, 0]) + 1e-300)
        tokens = np.argsort(-log_probs)[:, :best]
        return {
            "log_probs": log_probs,
            "best_tokens": tokens,
            "best_log_probs": -np.sort(-log_probs)[:, :best],
        }


def test_search_sampling_and_scoring_run_on_a_toy_decoder():
    expected = {(END,): 0.1, (3, END): 0.27 * 0.9, (2, 2, 2): 0.63**3}
    long, short = search.beam_search(Toy(2), [3, 1], 3)
    assert {p.ids: math.exp(sum(p.log_probs)) for p in long.paths} == pytest.approx(expected)
    assert [p.ids for p in short.paths] == [(2,), (3,), (END,)]
    scored = search.score(Toy(3), list(expected))
    assert [math.exp(sum(p.log_probs)) for p in scored] == pytest.approx(list(expected.values()))
    drawn = Counter(p.ids for p in search.sample(Toy(1), 5000, 3, seed=0))
    assert {ids: drawn[ids] / 5000 for ids in expected} == pytest.approx(expected, abs=0.025)


@pytest.mark.parametrize(("size", "k"), [(6000, 5), (6000, 51), (80, 5), (64, 5), (99, 3)])
def test_the_best_tokens_of_many_rows_are_those_of_topk(size, k):
    torch.manual_seed(0)
    log_probs = torch.randn(40, size)
    torch.testing.assert_close(TorchOperations().best(log_probs, k), tuple(log_probs.topk(k)), atol=0, rtol=0)


@pytest.mark.parametrize("phrase", PHRASES)
@torch.no_grad()
def test_width_one_equals_greedy(tiny, phrase):
    source, ids = tiny.source_tokenizer.encode(phrase), []
    while END not in ids and len(ids) < 2 * len(source) + 10:
        ids.append(int(tiny_module()(Batch.of([source]), Batch.of([[*ids, END]]))[-1].argmax()))
    assert list(tiny.translate(phrase, beam_size=1).hypotheses[0].token_ids) == ids


@pytest.mark.parametrize("phrase", PHRASES)
def test_candidates_are_distinct_ranked_and_equal_to_their_replay(tiny, phrase):
    found = tiny.translate(phrase, beam_size=12, length_penalty=0.7).hypotheses
    assert len({h.text for h in found}) == len(found) > 1
    assert [h.score for h in found] == sorted((h.score for h in found), reverse=True)
    for h in found:
        assert "</s>" not in h.tokens[:-1] and "</s>" not in h.text
        assert h.finished == (h.tokens[-1] == "</s>")
        assert h.score == pytest.approx(sum(h.token_log_probs) / len(h.tokens) ** 0.7)
        assert tiny.score(phrase, h) == pytest.approx(h.log_prob, abs=1e-3)
        np.testing.assert_allclose(tiny.trace(phrase, h).token_log_probs, h.token_log_probs, atol=1e-3)


def test_a_phrase_gives_the_same_alone_and_in_a_batch(tiny):
    results, vectors = tiny.translate_batch(PHRASES), tiny.embed(PHRASES)
    batch = Batch.of(tiny.source_tokenizer.encode_all(PHRASES))
    with torch.no_grad():
        steps = list(tiny_module().encoder.steps(batch))
    for i, phrase in enumerate(PHRASES):
        alone, trace = tiny.translate(phrase), tiny.trace(phrase)
        assert [h.tokens for h in alone.hypotheses] == [h.tokens for h in results[i].hypotheses]
        np.testing.assert_allclose(trace.context, vectors[i], atol=1e-4)
        for gate in ("update", "reset"):
            batched = torch.cat([getattr(step, gate) for step in steps])[batch.rows == i]
            np.testing.assert_allclose(getattr(trace.encoder, gate), batched, atol=1e-4)


def test_the_output_limit_is_per_phrase(tiny_folder):
    saved = checkpoint.load(tiny_folder)
    saved.model.decoder.G.bias.data[END] = -1e4
    endless = saved.translator()
    for result in endless.translate_batch(PHRASES, beam_size=2):
        best = result.hypotheses[0]
        assert (len(best.tokens), best.finished) == (2 * len(result.source_tokens) + 10, False)
    assert len(endless.translate("Tom", max_length=3).hypotheses[0].tokens) == 3


def test_a_prefix_starts_every_candidate_and_is_scored_by_the_model(tiny):
    for h in tiny.translate("The cat sees the dog.", prefix="Ma").hypotheses:
        assert h.text.startswith("Ma")
        assert h.log_prob == pytest.approx(tiny.score("The cat sees the dog.", h), abs=1e-3)


def test_decoding_a_phrases_vector_translates_it(tiny):
    assert tiny.decode(tiny.embed(["The cat sees the dog."])[0]).text == "Le chat voit le chien."


def test_samples_depend_on_the_seed_alone(tiny):
    first, again, other = (tiny.sample("You are very kind.", 30, seed) for seed in (1, 1, 2))
    assert len(first) == 30 and first == again != other
