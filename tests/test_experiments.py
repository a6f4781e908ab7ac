"""The search tree, interventions, single units and decoding from c."""

import csv
import io
from dataclasses import replace

import numpy as np
import pytest
import torch

from encdec import InputError, Intervention, experiments
from encdec.base.config import END
from encdec.candidates import count_samples, rank_translations, why_not
from encdec.engines.pytorch import checkpoint
from encdec.engines.pytorch.batch import Batch
from encdec.export import to_csv
from encdec.survey import survey_units
from encdec.units import inspect_unit, order_units

from .conftest import tiny_module

SOURCE = "The cat sees the dog."


def test_encoder_z_held_at_one_makes_c_the_same_for_every_input(tiny):
    held = Intervention(side="encoder", update=1.0)
    first, second = (tiny.trace(s, intervention=held) for s in (SOURCE, "Good morning!"))
    np.testing.assert_array_equal(first.context, second.context)
    assert (first.encoder.update == 1).all()


@pytest.mark.parametrize("side", ["encoder", "decoder"])
def test_an_intervention_touches_only_its_units_and_side(tiny, side):
    target = tiny.translate(SOURCE).hypotheses[0]
    plain = getattr(tiny.trace(SOURCE, target), side)
    held = tiny.trace(SOURCE, target, Intervention(side, reset=0.25, units=[3, 5]))
    assert (getattr(held, side).reset[:, [3, 5]] == 0.25).all()
    np.testing.assert_array_equal(getattr(held, side).reset[0, 6:], plain.reset[0, 6:])
    assert not (getattr(held, {"encoder": "decoder", "decoder": "encoder"}[side]).reset == 0.25).any()
    silenced = getattr(tiny.trace(SOURCE, target, Intervention(side, silence=True, units=[7])), side)
    assert np.flatnonzero(~silenced.hidden.any(axis=0)).tolist() == [7]


def test_every_candidate_is_a_leaf_and_other_finished_leaves_are_duplicates(tiny_folder, tiny):
    saved, duplicates = checkpoint.load(tiny_folder), 0
    saved.model.decoder.G.bias.data[saved.target.vocabulary.index("▁")] += 15  # spaces add no text
    spacey = saved.translator()
    for translator, source in [(spacey, SOURCE), (tiny, SOURCE), (tiny, "Tom")]:
        tree = translator.search_tree(source, beam_size=50)
        found, paths = tree.translation.hypotheses, {node.token_ids for node in tree.nodes}
        assert tree.translation == translator.translate(source, beam_size=50)
        parents = {ids[:-1] for ids in paths}
        assert parents - {()} == {node.token_ids for node in tree.nodes if node.fate == "open"}
        ends = {node.token_ids: node.rank for node in tree.nodes if node.fate == "candidate"}
        assert ends == {h.token_ids: rank for rank, h in enumerate(found)}
        for node in tree.nodes:
            if node.token_ids[-1] == END and node.fate != "pruned" and node.token_ids not in ends:
                assert (node.fate, node.text) == ("duplicate", found[node.rank].text)
                duplicates += 1
    assert duplicates


@torch.no_grad()
def survivors(translator, source, width):
    """Each step's surviving paths, by scoring every extension with the plain model."""
    ids, live, steps = translator.source_tokenizer.encode(source), {(): 0.0}, []
    while live and len(steps) < 2 * len(ids) + 10:
        extended = {
            (*path, token): total + log_prob
            for path, total in live.items()
            for token, log_prob in enumerate(
                tiny_module()(Batch.of([ids]), Batch.of([[*path, END]]))[-1].tolist()
            )
        }
        steps.append(sorted(extended, key=extended.get, reverse=True)[:width])
        live = {path: extended[path] for path in steps[-1] if path[-1] != END}
        width -= len(steps[-1]) - len(live)
    return steps


@pytest.mark.parametrize("width", [1, 3, 8])
@pytest.mark.parametrize("mine", ["Le chat voit le chien aujourd'hui chat.", "Le chat aime Tom Tom.", "sœur"])
def test_the_reported_pruning_step_matches_brute_force(tiny, width, mine):
    ids, steps = tuple(tiny.target_tokenizer.encode(mine)), [*survivors(tiny, SOURCE, width), []]
    expected = next(step for step, kept in enumerate(steps, 1) if ids[:step] not in kept)
    verdict = why_not(tiny, tiny.search_tree(SOURCE, width), mine)
    assert verdict.left_at == expected
    kept = [(Batch.of([tiny.read(SOURCE).ids]), Batch.of([path]), path) for path in steps[expected - 1]]
    weakest = min((tiny_module()(s, t)[range(len(p)), p].sum().item() for s, t, p in kept), default=None)
    assert verdict.needed == pytest.approx(weakest, abs=1e-3)


@pytest.mark.parametrize("mark", ["?", "!", " ?", " !"])
def test_a_space_before_a_mark_is_read_as_the_model_writes_it(shipped, mark):
    tree = shipped.search_tree("Where is the station?" if "?" in mark else "What a day!")
    assert why_not(shipped, tree, tree.translation.text[:-2] + mark).rank == 1
    assert why_not(shipped, tree, f"Quel chat{mark}").hypothesis.text == f"Quel chat {mark.strip()}"


def test_typed_text_equal_to_a_candidate_is_that_candidate(tiny):
    tree = tiny.search_tree(SOURCE)
    second = tree.translation.hypotheses[1]
    verdicts = rank_translations(tiny, tree, ["Tom Tom", f" {second.text} ", tree.translation.text])
    assert [v.rank for v in verdicts[:2]] == [1, 2]
    assert (verdicts[1].hypothesis, verdicts[1].left_at) == (second, None)
    assert verdicts[2].hypothesis.log_prob == pytest.approx(tiny.score(SOURCE, "Tom Tom"))


