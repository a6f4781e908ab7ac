"""The arrays of a trace, and the calls that take many inputs at once."""

import numpy as np
import pytest

from encdec import InputError, Intervention, experiments
from encdec.candidates import count_samples, why_not

SOURCE = "My sister follows the cat today."
PHRASES = [SOURCE, "Tom", "My sister follows a bird.", "My sister", SOURCE, "Mary helps 🦄"]


@pytest.mark.parametrize("side", ["encoder", "decoder"])
@pytest.mark.parametrize("held", [None, Intervention("decoder", update=1.0, units=range(9))])
def test_the_memory_weights_rebuild_every_state(tiny, side, held):
    seen = getattr(tiny.trace("When my sister came home, " * 4, "Ma sœur est rentrée. " * 4, held), side)
    weights, steps = seen.unit_memory(), len(seen.tokens)
    rebuilt = np.einsum("tkh,kh->th", weights, np.vstack([seen.initial, seen.candidate]))
    np.testing.assert_allclose(rebuilt, seen.hidden, atol=1e-4)
    np.testing.assert_allclose(seen.memory(), weights.mean(axis=-1), atol=1e-6)
    np.testing.assert_array_equal(seen.memory(unit=7), weights[..., 7])
    np.testing.assert_allclose(seen.memory().sum(axis=1), np.ones(steps), atol=1e-5)
    assert seen.memory().shape == (steps, steps + 1) and not np.triu(seen.memory(), 2).any()


def test_embeddings_maxout_and_log_probs_follow_from_the_public_weights(tiny):
    w, trace = tiny.weights(), tiny.trace(SOURCE)
    ids, fed = list(trace.decoder.token_ids), trace.decoder.embedding
    np.testing.assert_allclose(trace.encoder.embedding, w["source_embedding"][list(trace.encoder.token_ids)])
    np.testing.assert_allclose(fed, [np.zeros(fed.shape[1]), *w["target_embedding"][ids[:-1]]])
    wide = trace.decoder.hidden @ w["O_h"].T + fed @ w["O_y"].T + w["O_c"] @ trace.context + w["b_O"]
    np.testing.assert_allclose(trace.maxout, np.maximum(wide[:, 0::2], wide[:, 1::2]), atol=1e-4)
    logits = trace.maxout @ w["G"].T + w["b_G"]
    np.testing.assert_allclose(trace.log_probs, logits - np.logaddexp.reduce(logits, 1)[:, None], atol=1e-4)
    np.testing.assert_array_equal(trace.log_probs[range(len(ids)), ids], trace.token_log_probs)


def assert_same(first, second):
    for a, b in zip(first, second, strict=True):
        assert (a.source, a.source_tokens, a.warnings) == (b.source, b.source_tokens, b.warnings)
        assert [h.token_ids for h in a.hypotheses] == [h.token_ids for h in b.hypotheses]
        assert [h.log_prob for h in a.hypotheses] == pytest.approx(
            [h.log_prob for h in b.hypotheses], abs=1e-4
        )


def test_the_translation_so_far_is_that_of_the_source_cut_short(tiny):
    so_far, pieces = tiny.translate_so_far(SOURCE), tiny.translate(SOURCE).source_tokens
    assert [r.source_tokens for r in so_far[:-1]] == [(*pieces[:n], "</s>") for n in range(1, len(pieces))]
    by_text = {result.source: result for result in so_far}
    assert_same([by_text["My sister"], so_far[-1]], map(tiny.translate, ["My sister", SOURCE]))
    assert_same(tiny.translate_so_far(SOURCE, steps=[2, 0]), [so_far[2], so_far[0]])
    whole, none, two = tiny.translate_so_far_batch([SOURCE, "Tom", "Mary helps Tom."], most_steps=[99, 0, 2])
    assert_same(whole + none + two, so_far + tiny.translate_so_far("Mary helps Tom.")[:2])
    frozen = tiny.translate_so_far(SOURCE, 1, intervention=Intervention(update=1.0))
    assert len({result.hypotheses[0].token_ids[:5] for result in frozen}) == 1


