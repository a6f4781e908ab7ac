"""Going on from a trained model: --start-from, and a recipe's rounds."""

import pytest
import torch

import encdec
from encdec import InputError
from encdec.engines.pytorch import checkpoint
from encdec.store.records import training_history, training_rounds
from encdec.training.recipe import read_recipe

from ..conftest import ROOT
from .test_training import TINY, assert_same_weights, state_of


@pytest.fixture
def first(command, toy_file, tmp_path):
    assert command("train", toy_file, "--out", tmp_path / "first", *TINY, "--max-steps", 8).status == 0
    return tmp_path / "first"


@pytest.fixture
def go_on(command, toy_file, tmp_path, first):
    """Runs round 2 of a recipe, with these settings, from the first model."""

    def run(out, settings, *options):
        recipe = tmp_path / "recipe.toml"
        recipe.write_text(f'preset = "small"\n[[rounds]]\nmax_steps = 99\n[[rounds]]\n{settings}\n')
        rounds = ("--recipe", recipe, "--round", 2, "--start-from", first)
        ran = command("train", toy_file, "--out", tmp_path / out, "--no-map", *rounds, *options)
        assert ran.status == 0, ran.err
        return tmp_path / out

    return run


def test_a_round_begins_with_the_sizes_vocabularies_and_weights_of_the_one_before(first, go_on):
    second = go_on("second", "max_steps = 2\nlearning_rate = 0.0")
    assert encdec.load(second).fingerprint == encdec.load(first).fingerprint
    for name in ("source.model", "target.model", "config.json"):
        assert (second / name).read_bytes() == (first / name).read_bytes()


def test_a_finished_round_can_be_blended_with_its_start(first, go_on):
    settings = 'max_steps = 3\nwarmup_steps = 0\nprecision = "float32"'
    before, after = (encdec.load(folder).weights() for folder in (first, go_on("second", settings)))
    second = go_on("second", f"{settings}\nblend = 0.25", "--resume")
    assert (before["U"] != after["U"]).any() and "count for 25%" in (second / "README.md").read_text()
    for name, weight in encdec.load(second).weights().items():
        assert weight == pytest.approx(0.25 * before[name] + 0.75 * after[name], abs=1e-6)


def test_the_curve_and_the_card_cover_every_round(go_on):
    second = go_on("second", "max_steps = 3")
    history = training_history(training_rounds(second))
    assert {row["round"]: row["step"] for row in history} == {1: 8, 2: 11}
    card = (second / "README.md").read_text()
    assert "1. 8 steps" in card and "2. 3 steps" in card


def test_a_later_round_resumes_to_the_same_weights_and_keeps_its_record(go_on):
    whole = go_on("whole", "max_steps = 8\nsource_embedding_rate = 3")
    go_on("parts", "max_steps = 4\nsource_embedding_rate = 3")
    parts = go_on("parts", "max_steps = 8\nsource_embedding_rate = 3", "--resume")
    assert_same_weights(whole, parts)
    assert [record["steps"] for record in training_rounds(parts)] == [8, 8]


def test_the_source_embeddings_rate_touches_no_other_weight(first, go_on):
    before = checkpoint.load(first).model.state_dict()
    after = state_of(
        go_on("second", "max_steps = 2\nsource_embedding_rate = 0")
    ).checkpoint.model.state_dict()
    assert [name for name in before if torch.equal(before[name], after[name])] == ["encoder.embedding.weight"]


def test_mistakes_with_rounds_are_named(command, toy_file, tmp_path, first):
    recipe, out = ("--recipe", ROOT / "recipes" / "digits.toml"), ("--out", tmp_path / "m")
    for options, cause in (
        ((*out, *recipe, "--round", 2), "--start-from"),
        ((*out, *recipe, "--round", 9, "--start-from", first), "no round 9"),
        ((*out, "--start-from", tmp_path / "absent"), "There is no model"),
        (("--out", first, "--start-from", first, "--overwrite"), "would replace"),
    ):
        ran = command("train", toy_file, *options)
        assert ran.status == 1 and cause in ran.err


def test_a_round_does_not_resume_from_other_weights(command, toy_file, first, go_on):
    second = go_on("second", "max_steps = 2")
    assert command("train", toy_file, "--out", first, *TINY, "--max-steps", 9, "--resume").status == 0
    ran = command("train", toy_file, "--out", second, "--start-from", first, "--resume")
    assert ran.status == 1 and "did not begin from" in ran.err


def test_pairs_the_wrong_way_round_for_the_model_are_refused(command, tmp_path):
    pairs = tmp_path / "pairs.tsv"
    pairs.write_text("French\tEnglish\n" + "".join(f"chat {n}\tcat {n}\n" for n in range(30)))
    ran = command("train", pairs, "--out", tmp_path / "m", "--start-from", "en-fr")
    assert ran.status == 1 and "fr to en" in ran.err and "--swap" in ran.err


def test_a_round_changes_only_what_it_names_in_a_table(tmp_path):
    path = tmp_path / "recipe.toml"
    path.write_text("[augmentation]\nnumbers = 0.7\n[[rounds]]\naugmentation.casual = 0.9\n")
    augmentation = read_recipe(path)[0].augmentation
    assert (augmentation.numbers, augmentation.casual) == (0.7, 0.9)


def test_a_recipe_extends_another_but_not_itself(tmp_path):
    base, path = tmp_path / "base.toml", tmp_path / "recipe.toml"
    base.write_text("dropout = 0.3\nseed = 1\n[model]\nhidden_size = 40\n")
    path.write_text('extends = "base.toml"\nseed = 2\nmodel.architecture = "ungated"\n')
    recipe = read_recipe(path)[0]
    assert (recipe.dropout, recipe.seed, recipe.model.hidden_size, recipe.model.gated) == (0.3, 2, 40, False)
    base.write_text('extends = "recipe.toml"\n')
    with pytest.raises(InputError, match="extends itself"):
        read_recipe(path)
