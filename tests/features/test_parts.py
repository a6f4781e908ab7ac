"""A phrase's parts, and translating without one."""

import subprocess
import sys

import numpy as np
import pytest

from encdec import InputError
from encdec.engines.browser.features import CompactFeatures
from encdec.engines.browser.operations import plain_product
from encdec.features import Feature, adding, find, parts, set_apart, split, without
from encdec.features.edits import TAKING
from encdec.features.splitting import appearances, with_pieces_joined

from .test_fit import SOURCES

TEXT = "The cat sees Mary today."


def part(t, name):
    return next(one for one in parts(t, TEXT) if one.name == name)


def test_the_parts_add_up_to_c_and_each_name_is_one_part(featured):
    found = split(featured, TEXT)
    total = sum(one.vector for one in (*found.parts, found.unnamed, found.unexplained))
    np.testing.assert_allclose(featured.features.centre + total, featured.embed([TEXT])[0], atol=1e-5)
    names, strengths = zip(*((one.name, one.strength) for one in found.parts), strict=True)
    assert {"cat", "sees", "Mary"} <= set(names) and len(set(names)) == len(names)
    assert list(strengths) == sorted(strengths, reverse=True)
    assert all(feature.name == one.name for one in found.parts for feature in one.features)


@pytest.mark.parametrize(
    ("text", "named", "joined"),
    [
        ("I like penguins.", {"like": [0], "…eng": [2], "…ins": [1]}, {"like": [0], "penguins": [1, 2]}),
        ("I like penguins.", {"…u": [0], "…ics": [1]}, {"…u": [0], "…ics": [1]}),
        ("I like penguins.", {"penguin": [1], "…u": [0]}, {"penguin": [0, 1]}),
        ("Yesterday in Oslo", {"…esterday": [0], "os…": [1]}, {"yesterday": [0], "Oslo": [1]}),
        ("a part-time job", {"…ime": [0]}, {"time": [0]}),
    ],
)
def test_the_pieces_of_a_word_are_one_part_if_they_spell_half_of_it(shipped, text, named, joined):
    assert with_pieces_joined(shipped, text, named) == joined


def test_with_nothing_taken_out_the_translation_is_the_usual_one(featured):
    usual = featured.translate(TEXT).text
    assert without(featured, TEXT, []).text == without(featured, TEXT, parts(featured, TEXT), 0).text == usual


def test_a_part_is_taken_out_by_the_least_amount_that_has_an_effect(featured):
    cat, c = part(featured, "cat"), featured.embed([TEXT])[0]
    texts = (featured.decode(c + amount * cat.vector).text for amount in TAKING)
    first = next(text for text in texts if text != featured.translate(TEXT).text)
    assert without(featured, TEXT, [cat]).text == first and "chat" not in first and "voit" in first


def test_adding_a_feature_brings_its_word(featured):
    assert "aide" in adding(featured, TEXT, find(featured, "helps")[0]).text


def test_a_part_appears_at_its_own_word(featured):
    chosen = [part(featured, name) for name in ("sees", "Mary")]
    assert [TEXT[start:end] for start, end in appearances(featured, TEXT, chosen)] == ["sees", "Mary"]


def test_find_takes_any_form_of_a_word_and_gives_the_maps_phrases(featured):
    for query in ("dog", " DOGS ", "do"):
        assert find(featured, query)[0].name == "dog"
    dog = find(featured, "dog")[0]
    assert find(featured, f"#{dog.index}") == [dog] and find(featured, "zebra") == []
    assert np.linalg.norm(dog.direction) == pytest.approx(1, abs=0.01)
    assert dog.examples and all("dog" in phrase for phrase in dog.examples)
    responses = dog.responses_to(featured.embed(dog.examples))
    assert (np.diff(responses) < 0.02).all()
    other, cosine = dog.nearest()[0]
    assert other != dog and cosine == pytest.approx(dog.direction @ other.direction, abs=1e-4)


def test_what_sets_a_group_apart_is_what_it_was_chosen_by(featured):
    groups = ([source for source in SOURCES if ("follows" in source) == wanted] for wanted in (True, False))
    first = set_apart(featured, *map(featured.embed, groups))[0]
    assert first.feature.name == "follows" and first.inside > 0.9 and first.outside < 0.1


def test_a_browsers_product_finds_the_same_features(featured):
    c = featured.embed(SOURCES[:30])
    ours, theirs = (
        one.encode(c) for one in (featured.features, CompactFeatures.of(featured.features, plain_product))
    )
    np.testing.assert_array_equal(ours.features, theirs.features)
    np.testing.assert_allclose(ours.strengths, theirs.strengths, atol=1e-3)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda t: parts(t, " "), "empty"),
        (lambda t: find(t, 3), "must be text"),
        (lambda t: without(t, TEXT, ["cat"]), "Expected parts"),
        (lambda t: without(t, TEXT, [], float("nan")), "The amount"),
        (lambda t: Feature(t, 10**6), "feature's number"),
        (lambda t: parts(t.untrained, TEXT), "no features"),
        (lambda t: without(t.untrained, TEXT, parts(t, TEXT)), "other weights"),
    ],
)
def test_a_mistake_is_named(featured, call, cause):
    with pytest.raises(InputError, match=cause):
        call(featured)


def test_using_features_needs_no_torch(featured):
    program = f"""
import sys
from pathlib import Path
from encdec.engines.browser.loading import load
from encdec.features import parts, without
t = load(Path({str(featured.folder)!r}))
print(without(t, {TEXT!r}, parts(t, {TEXT!r})[:1]).text.isascii(), "torch" in sys.modules or "scipy" in sys.modules)
"""
    assert (
        subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout.split()[1]
        == "False"
    )
