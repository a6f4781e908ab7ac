"""Vocabularies that cut both languages alike."""

from dataclasses import replace

import pytest

import encdec
from encdec import InputError
from encdec.engines.pytorch import checkpoint
from encdec.training.data.joint_vocabulary import learn_joint
from encdec.training.recipe import PRESETS

from .. import toy
from ..conftest import ROOT


def sized(source, target):
    return replace(PRESETS["tiny"].model, source_vocabulary_size=source, target_vocabulary_size=target)


def shared_rows(folder):
    """The source and target embeddings of the pieces that both sides hold."""
    saved = checkpoint.load(folder)
    tables, targets = saved.model.named_weights(), {p: i for i, p in enumerate(saved.target.vocabulary)}
    read, written = zip(
        *((i, targets[p]) for i, p in enumerate(saved.source.vocabulary) if p in targets), strict=True
    )
    return tables["source_embedding"][list(read)], tables["target_embedding"][list(written)]


def test_a_name_is_cut_alike_on_both_sides():
    source, target = learn_joint(toy.pairs(), sized(90, 100))
    assert (len(source), len(target)) == (90, 100)
    assert source.pieces(source.encode("Tom Mary")) == target.pieces(target.encode("Tom Mary"))


def test_a_side_with_no_room_keeps_its_characters_and_no_more():
    source, _ = learn_joint(toy.pairs(), sized(20, 100))
    assert max(map(len, source.vocabulary[3:])) == 1


def test_shared_pieces_have_one_embedding_until_a_later_run(tmp_path):
    (recipe := tmp_path / "joint.toml").write_text(
        'preset = "tiny"\njoint_vocabulary = true\nmax_steps = 3\n'
    )
    first, second = tmp_path / "first", tmp_path / "second"
    encdec.train(toy.pairs(), first, recipe=recipe, with_map=False)
    read, written = shared_rows(first)
    assert len(read) > 30 and read.equal(written)
    encdec.train(toy.pairs(), second, recipe=recipe, start_from=first, with_map=False)
    read, written = shared_rows(second)
    assert not read.equal(written)


def test_a_rate_that_would_part_the_embeddings_is_refused(tmp_path):
    (recipe := tmp_path / "joint.toml").write_text(
        'preset = "tiny"\njoint_vocabulary = true\nsource_embedding_rate = 3\n'
    )
    with pytest.raises(InputError, match="source_embedding_rate = 1"):
        encdec.train(toy.pairs(), tmp_path / "m", recipe=recipe)
    assert not (tmp_path / "m").exists()


def test_the_docs_count_the_bundled_models_shared_pieces():
    page = (ROOT / "docs" / "training.md").read_text("utf-8")
    for name in ("en-fr", "en-fr-small"):
        assert f"{len(shared_rows(ROOT / 'checkpoints' / name)[0]):,} of" in page