def test_sample_counts_count_the_samples(tiny):
    texts = [h.text for h in tiny.sample("You are very kind.", 50, 0)]
    counts = count_samples(tiny, "You are very kind.")
    assert {h.text: n for h, n in counts} == {text: texts.count(text) for text in texts}


@pytest.mark.parametrize("side", ["encoder", "decoder"])
@pytest.mark.parametrize("step", [0, 1, 4])
def test_the_inspectors_numbers_satisfy_the_equations(tiny, side, step):
    at = inspect_unit(tiny, tiny.trace(SOURCE), side, step, 17)
    for value, terms in ((at.update, at.update_terms), (at.reset, at.reset_terms)):
        assert value == pytest.approx(1 / (1 + np.exp(-terms.input - terms.state - terms.context)), abs=1e-4)
    new = at.candidate_terms
    inner = new.state if side == "encoder" else at.reset * (new.state + new.context)
    assert at.candidate == pytest.approx(np.tanh(new.input + inner), abs=1e-4)
    assert at.hidden == pytest.approx(at.update * at.previous + (1 - at.update) * at.candidate, abs=1e-5)


def test_units_are_ordered_longest_memory_first(tiny):
    seen = tiny.trace(SOURCE).encoder
    assert (np.diff(np.log(seen.update).mean(axis=0)[order_units(seen)]) <= 1e-4).all()


def test_units_are_ordered_by_how_much_their_two_gates_vary(tiny):
    swing = np.array([[-1], [1]])  # the variances of z and r add to 0.01, 0.09, 0.08 and 0.16
    gates = {"update": 0.5 + swing * [0.1, 0.3, 0.2, 0.0], "reset": 0.5 + swing * [0.0, 0.0, 0.2, 0.4]}
    seen = replace(tiny.trace(SOURCE).encoder, **gates)
    assert list(order_units(seen, "variance")) == [3, 1, 2, 0]
    assert list(order_units(seen, "index")) == [0, 1, 2, 3]


def test_the_survey_agrees_with_traces_of_single_phrases(tiny):
    phrases = [SOURCE, "Tom helps Mary today.", "A bird", "My sister likes the child."]
    survey, traces = survey_units(tiny, tiny.translate_batch(phrases)), [tiny.trace(p) for p in phrases]
    z, r = (np.concatenate([getattr(t.encoder, g)[1:] for t in traces]) for g in ("update", "reset"))
    expected = np.log(0.5) / np.log(z.clip(1e-6, 1 - 1e-6)).mean(axis=0)
    np.testing.assert_allclose(survey.time_scales("encoder").half_life, expected, rtol=2e-2)
    np.testing.assert_allclose(survey.time_scales("encoder").mean_reset, r.mean(axis=0), atol=1e-5)
    changes = [np.diff([t.decoder.initial[9], *t.decoder.hidden[:, 9]]) for t in traces]
    top, mover = np.argmax([np.abs(c).max() for c in changes]), survey.movers("decoder", 9)[0]
    assert (mover.phrase, mover.step) == (phrases[top], np.abs(changes[top]).argmax())


def test_occlusion_is_the_score_without_each_word(tiny):
    result = experiments.occlude(tiny, SOURCE)
    assert result.words == ["The", "cat", "sees", "the", "dog"]
    without = tiny.score("The sees the dog.", result.target)
    assert result.change[1].sum() == pytest.approx(without - result.target.log_prob, abs=1e-3)
    with pytest.raises(InputError, match="2 to 40 words"):
        experiments.occlude(tiny, "Tom")


def test_comparison_parts_where_the_words_do(tiny):
    result = experiments.compare(tiny, SOURCE, "The cat sees the child.")
    a, b = tiny.embed([SOURCE, "The cat sees the child."])
    assert result.cosine == pytest.approx(a @ b / np.linalg.norm(a) / np.linalg.norm(b), abs=1e-5)
    moved = np.abs(result.difference("encoder", "update")).max(axis=1) > 0
    assert not moved[:4].any() and moved[-1]


def test_a_walk_and_a_reading_path_end_on_their_phrases(tiny):
    stops = experiments.walk(tiny, SOURCE, "Tom helps Mary.", steps=5)
    assert [stops[i].translation.text for i in (0, -1)] == ["Le chat voit le chien.", "Tom aide Mary."]
    np.testing.assert_allclose(stops[2].vector, (stops[0].vector + stops[-1].vector) / 2, atol=1e-6)
    prefixes, vectors = experiments.reading_path(tiny, "Tom helps Mary.")
    assert prefixes == ["Tom", "Tom helps", "Tom helps Mary."]
    np.testing.assert_allclose(vectors[-1], stops[-1].vector, atol=1e-5)


def test_an_analogy_that_takes_a_phrase_from_itself_decodes_the_third(tiny):
    assert experiments.analogy(tiny, SOURCE, SOURCE, "Tom helps Mary.").translation.text == "Tom aide Mary."


def test_text_stays_text_in_an_exported_csv():
    table = {"phrase": ["=1+1", "@me", "-3 degrees", 'a, "b"'], "x": [-1.5, 0, 1, 2]}
    rows = list(csv.reader(io.StringIO(to_csv(table).decode("utf-8-sig"))))
    assert rows[1:] == [["'=1+1", "-1.5"], ["'@me", "0"], ["'-3 degrees", "1"], ['a, "b"', "2"]]
