"""The rounds of teaching. Each begins by finding what the model still gets wrong."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

import encdec
from encdec.engines.pytorch import checkpoint
from encdec.store.records import LEARNING, TRAINING, read_record, write_record
from encdec.training import loop
from encdec.training.ranking import set_penalty
from encdec.training.recipe import read_recipe
from encdec.training.state import FOLDER, LATEST

from ..tables import ROOT
from .anchor import Anchored
from .curriculum import Amounts, Curriculum

RECIPE = ROOT / "recipes" / "en-fr-teach.toml"


class Round(NamedTuple):
    amounts: Amounts
    # Much of what a high rate moves is noise. Going part of the way back to the anchor restores what that made
    # it forget, and the round then teaches again what was lost with it.
    back: float = 0.0


ROUNDS = [
    Round(Amounts(frames=20, repeats=6, respellings=10, anchors=45_000, long=15_000)),
    Round(Amounts(frames=30, repeats=8, respellings=8, anchors=55_000, long=30_000)),
    Round(Amounts(frames=36, repeats=8, respellings=6, anchors=45_000, long=50_000), back=0.25),
]


def teach(curriculum: Curriculum, recipe_file: Path, rounds: Sequence[Round], out: Path, device: str) -> Path:
    """Teach the curriculum's anchor. Runs the rounds that `out` lacks, and returns the last one's model."""
    say = partial(print, flush=True)
    anchor = latest = curriculum.anchor.folder
    assert anchor is not None and latest is not None
    for number, (amounts, back) in enumerate(rounds, 1):
        folder = out / f"round-{number}"
        if not (folder / LEARNING).exists():  # the last file that a run writes
            say(f"Round {number}")
            start = _moved_back(latest, anchor, back, out / f"before-{number}") if back else latest
            recipe, _ = read_recipe(recipe_file, number)
            mix, anchored = curriculum.mix(encdec.load(start, device), amounts, Random(recipe.seed), say)
            steps = partial(Anchored, anchor=checkpoint.load(anchor).model, anchored=anchored)
            resume = (folder / FOLDER / LATEST).exists()
            loop.train(
                mix, recipe, folder, start_from=start, resume=resume, device=device, report=say, steps=steps
            )
            set_penalty(folder, 0)  # on the dev set a penalty gains only 0.1 BLEU
        latest = folder
    return latest


def _moved_back(model: Path, anchor: Path, share: float, out: Path) -> Path:
    moved, towards = checkpoint.load(model), checkpoint.load(anchor).model
    for name, weight in moved.model.named_parameters():
        weight.data.lerp_(towards.get_parameter(name).data, share)
    checkpoint.save(moved, out)
    write_record(out, TRAINING, read_record(model, TRAINING) | {"moved_back": share})
    write_record(out, LEARNING, read_record(model, LEARNING), compact=True)
    return out
