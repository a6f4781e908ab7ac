"""Interventions and sweeps, on all three architectures."""

import numpy as np
import pytest
import torch

import encdec.plot
from encdec import InputError, Intervention
from encdec.base.config import ARCHITECTURES, SIDES
from encdec.patching import sweep
from encdec.translator.interventions import aligned

from .model.test_architectures import translator

SOURCE, DONOR, LONGER = "Tom sees Mary.", "Mary sees Tom.", "The cat helps my sister today."
RIGHT, WRONG = "Tom voit Mary.", "Mary voit Tom."


@pytest.fixture(params=ARCHITECTURES)
def t(request, tiny):
    return translator(request.param, tiny)


def quantities(t):
    return ["hidden", "context", *["update", "reset"] * t.config.gated]


@pytest.mark.parametrize("side", SIDES)
def test_a_patch_from_the_sentence_itself_changes_nothing(t, side):
    plain = t.trace(SOURCE)
    for name in quantities(t):
        own = Intervention(side, donor=SOURCE, **{name: "donor"})
        patched = t.trace(SOURCE, t.translate(SOURCE).hypotheses[0], own)
        np.testing.assert_allclose(patched.log_probs, plain.log_probs, atol=1e-4, err_msg=name)


def test_the_donors_whole_last_state_gives_the_donors_translation(t):
    """With attention the decoder sees every state, so it takes them all."""
    donor, steps = (DONOR, None) if t.config.looks_back else (LONGER, [-1])
    swap = Intervention(donor=donor, steps=steps)
    found, wanted = t.translate(SOURCE, max_length=6, intervention=swap), t.translate(donor, max_length=6)
    assert [h.token_ids for h in found.hypotheses] == [h.token_ids for h in wanted.hypotheses]
    assert t.score(SOURCE, RIGHT, swap) == pytest.approx(t.score(donor, RIGHT), abs=1e-4)
    np.testing.assert_allclose(t.embed([SOURCE], swap), t.embed([donor]), atol=1e-5)


@pytest.mark.parametrize("side", SIDES)
def test_a_patch_sets_its_units_at_its_steps_and_nothing_before(t, side):
    plain = getattr(t.trace(SOURCE, RIGHT), side)
    for name in set(quantities(t)) - {"context"}:
        patch = Intervention(side, units=[3, 1], steps=[1, -1], **{name: [0.25, 0.75]})
        found, before = getattr(getattr(t.trace(SOURCE, RIGHT, patch), side), name), getattr(plain, name)
        np.testing.assert_array_equal(found[[1, -1]][:, [3, 1]], [[0.25, 0.75]] * 2)
        np.testing.assert_allclose(found[0], before[0], atol=1e-6)
        np.testing.assert_allclose(np.delete(found[1], [1, 3]), np.delete(before[1], [1, 3]), atol=1e-6)
        assert found[2, 3] != 0.25


def test_a_mean_and_several_donors_are_averages_and_the_later_patch_wins(t):
    states = [t.trace(donor, RIGHT).encoder.hidden for donor in (DONOR, LONGER)]
    patches = [
        Intervention(hidden="mean", donor=[DONOR, LONGER], steps=[0]),
        Intervention(donor=[DONOR, LONGER], steps=[-1]),
        Intervention(hidden=2.0, units=[0], steps=[0]),
    ]
    found = t.trace(SOURCE, RIGHT, patches).encoder.hidden
    np.testing.assert_allclose(found[0], [2, *np.concatenate(states).mean(axis=0)[1:]], atol=1e-5)
    np.testing.assert_allclose(found[-1], (states[0][-1] + states[1][-1]) / 2, atol=1e-5)


def test_a_batch_is_patched_as_each_of_its_phrases_alone(t):
    """They begin alike, and so share rows until a patch parts them."""
    phrases = ["Tom sees", "Tom sees the cat today.", "Tom", SOURCE]
    patches = [
        Intervention(donor=LONGER, steps=[-2]),
        Intervention("decoder", hidden=0.5, steps=[0], units=[2]),
    ]
    together = t.translate_batch(phrases, 3, max_length=4, intervention=patches)
    for phrase, found in zip(phrases, together, strict=True):
        wanted = t.translate(phrase, 3, max_length=4, intervention=patches).hypotheses[0]
        assert found.hypotheses[0].log_prob == pytest.approx(wanted.log_prob, abs=1e-4)
        assert t.score(phrase, wanted, patches) == pytest.approx(wanted.log_prob, abs=1e-4)


def test_the_decoders_c_is_patched_from_its_step_on(t):
    plain = t.trace(SOURCE, RIGHT)
    found = t.trace(SOURCE, RIGHT, Intervention("decoder", context=0.0, steps=[2])).log_probs
    assert (np.abs(found - plain.log_probs).max(axis=1) > 1e-3).tolist()[:3] == [False, False, True]


