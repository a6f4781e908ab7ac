"""The taught model's recipe, on a toy corpus and with a stand-in for the teacher."""

import json
import shutil
import subprocess
from dataclasses import asdict
from itertools import islice
from random import Random

import numpy as np
import pytest

import encdec
from encdec import InputError
from encdec.challenge_set import cases
from encdec.comparison import TRIO
from encdec.engines.pytorch import checkpoint
from encdec.store.records import training_rounds
from encdec.training.recipe import Augmentation, read_recipe
from scripts.distil import lessons, stages, vocabularies
from scripts.distil.english import English
from scripts.distil.held_out import SETS, HeldOut, key, taught_dev
from scripts.distil.names import Names
from scripts.distil.pairs import as_typed, usable
from scripts.distil.teacher import Spelling
from scripts.distil.variations import Variations
from scripts.distil.work import write_rows

from .. import toy
from ..conftest import FORMAT_1, ROOT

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


def test_a_name_is_cut_alike_on_both_sides_and_known_pieces_keep_their_weights(tiny):
    source, target = vocabularies.learn(toy.pairs(), 100)
    assert source.pieces(source.encode("Tom Mary")) == target.pieces(target.encode("Tom Mary"))
    old = checkpoint.load(FORMAT_1)
    new = vocabularies.carry_over(old, source, target)
    rows = [
        c.model.named_weights()["source_embedding"][c.source.vocabulary.index("▁Tom")] for c in (old, new)
    ]
    assert rows[0].equal(rows[1]) and old.model.encoder.U.weight.equal(new.model.encoder.U.weight)


RECIPE = """preset = "tiny"
precision = "int8"
softmax_pieces = 30
model = { source_vocabulary_size = 100, languages = ["en", "fr"] }
[data]
hours = 99
tokens = 1e9
cooldown = 0.1
batches = 2
floor = -1
start = "HEAD"
teacher = { model = "someone/t5-toy" }
formal = 1
weights = { real = [2, 1], varied = [2, 1], ready = [1, 1], toy = [1, 2] }
"""


@pytest.fixture
def asked(inputs, monkeypatch):
    """The batches that the stand-in has translated, beginning with a ready one."""
    batches, english = [], English(inputs, 1, 40)

    class Teacher:
        def __init__(self, *_):
            pass

        def translate(self, given):
            batches.extend(map(set, given))
            return [[(line, FRENCH[line], "-0.1") for line in lines if line in FRENCH] for lines in given]

    monkeypatch.setattr("scripts.distil.variations.COMMON", 3)
    assert [english.is_varied(n) for n in islice(english.order(), 6)] == [False, False, True] * 2
    write_rows(inputs / "taught/000.tsv", *Teacher().translate([english.batch(0)]))
    monkeypatch.setattr(lessons, "tuned", lambda *_: None)
    monkeypatch.setattr(lessons, "Teacher", Teacher)
    monkeypatch.setattr(lessons, "English", lambda *_: english)
    return batches


@pytest.fixture
def stage(tmp_path, asked, monkeypatch):
    """Runs a stage of a recipe in a clone whose bundled model is a tiny one."""
    clone = tmp_path / "clone"
    shutil.copytree(FORMAT_1, clone / "checkpoints/en-fr")
    for command in ("init", "add .", "-c user.name=a -c user.email=a@example.org commit -m weights"):
        subprocess.run(["git", *command.split()], cwd=clone, check=True, capture_output=True)
    shutil.rmtree(clone / "checkpoints")
    monkeypatch.setattr(stages, "ROOT", clone)

    def run(recipe, name="kept"):
        (tmp_path / "recipe.toml").write_text(recipe)
        minutes = None if "max_steps" in recipe else 0.001
        stages.run_stage(
            tmp_path / "recipe.toml", tmp_path, tmp_path / "work", tmp_path / name, minutes, "cpu"
        )
        return tmp_path / name

    return run


def test_stages_go_on_from_the_kept_weights_alone_with_new_sentences(stage, asked, tmp_path):
    kept = stage(RECIPE)
    assert not stages.is_finished(kept) and not (kept / "state").exists()
    shutil.rmtree(tmp_path / "work" / "kept")
    stage(RECIPE.replace("1e9", "1"))

    first, last = stages.stages_of(kept)
    assert stages.is_finished(kept)
    assert (first["recipe"]["cooldown"], last["recipe"]["cooldown"]) == (0.1, 0.5)
    assert len(asked) == 5 and sum(map(len, asked)) == len(set().union(*asked))
    card = (kept / "README.md").read_text()
    assert "commit HEAD" in card and "cc-by-sa-4.0" in card and "| Taught dev |" in card
    assert "from a teacher" in card and "tuned t5-toy" in card
    assert encdec.load(kept).config.target_vocabulary_size <= 100


def test_a_commit_that_the_clone_lacks_is_named(stage):
    with pytest.raises(InputError, match=r"abc1234.*full clone"):
        stage(RECIPE.replace("HEAD", "abc1234"))


def test_models_from_scratch_are_one_stage_each_and_meet_the_same_batches(stage, asked):
    recipe = "max_steps = 3\n" + RECIPE.replace("HEAD", "").replace("batches = 2", "batches = 0")
    gated, ungated = (
        stage(recipe),
        stage(recipe.replace("{ source", '{ architecture = "ungated", source'), "other"),
    )
    (one,), (other,) = map(training_rounds, (gated, ungated))
    assert stages.is_finished(gated) and one["steps"] == 3 and not one["earlier"] and len(asked) == 1
    assert (one["tokens"], one["data"]) == (other["tokens"], other["data"])
    t = encdec.load(ungated)
    assert not t.config.gated and t.source_tokenizer.model == encdec.load(gated).source_tokenizer.model


@pytest.mark.parametrize("name", ["en-fr-gpu", *TRIO.values()])
def test_a_bundled_model_was_trained_by_the_committed_recipe(name):
    (record,) = stages.stages_of(ROOT / "checkpoints" / name.removesuffix("-gpu"))
    recipe, table = read_recipe(ROOT / "recipes" / f"{name}.toml")
    of_the_run = {"model", "minutes", "max_steps", "seed"}
    settings = {key: value for key, value in asdict(recipe).items() if key not in of_the_run}
    assert settings == {key: record["recipe"][key] for key in settings}
    assert record["steps"] == pytest.approx(recipe.max_steps, rel=1e-3)
    assert (record["stage"]["batches"], record["stage"]["floor"]) == (table["batches"], table["floor"])


def test_the_gpu_recipe_is_a_billion_tokens_from_scratch_for_the_same_network():
    (cpu, usual), (gpu, table) = (read_recipe(ROOT / "recipes" / f"en-fr{n}.toml") for n in ("", "-gpu"))
    assert gpu.model == cpu.model and not table["start"]
    (record,) = stages.stages_of(ROOT / "checkpoints" / "en-fr")
    assert gpu.max_steps * record["tokens"] / record["steps"] >= 1e9
    assert table["weights"].keys() == usual["weights"].keys()
