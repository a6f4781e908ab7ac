"""The rounds of teaching. Each begins by finding what the model still gets wrong."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from random import Random

import encdec
from encdec.engines.pytorch import checkpoint
from encdec.store.records import LEARNING
from encdec.training import loop
from encdec.training.recipe import read_recipe
from encdec.training.state import FOLDER, LATEST

from ..tables import ROOT
from .anchor import Anchored
from .curriculum import Amounts, Curriculum

RECIPE = ROOT / "recipes" / "en-fr-teach.toml"
ROUNDS = [
    Amounts(frames=16, repeats=6, respellings=10, anchors=50_000),
    Amounts(frames=24, repeats=8, respellings=10, anchors=80_000),
    Amounts(frames=20, repeats=6, respellings=8, anchors=80_000),
]


def teach(
    curriculum: Curriculum, recipe_file: Path, rounds: Sequence[Amounts], start: Path, out: Path, device: str
) -> Path:
    """Run the rounds that `out` lacks, and return the last one's model. All are anchored to `start`."""
    say = partial(print, flush=True)
    latest = start
    for number, amounts in enumerate(rounds, 1):
        folder = out / f"round-{number}"
        if not (folder / LEARNING).exists():  # the last file that a run writes
            say(f"Round {number}")
            recipe, _ = read_recipe(recipe_file, number)
            mix, anchored = curriculum.mix(encdec.load(latest, device), amounts, Random(recipe.seed), say)
            steps = partial(Anchored, anchor=checkpoint.load(start).model, anchored=anchored)
            resume = (folder / FOLDER / LATEST).exists()
            loop.train(
                mix, recipe, folder, start_from=latest, resume=resume, device=device, report=say, steps=steps
            )
        latest = folder
    return latest
