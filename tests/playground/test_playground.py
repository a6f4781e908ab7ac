"""A run learns, can be repeated and interrupted, and gives an ordinary model."""

import subprocess
import sys
from random import Random

import numpy as np
import pytest

import encdec
from encdec import InputError
from encdec.base.config import ARCHITECTURES
from encdec.model.seam import before_step
from encdec.playground import Playground
from encdec.playground.data import parse_pairs
from encdec.playground.tasks import TASKS, task_of

PAIRS = [("le chat", "the cat"), ("été", "summer"), ("<b>", "猫 ✓"), ("a", "b")]


@pytest.fixture(scope="module")
def trained():
    return Playground("reverse", hidden_size=24, longest=3).train(steps=300)


def test_it_learns_and_exact_is_the_share_that_a_greedy_search_gets_right(trained):
    assert trained.losses.shape == (300,) and trained.losses[-20:].mean() < trained.losses[0] / 10
    translator, unseen = trained.translator(), trained.data.unseen
    said = translator.translate_batch([pair.source for pair in unseen], beam_size=1)
    assert trained.exact == np.mean([result.text == result.source[::-1] for result in said]) > 0.8
    assert translator.untrained.translate("1 2 3").text != "3 2 1"


def test_exact_agrees_with_the_search_while_half_is_wrong():
    run = Playground("sort", longest=4).train(40)
    said = run.translator().translate_batch([pair.source for pair in run.data.unseen], beam_size=1)
    right = [result.text.split() == sorted(result.source.split()) for result in said]
    assert run.score(run.data.unseen).right.tolist() == right and 0.05 < np.mean(right) < 0.95


def test_a_run_depends_on_its_seed_and_not_on_pauses_or_interruptions():
    def stop():
        raise KeyboardInterrupt

    parted = Playground(seed=3).train(2)
    hook = before_step.set(stop)
    with pytest.raises(KeyboardInterrupt):
        parted.train(1)
    before_step.reset(hook)
    whole = Playground(seed=3).train(5)
    assert parted.train(3).files() == whole.files() != Playground(seed=4).train(5).files()


def test_further_training_leaves_a_translator_as_it_is():
    run = Playground().train(1)
    translator = run.translator()
    before = translator.weights()
    run.train(1)
    np.testing.assert_equal(translator.weights(), before)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
@pytest.mark.parametrize("task", [*TASKS, PAIRS], ids=[*TASKS, "own"])
def test_a_saved_run_opens_as_the_same_model(task, architecture, tmp_path):
    run = Playground(task, hidden_size=5, architecture=architecture).train(1)
    run.save(tmp_path)
    opened, own = encdec.load(tmp_path), run.translator()
    assert (opened.config, opened.fingerprint) == (own.config, own.fingerprint)
    assert task_of(opened.config) is (TASKS[task] if isinstance(task, str) else None)
    for source, target, _ in run.data.batch(Random(0), 4):
        assert opened.read(source).ids == own.read(source).ids == run.data.vocabularies[0].encode(source)
        assert not opened.read(source).warnings and opened.replay(source, target).text == target
        assert opened.score(source, target) == pytest.approx(own.score(source, target), abs=1e-3)


def test_saving_replaces_a_model_only_when_asked(trained, tmp_path):
    trained.save(tmp_path)
    with pytest.raises(InputError, match="already holds a model"):
        Playground().save(tmp_path)
    assert encdec.load(tmp_path).config.hidden_size == 24
    Playground(hidden_size=2).save(tmp_path, overwrite=True)
    assert encdec.load(tmp_path).config.hidden_size == 2


def test_it_needs_neither_torch_nor_sentencepiece(tmp_path):
    code = (
        "import sys; sys.modules.update(dict.fromkeys(['torch', 'sentencepiece', 'safetensors', 'scipy']));"
        "from encdec.playground import Playground; run = Playground().train(1);"
        "run.translator().translate('1 2'); run.save(sys.argv[1])"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path], check=True)
    assert encdec.load(tmp_path).translate("1 2").source == "1 2"


@pytest.mark.parametrize("task", [*TASKS, [(str(n), "x") for n in range(30)]], ids=[*TASKS, "own"])
def test_no_unseen_input_is_trained_on(task):
    data = Playground(task).data
    met = {pair.source for pair in data.batch(Random(0), 3000)}
    assert len(data.unseen) >= 3 and met.isdisjoint(pair.source for pair in data.unseen)


@pytest.mark.parametrize(
    ("task", "source", "answer"),
    [
        ("sort", "3 1 21", "1 1 2 3"),
        ("copy", "0 7", "0 7"),
        ("reverse", "120", "0 2 1"),
        ("reverse", "abc", None),
        ("add", "47+85", "132"),
        ("add", "47", None),
        ("dates", "3 May 1987", "1987-05-03"),
        ("dates", "Dec 25, 2001", "2001-12-25"),
        ("dates", "1.2.2030", "2030-02-01"),
        ("dates", "30 Feb 2001", None),
    ],
)
def test_the_rules(task, source, answer):
    assert TASKS[task].rule(source) == answer


def test_a_few_pairs_of_ones_own_are_learnt_by_heart():
    run = Playground(PAIRS, hidden_size=16).train(60)
    assert [run.translator().translate(source).text for source, _ in PAIRS] == [t for _, t in PAIRS]
    assert np.isnan(run.exact)


def test_pairs_are_read_from_lines():
    text = "cat\tcats, all\n\n a, b → c\n1+1=2\nx -> y\nun,one"
    assert [(a.strip(), b.strip()) for a, b in parse_pairs(text)] == [
        ("cat", "cats, all"),
        ("a, b", "c"),
        ("1+1", "2"),
        ("x", "y"),
        ("un", "one"),
    ]
    with pytest.raises(InputError, match="Line 2 is not one pair"):
        parse_pairs("a,b\na,b,c")


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"task": "shuffle"}, "no task 'shuffle'"),
        ({"task": 3}, "name of a task"),
        ({"hidden_size": 129}, "units must be a whole number from 1 to 128"),
        ({"hidden_size": 0}, "units must be"),
        ({"longest": 13}, "from 2 to 12"),
        ({"task": "add", "longest": 5}, "from 1 to 4"),
        ({"task": "dates", "longest": 5}, "Leave out the length"),
        ({"architecture": "lstm"}, "no architecture"),
        ({"rate": float("nan")}, "learning rate"),
        ({"seed": -1}, "seed"),
        ({"task": []}, "no pairs"),
        ({"task": ["ab"]}, "Pair 1 must be two texts"),
        ({"task": [("a", "b")] * 201}, "up to 200 pairs"),
        ({"task": [("a", "b"), ("a" * 25, "b")]}, "Pair 2 has a side of 25"),
        ({"task": [("a", " ")]}, "side of 0"),
        ({"task": [("a▁", "b")]}, "U\\+2581"),
        ({"task": [(chr(0x4E00 + n), "b") for n in range(150)]}, "120 different characters"),
    ],
)
def test_what_is_past_a_limit_is_refused_by_name(given, cause):
    with pytest.raises(InputError, match=cause):
        Playground(**given)
