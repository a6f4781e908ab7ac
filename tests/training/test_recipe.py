"""The ingredients of the training mix."""

from random import Random

import pytest

from encdec import InputError
from encdec.training.data.alignment import consistent_spans
from encdec.training.data.augment import Augmenter
from encdec.training.data.ingredients import read_mix
from encdec.training.recipe import Augmentation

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


def test_a_number_changes_on_both_sides_alike():
    vary = Augmenter(Augmentation(numbers=1), Random(0))
    varied = {vary(("Tom's 12 cats", "les 12 chats de Tom")) for _ in range(20)}
    assert len(varied) > 10
    assert all(target == f"les {source.split()[1]} chats de Tom" for source, target in varied)


def test_casual_typing_leaves_the_target_alone():
    vary = Augmenter(Augmentation(casual=1, apostrophes=0.5), Random(0))
    varied = {vary(("I'm here.", "Je suis là.")) for _ in range(100)}
    assert {target for _, target in varied} == {"Je suis là."}
    assert ("im here", "Je suis là.") in varied


def test_a_typo_touches_one_word_of_the_source_and_no_name():
    vary = Augmenter(Augmentation(typos=1), Random(0))
    varied = {vary(("Nadia is hungry.", "Nadia a faim.")) for _ in range(300)}
    assert {target for _, target in varied} == {"Nadia a faim."}
    assert all(source.startswith("Nadia is ") for source, _ in varied)
    assert {f"Nadia is {word}." for word in ("hungy", "hunggry", "hugnry", "hungty")} <= dict(varied).keys()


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


def test_a_recipe_keeps_the_lists_by_kind_out(tmp_path):
    (tmp_path / "pairs.tsv").write_text(
        "I see the dog.\tJe vois le chien.\nClose your books!\tFermez vos livres !\n"
    )
    (tmp_path / "dev.tsv").write_text("Hello.\tBonjour.\n")
    table = {"dev": "dev.tsv", "hold_out_kinds": True, "parts": [{"name": "Real", "file": "pairs.tsv"}]}
    mix = read_mix(table, tmp_path, tmp_path, lambda message: None)
    assert mix.challenge_set_held_out and mix.parts[0].pairs == [("I see the dog.", "Je vois le chien.")]


@pytest.mark.parametrize(
    ("part", "cause"),
    [({"generate": "nouns"}, "generate"), ({}, "file or phrases_from"), (None, "data.parts")],
)
def test_a_part_with_no_pairs_to_read_is_named(tmp_path, part, cause):
    table = {"dev": "dev.tsv"} if part is None else {"parts": [{"name": "Nouns"} | part]}
    with pytest.raises(InputError, match=cause):
        read_mix(table, tmp_path, tmp_path, lambda message: None)


def test_a_key_that_the_data_table_lacks_is_named(tmp_path):
    with pytest.raises(InputError, match="no key tests"):
        read_mix({"parts": [], "tests": "test.tsv"}, tmp_path, tmp_path, lambda message: None)


def test_the_command_sends_a_recipe_with_a_teacher_to_make(command, tmp_path):
    ran = command("train", "--recipe", ROOT / "recipes" / "en-fr.toml", "--out", tmp_path / "m")
    assert ran.status == 1 and "make model" in ran.err
