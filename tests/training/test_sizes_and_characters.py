"""`--hidden-size`, `--embedding-size` and `--characters`."""

from random import Random

import pytest

import encdec
from encdec import InputError
from encdec.engines.browser import loading
from encdec.store.records import training_rounds
from encdec.training.choosing import choose_recipe
from encdec.training.options import RecipeOptions
from encdec.training.recipe import Augmentation

from .. import toy
from ..conftest import FORMAT_1


def chosen(begun=None, **flags):
    return choose_recipe(RecipeOptions(start_from=begun, **flags), begun, None)[0]


def reversals(count):
    random = Random(0)
    texts = ("".join(random.choices("abcdE. ", k=random.randint(2, 5))) for _ in range(count))
    return [(text, text[::-1]) for text in texts if text == " ".join(text.split())]


def test_a_network_learns_to_reverse_characters_and_both_engines_run_it(command, tmp_path):
    pairs = toy.write(tmp_path / "pairs.tsv", reversals(3000))
    sizes = ("--hidden-size", 48, "--embedding-size", 12)
    run = ("train", pairs, "--out", tmp_path / "m", "--preset", "tiny", "--no-map", *sizes, "--characters")
    assert command(*run, "--max-steps", 400).status == 0
    for t in (encdec.load(tmp_path / "m"), loading.load(tmp_path / "m")):
        result = t.translate("ab E.")
        assert result.source_tokens == ("a", "b", "▁", "E", ".", "</s>")
        assert result.text == ".E ba" and result.hypotheses[0].tokens == (".", "E", "▁", "b", "a", "</s>")
        assert t.weights()["W_z"].shape == (48, 12)
    assert training_rounds(tmp_path / "m")[0]["recipe"]["characters"]
    assert chosen(tmp_path / "m", characters=True, hidden_size=48).model.embedding_size == 12


def test_a_run_with_them_resumes_with_or_without_its_flags(tmp_path):
    flags = {"hidden_size": 1, "embedding_size": 1, "characters": True}
    for steps, given in enumerate((flags, flags, {}), 2):
        t = encdec.train(toy.pairs(), tmp_path, max_steps=steps, resume=steps > 2, with_map=False, **given)
    assert t.config.hidden_size == 1 and t.source_tokenizer.by_characters
    assert "tokens, one for each character" in (tmp_path / "README.md").read_text("utf-8")
    with pytest.raises(InputError, match="same options"):
        encdec.train(toy.pairs(), tmp_path, resume=True, hidden_size=2)


def test_the_embedding_brings_along_what_the_preset_ties_to_it():
    shared, apart = (chosen(preset=name, embedding_size=16).model for name in ("small", "paper"))
    assert (shared.embedding_size, shared.maxout_size, shared.embedding_scale) == (16, 16, 4)
    assert (apart.embedding_size, apart.maxout_size, apart.embedding_scale) == (16, 500, 1)


def test_characters_are_read_as_written_unless_a_recipe_says_otherwise(tmp_path):
    recipe = chosen(characters=True)
    assert (
        not recipe.model.fold_capitals and recipe.augmentation == Augmentation() and recipe.max_tokens == 256
    )
    (tmp_path / "own.toml").write_text("max_tokens = 30\n[augmentation]\ntypos = 0.1")
    own = chosen(characters=True, recipe=tmp_path / "own.toml")
    assert own.characters and own.max_tokens == 30 and own.augmentation.typos == 0.1


@pytest.mark.parametrize(
    ("begun", "flags", "message"),
    [
        (None, {"hidden_size": 0}, "--hidden-size must be a whole number from 1 to 4,096"),
        (None, {"embedding_size": 10**6}, "--embedding-size must be"),
        (FORMAT_1, {"hidden_size": 7}, "The hidden size of .* cannot change"),
        (FORMAT_1, {"embedding_size": 7}, "The embedding size of .* cannot change"),
        (FORMAT_1, {"characters": True}, "reads pieces of words"),
    ],
)
def test_what_cannot_be_built_is_refused(begun, flags, message):
    with pytest.raises(InputError, match=message):
        chosen(begun, **flags)
