"""What training.json says of a run's settings."""

from dataclasses import replace

import pytest

import encdec
from encdec.store.records import training_rounds
from encdec.training.recipe import PRESETS
from encdec.training.record import used_settings

from .. import toy

TINY = PRESETS["tiny"]


@pytest.mark.parametrize(
    ("recipe", "from_scratch", "used", "unused"),
    [
        (TINY, True, "batch_tokens epochs min_steps weight_decay", "batch_pairs staircase_pairs max_steps"),
        (PRESETS["paper"], True, "batch_pairs paper_initialisation clip_norm", "batch_tokens weight_decay"),
        (replace(TINY, staircase_pairs=8), True, "staircase_pairs", "batch_tokens softmax_pieces"),
        (replace(TINY, minutes=1), False, "minutes", "epochs paper_initialisation joint_vocabulary"),
    ],
)
def test_it_lists_only_the_settings_that_had_a_say(recipe, from_scratch, used, unused):
    listed = used_settings(recipe, recipe.model, from_scratch).keys()
    assert listed >= set(used.split()) and listed.isdisjoint(unused.split())


def test_it_has_the_sizes_that_were_built_and_the_budget_that_a_resumed_run_kept(tmp_path):
    encdec.train(toy.pairs(), tmp_path, preset="tiny", max_steps=2, with_map=False)
    t = encdec.train(toy.pairs(), tmp_path, preset="tiny", resume=True, with_map=False)
    settings = training_rounds(tmp_path)[0]["recipe"]
    assert settings["max_steps"] == 2 and "epochs" not in settings
    assert settings["model"]["source_vocabulary_size"] == len(t.source_tokenizer) < 500
