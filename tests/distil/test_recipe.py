"""The taught model's recipe, on a toy corpus and with a stand-in for the teacher."""

import json
from itertools import islice
from random import Random

import numpy as np
import pytest
import torch

import encdec
from encdec import InputError
from encdec.challenge_set import cases
from encdec.comparison import TRIO
from encdec.store.records import training_rounds
from encdec.training.data.ingredients import DataTable
from encdec.training.recipe import Augmentation, read_recipe
from encdec.training.record import used_settings
from scripts.distil import __main__ as command_line
from scripts.distil import corpus, run
from scripts.distil.english import English
from scripts.distil.held_out import SETS, HeldOut, key, taught_dev
from scripts.distil.names import Names
from scripts.distil.pairs import as_typed, usable
from scripts.distil.teacher import Spelling
from scripts.distil.variations import Variations
from scripts.distil.work import write_rows

from .. import toy
from ..conftest import ROOT

FRENCH = dict(toy.pairs())
DEV, REAL, ENGLISH = toy.pairs()[:4], toy.pairs()[4:60], [source for source, _ in toy.pairs()[60:]]


@pytest.fixture
def inputs(tmp_path):
    folder = tmp_path / "work" / "inputs"
    write_rows(folder / "text/tatoeba.txt", [[line] for line in ENGLISH[:290]])
    write_rows(folder / "text/captions.txt", [[line] for line in ENGLISH[280:]])
    write_rows(folder / "real/toy.tsv", [*REAL, *DEV])
    (folder / "real/parts.json").write_text(json.dumps({"toy": {"name": "Toy", "credit": "Ours"}}))
    write_rows(folder / "names/first.txt", [["Omar", "m"], ["Ivo", "m"], ["Edith", "f"]])
    write_rows(folder / "names/last.txt", [["Moreau"]])
    write_rows(folder / "names/cities.txt", [["Lyon"]])
    write_rows(folder / "held_out.txt", [[key(REAL[0][0])]])
    for name in SETS:
        write_rows(tmp_path / name, DEV)
    return folder


def test_no_held_out_source_is_learnt_before_or_after_it_is_varied():
    held_out = HeldOut(["Omar sings."], [key("IT RAINS")])
    listed = [(cases()[0][0].source, "Oui."), ("I met Tendai.", "J'ai vu Tendai.")]
    pairs = [("It rains!", "Il pleut !"), ("Tom sings.", "Tom chante."), ("Tom eats.", "Tom mange."), *listed]

    def rename(pair, random):
        return pair[0].replace("Tom", "Omar"), pair[1].replace("Tom", "Omar")

    typed = as_typed(pairs * 200, held_out, rename, Augmentation(casual=0.5), Random(0))
    assert {key(source) for source, _ in typed} - {
        key(f"Omar {a} Omar {b}") for a in ("eats", "sings") for b in ("eats", "sings")
    } == {key("Omar eats")}


def test_the_second_dev_set_is_real_english_from_no_familiar_source(inputs):
    taught = [*toy.pairs(), ("A varied line.", "Une ligne.")]
    assert {source for source, _ in taught_dev(inputs, taught)} == set(ENGLISH[290:])
    assert taught_dev(inputs, taught, 5) == taught_dev(inputs, taught[::-1], 5)


def test_what_the_teacher_doubted_or_lost_a_number_in_is_dropped():
    good = ["We have 12 small cats.", "Nous avons 12 petits chats."]
    rows = [good, [*good, "-0.2"], [*good, "-0.9"], [good[0], "Nous avons des petits chats.", "-0.1"]]
    assert usable(rows, -0.75) == [tuple(good)] * 2


def test_real_french_fills_the_letters_that_t5_lacks():
    spell = Spelling(["Ça va, ma sœur ?"])
    assert [spell(text) for text in (" ⁇ a va", "ma s ⁇ ur", "un b ⁇ uf")] == ["Ça va", "ma sœur", ""]


def test_a_name_changes_on_both_sides_with_its_elision(inputs):
    names, random = Names(inputs / "names", REAL), Random(0)
    made = {names(("Tom's cat", "le chat de Tom"), random) for _ in range(200)}
    assert {("Omar's cat", "le chat d'Omar"), ("John's cat", "le chat de John")} <= made
    assert all(target.endswith(source.partition("'")[0]) and "Edith" not in source for source, target in made)


def test_variations_are_seeded_and_an_exchange_keeps_its_words():
    lines = [
        f"She gave a {a}, not the {b}."
        for a, b in zip(*[iter(f"w{n}x" for n in range(400))] * 2, strict=True)
    ]
    varied = Variations([*lines, *[" ".join(f"c{n}" for n in range(110))] * 9], [1.0] * 209)
    assert varied.mixed(50, np.random.default_rng(1)) == varied.mixed(50, np.random.default_rng(1))
    swapped = {f"She gave a {line.split()[-1][:-1]}, not the {line.split()[3][:-1]}." for line in lines}
    assert set() < set(varied.exchanged(20, np.random.default_rng(0))) <= swapped