def test_an_edited_c_is_scored_traced_and_decoded_alike(tiny):
    c = tiny.embed([SOURCE, LONGER]).mean(axis=0)
    best, edit = tiny.decode(c).hypotheses[0], Intervention(context=c)
    assert tiny.score(DONOR, best, edit) == pytest.approx(best.log_prob, abs=1e-4)
    np.testing.assert_array_equal(tiny.trace(DONOR, best, edit).context, c)
    assert tiny.decode(0 * c, intervention=edit).text == best.text


def test_unequal_sources_are_aligned_by_the_ends_of_their_words():
    source, donor = ["▁a", "▁b", "c", "d", "▁e", "</s>"], ["▁a", "x", "▁b", "▁e", "</s>"]
    assert (aligned(source, donor), aligned(donor, source)) == ([1, 2, 2, 2, 3, 4], [0, 0, 3, 4, 5])


def test_words_are_aligned_even_where_the_numbers_of_tokens_happen_to_match():
    source, donor = ["▁the", "▁lion", "▁sleep", "s", "</s>"], ["▁the", "▁lion", "s", "▁sleep", "</s>"]
    assert (aligned(source, donor), aligned(donor, source)) == ([0, 2, 3, 3, 4], [0, 1, 1, 3, 4])


def test_a_word_takes_the_state_at_the_end_of_the_donors_word_counted_from_either_end(tiny):
    source, donor = "Tom sees Tommy.", "Tommy sees Tom."
    assert len(tiny.read(source).ids) == len(tiny.read(donor).ids)
    ours, theirs = (len(tiny.read(word).ids) - 2 for word in ("Tom", "Tommy"))
    wanted = tiny.trace(donor).encoder.hidden[theirs]
    for step in (ours, ours - len(tiny.read(source).ids)):
        found = tiny.trace(source, RIGHT, Intervention(donor=donor, steps=[step])).encoder.hidden[ours]
        np.testing.assert_allclose(found, wanted, atol=1e-5)
    by_hand = Intervention(hidden=wanted, steps=[ours])
    margin = tiny.score(source, RIGHT, by_hand) - tiny.score(source, WRONG, by_hand)
    swept = sweep(tiny, source, donor, RIGHT, WRONG, ours)
    assert ours < theirs and swept.margin + swept.by_step[ours] == pytest.approx(margin, abs=1e-3)


def test_the_end_is_swept_whatever_the_lengths(tiny):
    found = sweep(tiny, SOURCE, LONGER, RIGHT, WRONG)
    donors_margin = tiny.score(LONGER, RIGHT) - tiny.score(LONGER, WRONG)
    assert found.margin + found.by_step[-1] == pytest.approx(donors_margin, abs=1e-3)
    assert np.isnan(found.by_step[:-1]).all() and np.isfinite(found.by_unit).all()
    assert "nan" not in repr(found) and encdec.plot.sweep(found).data[0].y[-1] == found.by_step[-1]


def test_numbers_follow_the_order_of_the_units_even_when_all_are_listed(tiny):
    size = tiny.config.hidden_size
    patch = Intervention(hidden=np.arange(size), units=range(size)[::-1], steps=[0])
    assert tiny.trace(SOURCE, RIGHT, patch).encoder.hidden[0].tolist() == list(range(size))[::-1]


