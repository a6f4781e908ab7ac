"""Fitting, naming and storing features, on the toy language."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy.sparse import csr_array

import encdec
from encdec import InputError
from encdec.features import FeatureSet
from encdec.features.labels import Labeller
from encdec.publishing import contents
from encdec.store.feature_file import FILE
from encdec.training.features import autoencoder, fit_features
from encdec.training.features.label_table import LabelTable
from encdec.training.features.naming import CHECKING, name_features
from encdec.training.features.vectors import encode_all

from .. import toy

SOURCES = [source for source, _ in toy.pairs()]


def test_the_fast_encoding_gives_the_c_that_embed_does(tiny):
    found = encode_all(tiny, [tiny.read(source).ids for source in SOURCES], lambda share: None)
    wanted = tiny.embed(SOURCES)
    assert np.square(found - wanted).mean() < 1e-3 * wanted.var(axis=0).mean()


def test_the_sparse_gradients_are_autograds(monkeypatch):
    monkeypatch.setattr(autoencoder, "product_type", lambda: torch.float32)
    vectors = np.random.default_rng(0).normal(size=(200, 12)).astype(np.float16)
    fit = autoencoder.Autoencoder(vectors, csr_array((vectors[:, :3] > 0).astype(np.float32)), 30, 4, seed=0)
    x, weights = (
        fit._standard(torch.from_numpy(vectors)),
        [fit._readers, fit._biases, fit._directions, fit._offset],
    )
    with torch.no_grad():
        fit._find_gradients(x)
    readers, biases, directions, offset = copies = [weight.clone().requires_grad_() for weight in weights]
    responses = x @ fit._whitening @ readers.T + biases
    code = responses.relu() * (responses >= responses.topk(4).values[:, -1:])
    ((code @ directions + offset - x).square().sum() / 2).backward()
    for weight, copy in zip(weights, copies, strict=True):
        torch.testing.assert_close(weight.grad, copy.grad, atol=1e-3, rtol=1e-3)


def test_the_features_explain_most_of_c_and_the_control_stands_beside_them(featured):
    features, c = featured.features, featured.embed(SOURCES)
    code = features.encode(c)
    assert code.features.shape == (len(c), features.most) and (code.strengths >= 0).all()
    explained = 1 - np.square(c - features.decode(code)).sum() / np.square(c - c.mean(axis=0)).sum()
    assert explained > 0.8 and features.scores.explained == pytest.approx(explained, abs=0.05)
    assert features.scores.names_holding > 0.9 and features.untrained_scores != features.scores
    assert {"cat", "Mary", "helps"} <= set(features.by_name)


def named(tiny, pairs, *fires):
    """The names of features that fire, each, on the phrases that a function of the row and the phrase picks."""
    table = LabelTable(Labeller(tiny), pairs, [[] for _ in pairs])
    responses = [[float(one(row, phrase)) for one in fires] for row, (phrase, _) in enumerate(pairs)]
    return name_features(csr_array(np.array(responses, np.float32)), table)


def test_a_name_that_fails_on_phrases_it_was_not_chosen_from_is_not_given(tiny):
    pairs = [toy.pairs()[i] for i in np.random.default_rng(0).permutation(len(SOURCES))]
    naming = named(
        tiny,
        pairs,
        lambda row, phrase: "dog" in phrase,
        lambda row, phrase: ("dog" if row % CHECKING else "cat") in phrase,
        lambda row, phrase: row % 7 == 0,
        lambda row, phrase: False,
        lambda row, phrase: phrase.startswith("Tom"),
    )
    assert naming.names[:3] == ["dog", "", ""] and naming.names[4] == "Tom"
    assert naming.details[4] == "as the first word" and naming.details[0] == "in “the dog”"


def test_grammar_is_named_by_the_french_and_words_that_stand_in_for_each_other_together(tiny):
    verbs, nouns = ([f"{start}{a}{b}" for a in "abcdef" for b in "klmno"] for start in ("v", "n"))
    pairs = [
        (f"{noun} {verb} it now.", "Il a mangé." if i % 3 == 0 else "Il mange.")
        for noun in nouns
        for i, verb in enumerate(verbs)
    ]
    pairs = [pairs[i] for i in np.random.default_rng(0).permutation(len(pairs))]
    naming = named(
        tiny,
        pairs,
        lambda row, phrase: verbs.index(phrase.split()[1]) % 3 == 0,
        lambda row, phrase: phrase.split()[0] in nouns[:2],
    )
    assert naming.names[0] == "past tense" and sorted(naming.names[1].split(" / ")) == nouns[:2]


@pytest.mark.parametrize(
    ("name", "phrase", "holds"),
    [
        ("not", "She doesn't sing.", True),
        ("play", "They were playing.", True),
        ("tired", "This tires me.", True),
        ("take", "She took it.", True),
        ("what's", "What's that?", True),
        ("what's", "What was that?", False),
        ("hat", "He hated it.", False),
        ("new", "Good news!", False),
        ("big / large", "A large dog", True),
        ("do you", "You do.", False),
        ("do you", "Do you swim?", True),
        ("question mark", "Why?", True),
        ("past tense", "Never.", False),
    ],
)
def test_whether_a_name_is_true_of_a_phrase(tiny, name, phrase, holds):
    assert Labeller(tiny).holds(name, phrase, "Mais jamais.") == holds


def test_the_file_quotes_no_phrase_and_is_published(featured):
    stored = (featured.folder / FILE).read_bytes()
    assert not any(source.rstrip(".").encode() in stored for source in SOURCES)
    assert contents.model_files(featured, None, with_corpus=False)[f"model/{FILE}"] == stored


def test_features_of_other_weights_a_damaged_file_and_none_are_each_refused(featured, tiny_folder):
    with pytest.raises(InputError, match=r"has no features\. Fit them with: encdec features"):
        _ = encdec.load(tiny_folder).features
    replace(featured.features, fingerprint="other").save(tiny_folder)
    with pytest.raises(InputError, match="made for other weights"):
        _ = encdec.load(tiny_folder).features
    (tiny_folder / FILE).write_bytes((featured.folder / FILE).read_bytes()[:-99])
    with pytest.raises(InputError, match="damaged"):
        FeatureSet.load(tiny_folder)


def test_vectors_in_the_cache_are_not_encoded_again(tiny, tmp_path):
    reports = [], []
    first, second = (fit_features(tiny, SOURCES, cache=tmp_path, report=said.append) for said in reports)
    assert (reports[0].count("Encoding"), reports[1].count("Encoding")) == (2, 0)
    np.testing.assert_array_equal(first.directions.values, second.directions.values)


def test_the_command_fits_exports_and_replaces_only_when_told(command, tiny_folder, tmp_path):
    (phrases := tmp_path / "phrases.txt").write_text("\n".join(SOURCES))
    ran = command("features", phrases, "--model", tiny_folder, "--size", 50)
    assert ran.status == 0 and "Fitting 50 features" in ran.err and "Untrained" in ran.out
    assert "--overwrite" in command("features", phrases, "--model", tiny_folder).err
    assert command("features", "--model", tiny_folder, "--export", tmp_path / "f.npz").status == 0
    arrays, t = np.load(tmp_path / "f.npz"), encdec.load(tiny_folder)
    c, code = t.embed(SOURCES[:1])[0], t.features.encode(t.embed(SOURCES[:1]))
    responses = arrays["readers"] @ (c - arrays["centre"]) + arrays["biases"]
    assert set(code.features[0]) <= set(np.argsort(-responses)[: round(1.5 * arrays["most"])])
    rebuilt = arrays["centre"] + code.strengths[0] @ arrays["directions"][code.features[0]]
    np.testing.assert_allclose(rebuilt, t.features.decode(code)[0], atol=1e-5)
    assert arrays["names"].tolist() == t.features.names and arrays["directions"].shape == (50, len(c))


def test_the_command_refuses_too_few_phrases_with_the_number_needed(command, tiny_folder, tmp_path):
    (phrases := tmp_path / "phrases.txt").write_text("\n".join(SOURCES[:40] * 20))
    ran = command("features", phrases, "--model", tiny_folder)
    assert ran.status == 1 and "at least 320 different phrases, and these are 40" in ran.err
    assert not (tiny_folder / FILE).exists()
    assert "has attention" in command("features", phrases, "--model", "digits-attention").err