RECIPE = """preset = "tiny"
precision = "int8"
joint_vocabulary = true
staircase_pairs = 16
max_steps = 3
model = { source_vocabulary_size = 100, target_vocabulary_size = 100, languages = ["en", "fr"] }
[data]
dev = "wide.dev.tsv"
hold_out_kinds = true
teacher = { model = "someone/t5-toy", tune = "tune.tsv", batches = 3, formal = 1, floor = -1 }
parts = [
    { name = "Real English", taught = "real", weight = 2, final_weight = 1 },
    { name = "Varied English", taught = "varied" },
    { name = "Toy", file = "real/toy.tsv", final_weight = 2 },
]
"""


@pytest.fixture
def asked(inputs, monkeypatch):
    """The batches that the stand-in has translated."""
    batches, english = [], English(inputs, 1, 40)

    class Teacher:
        def __init__(self, *_):
            pass

        def translate(self, given):
            batches.extend(map(set, given))
            return [[(line, FRENCH[line], "-0.1") for line in lines if line in FRENCH] for lines in given]

    monkeypatch.setattr("scripts.distil.variations.COMMON", 3)
    assert [english.is_varied(n) for n in islice(english.order(), 6)] == [False, False, True] * 2
    write_rows(inputs / "taught/000.tsv", [(line, FRENCH[line], "-0.1") for line in ENGLISH[-40:]])
    monkeypatch.setattr(corpus, "tuned", lambda *_: None)
    monkeypatch.setattr(corpus, "Teacher", Teacher)
    monkeypatch.setattr(corpus, "English", lambda *_: english)
    return batches


@pytest.fixture
def distil(tmp_path, asked):
    def from_recipe(recipe, name):
        (tmp_path / "recipe.toml").write_text(recipe)
        run.distil(tmp_path / "recipe.toml", tmp_path, tmp_path / "work" / name, None, "cpu")
        return tmp_path / "work" / name

    return from_recipe


def test_models_share_the_teachers_translations_and_meet_the_same_batches(distil, asked):
    gated = distil(RECIPE, "gated")
    ungated = distil(RECIPE.replace("{ source", '{ architecture = "ungated", source'), "ungated")
    (one,), (other,) = map(training_rounds, (gated, ungated))
    assert run.is_finished(gated) and one["steps"] == 3 and not one["earlier"]
    assert len(asked) == 3 and sum(map(len, asked)) == len(set().union(*asked))
    assert (one["tokens"], one["data"]) == (other["tokens"], other["data"])
    assert [(p["weight"], p["final_weight"]) for p in one["data"]] == [(2, 1), (1, 1), (1, 2)]
    t = encdec.load(ungated)
    assert not t.config.gated and t.source_tokenizer.model == encdec.load(gated).source_tokenizer.model
    card = (gated / "README.md").read_text()
    assert "cc-by-sa-4.0" in card and "| Taught dev |" in card and "| Ours |" in card
    assert "from a teacher" in card and "tuned t5-toy" in card


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"varied"', '"odd"', "Varied English"),
        ("batches", "batch", "data.teacher"),
        ("wide.dev", "my", "dev ="),
    ],
)
def test_a_recipe_that_it_cannot_follow_is_refused_before_the_teacher_runs(distil, asked, old, new, cause):
    with pytest.raises(InputError, match=cause):
        distil(RECIPE.replace(old, new), "refused")
    assert not asked


def test_with_no_gpu_it_says_so_and_offers_teaching_in_place_of_a_model_to_ship(tmp_path, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(SystemExit, match=r"needs a CUDA GPU.*make teach") as stopped:
        command_line.main(tmp_path)
    assert "ship" not in str(stopped.value)


def test_the_full_model_is_taught_before_it_is_shipped(tmp_path):
    full, small = (command_line.next_step(tmp_path, name) for name in ("en-fr", "en-fr-small"))
    assert "make teach" in full and "--start runs/en-fr " in full and "ship" not in full
    assert "make ship" in small and "RUN=runs/en-fr-small" in small


@pytest.mark.parametrize("name", ["en-fr", *TRIO.values()])
def test_a_bundled_model_began_with_the_committed_recipe(name):
    record = training_rounds(ROOT / "checkpoints" / name)[0]
    recipe, table = read_recipe(ROOT / "recipes" / f"{name}.toml")
    recorded, settings = record["recipe"], used_settings(recipe, recipe.model, from_scratch=True)
    assert recorded.keys() <= settings.keys()
    assert settings.pop("augmentation").items() <= recorded["augmentation"].items()
    assert record["steps"] == pytest.approx(settings.pop("max_steps"), rel=1e-3)
    del settings["model"]
    assert settings.items() <= recorded.items()

    data, taught = DataTable.parse(table), record["distillation"]
    assert (taught["batches"], taught["floor"]) == (data.teacher["batches"], data.teacher["floor"])
    assert [(p["name"], p["weight"], p["final_weight"]) for p in record["data"]] == [
        (part.name, part.weight, part.final_weight or part.weight) for part in data.parts
    ]
