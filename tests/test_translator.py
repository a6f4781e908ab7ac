"""What the translator accepts, refuses and warns of."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import encdec
from encdec import InputError, Intervention
from encdec.base.config import END, UNKNOWN
from encdec.base.text import normalise

from . import toy


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda t: t.translate(""), "empty"),
        (lambda t: t.translate(" \u00a0\n\u200b"), "empty"),
        (lambda t: t.translate("a" * 1001), "1,000 characters"),
        (lambda t: t.translate(None), "must be text"),
        (lambda t: t.translate("a", beam_size=0), "1 to 50"),
        (lambda t: t.translate("a", beam_size=51), "1 to 50"),
        (lambda t: t.translate("a", beam_size=2.5), "whole number"),
        (lambda t: t.translate("a", length_penalty=float("nan")), "length penalty"),
        (lambda t: t.translate("a", max_length=0), "max_length"),
        (lambda t: t.translate("a", intervention=Intervention(units=[64], update=1)), "0 to 63"),
        (lambda t: Intervention(update=1.5), "0 to 1"),
        (lambda t: Intervention(side="both"), "'encoder' or 'decoder'"),
        (lambda t: t.translate_batch(["a", ""]), "Phrase 2 is empty"),
        (lambda t: t.embed("a phrase"), "list of phrases"),
        (lambda t: t.score("a", ""), "translation is empty"),
        (lambda t: t.decode(np.zeros(3)), "64"),
        (lambda t: t.decode(np.full(64, np.nan)), "finite"),
        (lambda t: t.sample("a", n=0), "n must be"),
        (lambda t: encdec.load("no-such-model"), "en-fr"),
        (lambda t: encdec.load(device="abacus"), "cpu, cuda"),
    ],
)
def test_bad_input_is_refused_with_its_cause(tiny, call, cause):
    with pytest.raises(InputError, match=cause):
        call(tiny)


def test_no_phrases_give_no_results(tiny):
    assert tiny.translate_batch([]) == []
    assert tiny.embed([]).shape == (0, 64)


def test_unknown_characters_are_shown(tiny):
    result = tiny.translate("Tom likes 🦄")
    assert "<unk>" in result.source_tokens
    assert "🦄" in result.warnings[0]


def test_a_long_phrase_is_translated_with_a_warning(tiny):
    result = tiny.translate("the cat " * 125)
    assert result.text
    assert "trained on up to" in result.warnings[0]


def test_typography_does_not_change_what_is_read(tiny):
    typed, plain = tiny.read("It’s\u00a0a cafe\u0301\u202f!"), tiny.read("It's a café !")
    assert typed == plain


def test_capitals_are_lowered_aloud(tiny_folder):
    config = tiny_folder / "config.json"
    config.write_text(config.read_text().replace('"fold_capitals": false', '"fold_capitals": true'))
    folding = encdec.load(tiny_folder)
    result = folding.translate("WHERE IS THE STATION?")
    assert result.source == "where is the station?"
    assert "Capitals" in result.warnings[0]
    assert folding.read("I live in the US.").text == "I live in the US."


@given(st.text("".join({c for _, target in toy.pairs() for c in target} | {"’", "\u00a0", "\t"})))
def test_known_text_survives_the_tokenizer(tiny, text):
    tokenizer = tiny.target_tokenizer
    assert tokenizer.decode(tokenizer.encode(text)) == normalise(text)


@given(st.text(st.characters(exclude_categories=[]) | st.sampled_from("▁\0\ufffd ab"), max_size=30))
def test_no_character_is_dropped_silently(tiny, text):
    tokenizer = tiny.source_tokenizer
    ids, unknown = tokenizer.encode(text), tokenizer.unknown_characters(text)
    assert ids.index(END) == len(ids) - 1
    assert (UNKNOWN in ids) == bool(unknown)
    known = [c for c in normalise(text) if c not in unknown and c != " "]
    assert [c for c in tokenizer.decode(ids) if c not in " \ufffd"] == known


@given(st.text())
def test_normalising_twice_changes_nothing(text):
    assert normalise(normalise(text)) == normalise(text)


def test_public_weights_reproduce_the_first_update_gate(tiny):
    w, trace = tiny.weights(), tiny.trace("Tom sees Mary.")
    e = w["source_embedding"][trace.encoder.token_ids[0]]
    np.testing.assert_allclose(trace.encoder.update[0], 1 / (1 + np.exp(-w["W_z"] @ e - w["b_z"])), atol=1e-5)


def test_threads_can_share_a_translator(tiny):
    sources = [source for source, _ in toy.pairs()[:60]]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(tiny.translate, sources)) == [tiny.translate(source) for source in sources]


def test_translating_and_placing_import_nothing_heavy():
    code = (
        "import sys, encdec; t = encdec.load(); t.translate('a'); t.phrase_map.locate(t.embed(['a'])[0]);"
        "print({'gradio', 'plotly', 'umap', 'sklearn', 'torch._dynamo'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
