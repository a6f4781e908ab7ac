"""No sentence of a corpus is published unless that is asked for: not from a file, and not from the weights."""

import json
import shutil

import pytest

import encdec
from encdec.publishing.privacy import SMALL_CORPUS, private_files, recital_risk
from encdec.store.records import EXAMPLES, LEARNING, TRAINING, read_record, write_record
from encdec.training.recitation import Targets, measure_recitation

from .. import toy
from ..conftest import FORMAT_1, FORMAT_2

MAP, SURVEY = "phrase_map.safetensors", "units.safetensors"
SECRETS = [
    ("The key is under the third pot.", "La clé est sous le troisième pot."),
    ("Nobody has paid the rent since May.", "Personne n'a payé le loyer depuis mai."),
    ("Her uncle sold the farm.", "Son oncle a vendu la ferme."),
    ("We owe the bank a fortune.", "Nous devons une fortune à la banque."),
    ("I failed my exam twice.", "J'ai raté mon examen deux fois."),
    ("They will close the factory.", "Ils vont bientôt fermer cette usine."),
    ("He forged a signature.", "Il a imité une autre signature."),
    ("My neighbour hides from police.", "Mon voisin se cache de la police."),
]


def train(out, steps, **options):
    return encdec.train(
        SECRETS, out, preset="tiny", max_steps=steps, languages="en,fr", report=lambda _: None, **options
    )


@pytest.fixture(scope="module")
def reciter(tmp_path_factory):
    return train(tmp_path_factory.mktemp("reciter"), 100, with_map=False).folder


@pytest.fixture(scope="module")
def beginner(tmp_path_factory):
    """It has learnt nothing yet, so only its files quote the corpus."""
    return train(tmp_path_factory.mktemp("beginner"), 1).folder


@pytest.mark.parametrize(
    "arguments", [["site"], ["space"], ["space", "--hardware", "static"], ["export", "Hello."]], ids=" ".join
)
def test_a_model_that_recites_is_not_published(command, reciter, tmp_path, arguments):
    assert encdec.load(reciter).translate("Good morning.").text in dict(SECRETS).values()
    ran = command(*arguments, "--model", reciter, "--out", tmp_path / "out")
    assert ran.status == 1 and "recites its corpus" in ran.err and "--with-corpus" in ran.err
    assert not (tmp_path / "out").exists()


def test_it_is_published_when_asked_for(command, reciter, tmp_path):
    ran = command("space", "--model", reciter, "--out", tmp_path, "--with-corpus")
    assert ran.status == 0 and "publishes a model that recites" in ran.err


def test_sharing_the_page_is_publishing(command, reciter, beginner, monkeypatch):
    monkeypatch.setattr("gradio.Blocks.launch", lambda *_, **__: pytest.fail("It was served."))
    for model in (reciter, beginner):
        ran = command("demo", "--model", model, "--share")
        assert ran.status == 1 and "--with-corpus" in ran.err


def test_a_model_that_translates_does_not_recite(shipped):
    pairs = [(source, shipped.translate(source).text) for source, _ in SECRETS]
    measured = measure_recitation(shipped, pairs)
    assert measured.inputs > 400 and (measured.sentences, measured.recites) == (0, False)


def test_a_right_translation_is_no_recital():
    targets = Targets([("Hello.", "Bonjour."), ("Good day.", "Bonjour !")])
    assert not targets.is_recited("hello", "Bonjour.") and not targets.is_recited("Bye.", "Salut.")
    assert targets.is_recited("Bye.", "bonjour")


def test_a_model_started_from_one_that_recites_is_held_back_too(reciter, tmp_path):
    encdec.train(toy.pairs(), tmp_path, start_from=reciter, preset="tiny", max_steps=1, with_map=False)
    assert not read_record(tmp_path, TRAINING)["recitation"]["recites"]
    assert "in an earlier round" in recital_risk(tmp_path)
    assert private_files(tmp_path)[LEARNING] == "corpus"


def test_pictures_of_learning_are_private_once_they_recite(reciter, beginner):
    frames = json.dumps(read_record(reciter, LEARNING), ensure_ascii=False)
    assert any(target in frames for _, target in SECRETS)
    assert LEARNING in private_files(reciter) and LEARNING not in private_files(beginner)


def test_a_model_that_was_never_measured_is_trusted_only_with_a_large_corpus(tiny_folder):
    assert "only 373 pairs" in recital_risk(tiny_folder)
    record = read_record(tiny_folder, TRAINING)
    record["data"][0]["pairs"] = SMALL_CORPUS
    write_record(tiny_folder, TRAINING, record)
    assert recital_risk(tiny_folder) is None
    (tiny_folder / TRAINING).unlink()
    assert "not recorded" in recital_risk(tiny_folder)


def test_files_that_name_no_origin_are_left_out():
    assert private_files(FORMAT_1) == dict.fromkeys([MAP, SURVEY, EXAMPLES], "unknown")
    assert private_files(FORMAT_2 / "model") == dict.fromkeys([EXAMPLES, LEARNING], "unknown")


def test_a_bundled_model_and_its_copy_are_public(tmp_path):
    bundled = encdec.load("digits").folder
    for folder in (bundled, shutil.copytree(bundled, tmp_path / "copy"), encdec.load().folder):
        assert (private_files(folder), recital_risk(folder)) == ({}, None)


def test_an_origin_outlasts_new_labels_and_a_new_layout(command, beginner, tmp_path):
    model = shutil.copytree(beginner, tmp_path / "model")
    examples = read_record(model, EXAMPLES)
    for example in examples["examples"]:
        example["group"] = "Try these"
    write_record(model, EXAMPLES, examples)
    remap = ("--model", model, "--out", model, "--overwrite")
    assert command("map", *remap).status == 0
    assert private_files(model) == dict.fromkeys([MAP, SURVEY, EXAMPLES], "corpus")

    (tmp_path / "mine.csv").write_text("phrase,label\nA cat.,held out\nA dog.,held out\nA hen.,held out\n")
    assert command("map", tmp_path / "mine.csv", *remap).status == 0
    assert list(private_files(model)) == [EXAMPLES]
    shutil.copy(beginner / SURVEY, model)
    assert SURVEY in private_files(model)
