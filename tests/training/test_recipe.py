"""The ingredients of the training mix."""

from random import Random

from encdec.training.data.alignment import consistent_spans
from encdec.training.data.augment import Augmenter
from encdec.training.data.cldr import cldr_pairs
from encdec.training.recipe import Augmentation, read_recipe

from .. import toy
from ..conftest import ROOT


def test_spans_with_a_link_to_the_outside_are_not_phrases():
    # "the black cat" and "le chat noir"
    spans = {(s.start, s.stop, t.start, t.stop) for s, t in consistent_spans([(0, 0), (1, 2), (2, 1)], 5)}
    assert spans == {(0, 1, 0, 1), (1, 2, 2, 3), (2, 3, 1, 2), (1, 3, 1, 3), (0, 3, 0, 3)}


def test_phrases_command_finds_the_toy_phrases(command, toy_file, tmp_path):
    assert command("phrases", toy_file, "--out", tmp_path / "table.tsv").status == 0
    table = {tuple(line.split("\t")) for line in (tmp_path / "table.tsv").read_text("utf-8").splitlines()}
    assert {("sees the cat", "voit le chat"), ("my sister", "ma sœur")} <= table
    assert "--overwrite" in command("phrases", toy_file, "--out", tmp_path / "table.tsv").err


def test_names_and_numbers_change_on_both_sides_alike():
    settings = Augmentation(names=1, numbers=1, name_groups=[["Tom", "Adam"]], elisions=["de"])
    for seed in range(20):
        source, target = Augmenter(settings, Random(seed))(("Tom's 12 cats", "les 12 chats de Tom"))
        name, number, _ = source.split()
        assert target == f"les {number} chats " + {"Tom's": "de Tom", "Adam's": "d'Adam"}[name]


def test_casual_typing_leaves_the_target_alone():
    vary = Augmenter(Augmentation(casual=1, apostrophes=0.5), Random(0))
    varied = {vary(("I'm here.", "Je suis là.")) for _ in range(100)}
    assert {target for _, target in varied} == {"Je suis là."}
    assert ("im here", "Je suis là.") in varied


def test_cldr_gives_names_and_durations():
    pairs = cldr_pairs(("en", "fr"), [("two", "deux")])
    assert {("Germany", "Allemagne"), ("two days ago", "il y a deux jours")} <= set(pairs)


def test_a_recipe_file_names_its_own_data(command, tmp_path):
    toy.write(tmp_path / "train.tsv")
    toy.write(tmp_path / "dev.tsv", toy.pairs()[:10])
    recipe = tmp_path / "recipe.toml"
    recipe.write_text(
        'preset = "tiny"\nmax_steps = 4\n[data]\ndev = "dev.tsv"\n'
        '[[data.parts]]\nname = "Toy"\nfile = "train.tsv"\ncredit = "Written for the tests"\n'
    )
    ran = command("train", "--recipe", recipe, "--data", tmp_path, "--out", tmp_path / "m", "--no-map")
    assert ran.status == 0 and "left out 10 pairs" in ran.err
    assert "Written for the tests" in (tmp_path / "m" / "README.md").read_text()


def test_the_committed_recipe_ends_without_label_smoothing():
    recipe, data = read_recipe(ROOT / "recipes" / "en-fr.toml")
    assert recipe.model.hidden_size == 1000 and recipe.finish > 0
    assert all(part["credit"] for part in data["parts"])
