"""Training on pairs that are already ids, and with a sampled softmax."""

from dataclasses import replace
from random import Random

import pytest
import torch

from encdec import InputError
from encdec.base.config import END
from encdec.model.tokenizer import Tokenizer
from encdec.training.data.mix import Mix, Part, encode, epoch_batches
from encdec.training.data.shards import Shard
from encdec.training.loss import Objective
from encdec.training.recipe import PRESETS

from .. import toy
from ..conftest import tiny_module


@pytest.fixture
def sides(tiny):
    return tiny.source_tokenizer, tiny.target_tokenizer


@pytest.fixture
def mix(sides, tmp_path):
    Shard.of(encode(toy.pairs(), *sides), *sides).save(tmp_path / "shard")
    return Mix([Part("ids", [], 2, 0.5, shards=[Shard.load(tmp_path / "shard")])], [], frozenset())


def test_a_shard_gives_the_batches_that_its_text_gives(mix, sides):
    text = replace(mix, parts=[Part("text", toy.pairs(), 2)])
    found, wanted = (
        sorted(
            (list(s), list(t)) for batch in epoch_batches(each, PRESETS["tiny"], *sides, 0) for s, t in batch
        )
        for each in (mix, text)
    )
    assert found == wanted
    assert len(mix.draw_ids(*sides, Random(0), finishing=True)) == len(toy.pairs()) / 2


def test_a_shard_of_other_vocabularies_is_refused(mix, sides):
    with pytest.raises(InputError, match="another model"):
        mix.draw_ids(Tokenizer.train(["other words"], 30), sides[1], Random(0))


@torch.no_grad()
def test_a_sampled_softmax_has_the_right_sum_on_average(tiny, sides):
    torch.manual_seed(0)
    example = [(sides[0].encode("Tom sees Mary."), [END])]  # for one token, 1 / p is the softmax's sum
    exact, sampled = (Objective(tiny_module(), pieces) for pieces in (None, len(sides[1]) // 2))
    draws = torch.stack([sampled(example, 0.0)[1].exp() for _ in range(1500)])
    assert draws.std() > 0 and draws.mean().item() == pytest.approx(
        exact(example, 0.0)[1].exp().item(), rel=0.1
    )