def test_trees_searched_together_equal_those_searched_alone(tiny):
    together, alone = tiny.search_trees(PHRASES, 4, 0.5), [tiny.search_tree(p, 4, 0.5) for p in PHRASES]
    assert_same(*([tree.translation for tree in trees] for trees in (together, alone)))
    for a, b in zip(together, alone, strict=True):
        assert {(n.token_ids, n.fate, n.rank) for n in a.nodes} == {
            (n.token_ids, n.fate, n.rank) for n in b.nodes
        }


def test_decoding_vectors_for_their_sources_translates_them(tiny):
    (hidden, c), w = tiny.encode(PHRASES), tiny.weights()
    np.testing.assert_allclose(hidden, [tiny.trace(p).encoder.hidden[-1] for p in PHRASES], atol=1e-5)
    np.testing.assert_allclose(c, np.tanh(hidden @ w["V"].T + w["b_V"]), atol=1e-5)
    assert_same(tiny.decode_batch(c, sources=PHRASES), map(tiny.translate, PHRASES))
    assert tiny.decode_batch(c[::-1], sources=PHRASES)[1].text == tiny.translate(PHRASES[-2]).text
    assert tiny.decode_batch([]) == tiny.replay_batch([], []) == tiny.search_trees([]) == []


def test_samples_keep_a_forced_start_and_the_models_probabilities(tiny):
    counts = count_samples(tiny, SOURCE, 20, prefix="Tom")
    assert sum(n for _, n in counts) == 20 and all(h.text.startswith("Tom") for h, _ in counts)
    assert [h.log_prob for h, _ in counts] == pytest.approx(
        [tiny.score(SOURCE, h) for h, _ in counts], abs=1e-3
    )


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda t: t.translate_so_far("Tom", steps=[9]), "A step must be"),
        (lambda t: t.translate_so_far("Tom", steps=1), "list of steps"),
        (
            lambda t: t.decode_batch(np.zeros((2, 64)), sources=["Tom"]),
            "one vector for each source: 1, not 2",
        ),
        (lambda t: t.decode_batch(np.zeros(64)), "must be 64 numbers"),
        (lambda t: t.replay_batch(["Tom"], "Tom"), "list of translations"),
        (lambda t: t.replay_batch(["Tom"], []), "one translation for each"),
        (lambda t: t.trace("Tom").encoder.memory(unit=64), "0 to 63"),
    ],
)
def test_bad_input_is_refused_with_its_cause(tiny, call, cause):
    with pytest.raises(InputError, match=cause):
        call(tiny)


def test_results_show_as_a_few_lines_and_as_a_table_of_plain_text(tiny):
    source = "Tom sees <b>Mary</b> " * 7
    tree, trace = tiny.search_tree(source, 50), tiny.trace(source)
    results = [
        tree,
        tree.translation,
        tree.translation.hypotheses[0],
        trace,
        trace.encoder,
        why_not(tiny, tree, "<b>"),
    ]
    results += [experiments.occlude(tiny, source), experiments.compare(tiny, source, "Tom")]
    results += [experiments.intervene(tiny, source, Intervention(update=0.5))]
    for result in results:
        assert len(repr(result).splitlines()) <= 18 and len(repr(result)) < 2000
        assert "<table>" in result._repr_html_() and "<b>Mary" not in result._repr_html_()
    assert len(repr([tiny, tiny.phrase_map, experiments.walk(tiny, "Tom", "Mary")])) < 1000
    best = tiny.translate(SOURCE).hypotheses[0]
    assert repr(tiny.translate(SOURCE)).splitlines()[2].split(None, 2)[::2] == [
        f"{best.probability:.1%}",
        best.text,
    ]
