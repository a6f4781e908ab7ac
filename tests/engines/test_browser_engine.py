"""NumPy against PyTorch, and our byte pairs against SentencePiece, with no browser."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import encdec
from encdec import InputError, Intervention
from encdec.base.config import ARCHITECTURES
from encdec.engines.browser.loading import load
from encdec.engines.browser.operations import NumpyOperations
from encdec.engines.browser.pieces import BytePairs
from encdec.engines.pytorch import checkpoint
from encdec.mapping import collection
from encdec.model.tokenizer import Tokenizer

from ..model.test_architectures import PHRASES, network


@pytest.fixture
def both(tiny, tmp_path):
    def made(architecture, precision):
        sides = tiny.source_tokenizer, tiny.target_tokenizer
        checkpoint.save(
            checkpoint.Checkpoint(network(architecture, *map(len, sides)), *sides), tmp_path, precision
        )
        return encdec.load(tmp_path), load(tmp_path)

    return made


@pytest.mark.parametrize("architecture", ARCHITECTURES)
@pytest.mark.parametrize(("precision", "close"), [("float32", 1e-4), ("float16", 1e-4), ("int8", 0.02)])
def test_search_scores_and_weights_are_pytorchs(both, architecture, precision, close):
    torch, ours = both(architecture, precision)
    wanted, found = (t.translate_batch(PHRASES, 4, max_length=4) for t in (torch, ours))
    assert [result.text for result in found] == [result.text for result in wanted]
    scored = ours.replay_batch(PHRASES, [result.hypotheses[0] for result in wanted])
    assert [h.log_prob for h in scored] == pytest.approx(
        [r.hypotheses[0].log_prob for r in wanted], abs=close
    )
    np.testing.assert_allclose(ours.embed(PHRASES), torch.embed(PHRASES), atol=close)
    np.testing.assert_equal(ours.weights(), torch.weights())
    assert (ours.fingerprint, repr(ours)) == (torch.fingerprint, repr(torch))


@pytest.mark.parametrize(
    ("architecture", "held"),
    [
        *(
            (name, Intervention(side, silence=[1, 4]))
            for name in ARCHITECTURES
            for side in ("encoder", "decoder")
        ),
        ("cho", Intervention("encoder", update=0.9, units=[0, 2])),
        ("attention", Intervention("decoder", update=0.2, reset=0.0)),
        ("attention", Intervention("decoder", context="mean", donor=PHRASES[1:3], steps=[1])),
        ("ungated", Intervention(donor=PHRASES[2], steps=[-2], units=[1])),
    ],
)
def test_every_array_of_an_intervention_is_pytorchs(both, architecture, held):
    wanted, found = (t.trace(PHRASES[0], "Le chat voit Tom.", held) for t in both(architecture, "float32"))
    for a, b in ((wanted, found), (wanted.encoder, found.encoder), (wanted.decoder, found.decoder)):
        arrays = [name for name, x in vars(a).items() if isinstance(x, np.ndarray)]
        assert len(arrays) >= 3
        for name in arrays:
            np.testing.assert_allclose(
                getattr(b, name), getattr(a, name), atol=1e-4, strict=True, err_msg=name
            )


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_some_rows_of_a_weight_are_those_of_the_whole(both, architecture):
    for translator in both(architecture, "int8"):
        for name, whole in translator.network.weights().items():
            for rows in (0, [-1, 0], [], slice(None)):
                np.testing.assert_array_equal(translator.network.weight(name, rows), whole[rows], strict=True)


def test_sizes_that_do_not_match_are_refused(tiny_folder):
    config = json.loads((tiny_folder / "config.json").read_bytes())
    (tiny_folder / "config.json").write_text(json.dumps(config | {"hidden_size": 9}))
    with pytest.raises(InputError, match="do not match"):
        load(tiny_folder)


@pytest.fixture(scope="module")
def cutters(shipped):
    return [
        (side, Tokenizer(side.model, side.fold_capitals, pieces=BytePairs))
        for side in (shipped.source_tokenizer, shipped.target_tokenizer)
    ]


def test_the_collection_is_cut_as_sentencepiece_cuts_it(cutters, shipped):
    for (theirs, ours), texts in zip(
        cutters, (collection().phrases, shipped.phrase_map.translations), strict=True
    ):
        assert ours.vocabulary == theirs.vocabulary and ours.encode_all(texts) == theirs.encode_all(texts)


@given(
    text=st.text("aelstTé '-.,19<>/unk猫🦄▁\u00a0", max_size=20),
    ids=st.lists(st.integers(0, 400), max_size=6),
)
def test_any_text_is_cut_and_any_ids_are_spelt_alike(cutters, text, ids):
    for theirs, ours in cutters:
        assert (ours.encode(text), ours.decode(ids)) == (theirs.encode(text), theirs.decode(ids))


@given(
    seed=st.integers(0, 99),
    size=st.integers(1, 300),
    k=st.integers(1, 13),
    levels=st.sampled_from([2, 10**6]),
)
def test_the_best_of_each_row_are_those_of_a_sort_even_among_ties(seed, size, k, levels):
    x, k = np.random.default_rng(seed).integers(levels, size=(3, size)).astype(np.float32), min(k, size)
    np.testing.assert_array_equal(NumpyOperations().best(x, k)[1], np.argsort(-x, kind="stable")[:, :k])