def test_a_tensor_that_needs_a_gradient_is_taken_as_its_numbers(tiny):
    c = tiny.embed([SOURCE])[0]
    tensor = torch.tensor(c, requires_grad=True) * 1
    assert tiny.decode(tensor).text == tiny.decode(c).text
    assert Intervention(context=tensor) == Intervention(context=c)


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda t: Intervention(), "changes nothing"),
        (lambda t: Intervention("decoder", silence=[]), "changes nothing"),
        (lambda t: Intervention(update=0, units=[]), "changes nothing"),
        (lambda t: Intervention(update=0, steps=[]), "changes nothing"),
        (lambda t: Intervention(hidden="mean"), "needs a donor"),
        (lambda t: Intervention(hidden="zero"), "'donor' or 'mean'"),
        (lambda t: Intervention(update=1, donor=DONOR), "donor is not used"),
        (lambda t: Intervention(context=0, steps=[1]), "makes c once"),
        (lambda t: Intervention(hidden={3: 0.5, 7: 1.0}, units=[3, 7]), "not a dict"),
        (lambda t: Intervention(silence={3: True, 7: False}), "list of unit numbers"),
        (lambda t: Intervention(hidden=[0.5, 1.0], units={7, 3}), "no order"),
        (lambda t: t.decode(np.full(t.config.hidden_size, 2e6)), r"holds 2e\+06"),
        (lambda t: t.decode(np.full(t.config.hidden_size, np.nan)), "holds nan"),
        (lambda t: t.with_weights({"U_z": t.weights()["U_z"] + np.inf}), "holds inf"),
        (lambda t: Intervention(donor=" "), "The donor"),
        (lambda t: t.translate(SOURCE, intervention=[]), "changes nothing"),
        (lambda t: t.translate(SOURCE, intervention="h"), "must be an Intervention"),
        (lambda t: t.embed([SOURCE], Intervention("decoder", silence=True)), "changes nothing"),
        (lambda t: t.decode(t.embed([SOURCE])[0], intervention=Intervention(silence=True)), "No source"),
        (lambda t: t.embed([SOURCE], Intervention(hidden=[1, 2])), "has 2 numbers"),
        (lambda t: t.embed([SOURCE], Intervention(hidden=0, steps=[40])), "no step 40"),
        (lambda t: t.embed([SOURCE], Intervention(donor=LONGER, steps=[1])), "cannot be matched"),
        (lambda t: t.embed([LONGER], Intervention(donor="Tom", steps=[-4])), "donor has no step -4"),
        (lambda t: t.score(SOURCE, RIGHT, Intervention("decoder", hidden=0, steps=[40])), "no step 40"),
        (
            lambda t: t.translate(SOURCE, intervention=Intervention("decoder", hidden=0, steps=[40])),
            "no step 40",
        ),
        (lambda t: t.translate(SOURCE, intervention=Intervention("decoder", hidden=0, steps=[-1])), "from 0"),
        (lambda t: t.with_weights({"U_x": 0}), "no weight 'U_x'"),
        (lambda t: t.with_weights({"U_z": np.zeros(3)}), "of shape"),
        (lambda t: sweep(t, SOURCE, LONGER, RIGHT, WRONG, step=1), "cannot be matched"),
        (lambda t: sweep(t, SOURCE, DONOR, RIGHT, RIGHT), "the same"),
        (lambda t: sweep(t, SOURCE, DONOR, RIGHT, WRONG, step=40), "The step"),
        (lambda t: sweep(t, SOURCE, SOURCE, RIGHT, WRONG).share([1]), "no effect"),
    ],
)
def test_what_would_do_nothing_or_is_not_there_is_refused(tiny, call, said):
    with pytest.raises(InputError, match=said):
        call(tiny)


@pytest.mark.parametrize("donor", [DONOR, "Tommy sees Mary."])
def test_a_sweep_equals_its_patches_run_one_by_one(t, donor, monkeypatch):
    def margin(patch=None):
        return t.score(SOURCE, RIGHT, patch) - t.score(SOURCE, WRONG, patch)

    def effect(step, units=None):
        return margin(Intervention(donor=donor, steps=[step], units=units)) - margin()

    monkeypatch.setattr("encdec.patching.PATCHES_AT_ONCE", 3)
    found = sweep(t, SOURCE, donor, RIGHT, WRONG, step=1)
    np.testing.assert_allclose(found.by_step, [effect(i) for i in range(len(found.tokens))], atol=1e-3)
    np.testing.assert_allclose(
        found.by_unit, [effect(1, [u]) for u in range(t.config.hidden_size)], atol=1e-3
    )
    assert (found.margin, found.effect([0, 2])) == pytest.approx((margin(), effect(1, [0, 2])), abs=1e-3)
    assert np.abs(found.by_unit).max() > 0.01 and found.share(range(t.config.hidden_size)) == pytest.approx(
        1, 0.01
    )
    np.testing.assert_allclose(encdec.plot.sweep(found).data[0].y, found.by_step)


def test_every_edited_weight_counts_and_the_original_stays(t):
    before = t.score(SOURCE, RIGHT)
    assert t.with_weights(t.weights()).score(SOURCE, RIGHT) == pytest.approx(before, abs=1e-4)
    for name, weight in t.weights().items():
        assert abs(t.with_weights({name: -weight}).score(SOURCE, RIGHT) - before) > 1e-4, name
    assert t.score(SOURCE, RIGHT) == before


def test_an_edit_of_a_shared_and_scaled_table_is_not_undone(shipped):
    weights, before = shipped.weights(), shipped.score(SOURCE, RIGHT)
    assert shipped.with_weights(weights).score(SOURCE, RIGHT) == pytest.approx(before, abs=1e-3)
    weights["G"][:] = weights["b_G"][:] = 0
    uniform = -np.log(len(shipped.target_tokenizer)) * len(shipped.target_tokenizer.encode(RIGHT))
    assert shipped.with_weights(weights).score(SOURCE, RIGHT) == pytest.approx(uniform, abs=1e-3)


def test_the_gates_of_chosen_units_are_drawn_alone_and_named(tiny):
    trace = tiny.trace(SOURCE)
    figure = encdec.plot.gates(trace, units=[7, 2])
    drawn = {each.name: each for each in figure.data}
    np.testing.assert_array_equal(drawn["z"].z, trace.encoder.update[:, [7, 2]].T)
    np.testing.assert_allclose(drawn["mean r"].y, trace.encoder.reset[:, [7, 2]].mean(axis=1))
    assert figure.layout.yaxis2.ticktext == ("7", "2")
