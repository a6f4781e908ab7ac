"""The bundled trio is a fair one, and what is measured of it is right."""

from dataclasses import replace

import numpy as np
import pytest
import torch

import encdec
import encdec.plot
from encdec.comparison import CLAUSES, TRIO, lengthen, reach
from encdec.store.records import training_rounds
from encdec.training.recipe import read_recipe

from .conftest import ROOT, tiny_module


@pytest.fixture(scope="module")
def trio():
    return {architecture: encdec.load(name) for architecture, name in TRIO.items()}


def test_the_trio_differs_in_architecture_and_rate_alone(trio):
    alike = []
    for architecture, t in trio.items():
        assert t.config.architecture == architecture
        rounds = [
            (record["recipe"] | {"model": None, "learning_rate": None}, record["data"], record["tokens"])
            for record in training_rounds(t.folder)
        ]
        config = replace(t.config, architecture="cho")
        alike.append((rounds, config, t.source_tokenizer.model, t.target_tokenizer.model))
    assert alike[0] == alike[1] == alike[2]
    assert (t.config.embedding_size, t.config.hidden_size) == (256, 512)


def test_so_do_its_recipes_which_give_each_twenty_million_tokens():
    alike = []
    for architecture, name in TRIO.items():
        recipe, table = read_recipe(ROOT / "recipes" / f"{name}.toml")
        assert recipe.model.architecture == architecture
        (record,) = training_rounds(ROOT / "checkpoints" / name)
        assert record["tokens"] >= 20e6
        recipe = replace(recipe, learning_rate=0, model=replace(recipe.model, architecture="cho"))
        alike.append((recipe, table, record["data"], record["tokens"]))
    assert alike[0] == alike[1] == alike[2]


def test_each_of_the_trio_translates(trio):
    assert all(t.translate("I am happy.").text.startswith("Je suis") for t in trio.values())


def test_reach_is_close_to_the_norm_of_the_whole_jacobian(tiny):
    source, encoder = "The teacherbird sees Mary", tiny_module().encoder
    ids = tiny.read(source).ids

    def last_state(e):
        h = torch.zeros(1, encoder.size)
        for x in e:
            h = encoder.cell()(encoder.W(x[None]), h).hidden
        return h[0]

    jacobian = torch.autograd.functional.jacobian(last_state, encoder.embed(torch.tensor(ids)))
    squares = jacobian.square().sum(dim=(0, 2)).numpy()
    lengths = [len(tiny.read(word).ids) - 1 for word in source.split()]
    exact = [np.sqrt(part.sum()) for part in np.split(squares[:-1], np.cumsum(lengths)[:-1])]
    with torch.inference_mode():
        found = reach(tiny, source)
    assert found.words == tuple(source.split()) and max(lengths) > 1
    assert found.norms == pytest.approx(exact, rel=0.2)
    assert all(weight.grad is None for weight in tiny_module().parameters())


def test_lengthening_adds_one_clause_at_a_time():
    assert lengthen("Is it so?", 0) == "Is it so?"
    assert lengthen("I stay!", 2) == f"I stay {CLAUSES[0]}, {CLAUSES[1]}."
    assert lengthen("Is it so?!", 1) == f"Is it so {CLAUSES[0]}?"
    with pytest.raises(encdec.InputError, match="from 0 to 4"):
        lengthen("I stay.", 5)


def test_before_training_gates_carry_the_first_word_far_further(trio):
    source = lengthen("The children are playing in the garden.", 4)
    plain, gated = (reach(trio[key].untrained, source).norms[0] for key in ("ungated", "cho"))
    assert gated > 100 * plain


def test_the_figures_hold_the_models_numbers(trio):
    trace, found = trio["attention"].trace("The cat sleeps."), reach(trio["cho"], "The cat sleeps.")
    assert np.array(encdec.plot.attention(trace).data[0].z) == pytest.approx(trace.attention, abs=1e-4)
    assert encdec.plot.reach({"Gates": found}).data[0].y == pytest.approx(found.norms)
    with pytest.raises(encdec.InputError, match="no attention"):
        encdec.plot.attention(trio["cho"].trace("The cat sleeps."))
