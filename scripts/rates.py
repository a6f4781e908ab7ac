"""Search for each comparison model's own learning rate, and put the losses into the docs.

Run: python -m scripts.rates DATA_FOLDER

Each trial is the model's recipe cut short, on the ready translations, so that it needs no teacher.
The rate is halved or doubled until the best has a worse one on each side.
"""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from encdec.engines.pytorch.checkpoint import Checkpoint
from encdec.engines.pytorch.devices import has_bfloat16
from encdec.engines.pytorch.networks import build
from encdec.evaluation import calibration
from encdec.training import schedule, start
from encdec.training.data.mix import Mix, epoch_batches
from encdec.training.data.shards import Example
from encdec.training.recipe import Recipe, read_recipe
from encdec.training.step import Objective, keep_freed_memory, make_optimiser, take_step

from .distil.lessons import Lessons
from .distil.work import unpack
from .tables import ROOT, markdown, write_block

NAMES = ("en-fr-ungated", "en-fr-small", "en-fr-attention")
STEPS, FIRST_RATE = 300, 2e-3


def climb(loss_at: Callable[[float], float], rate: float) -> dict[float, float]:
    losses = {rate: loss_at(rate)}
    while untried := {rate / 2, rate * 2} - losses.keys():
        losses[max(untried)] = loss_at(max(untried))
        rate = min(losses, key=losses.__getitem__)
    return losses


def trial(
    recipe: Recipe, blank: Checkpoint, batches: Sequence[list[Example]], mix: Mix, rate: float
) -> float:
    recipe = replace(recipe, learning_rate=rate, mixed_precision=has_bfloat16("cpu"))
    config = replace(blank.model.config, architecture=recipe.model.architecture)
    model = build(config, recipe.dropout).initialise(recipe.seed)
    objective, optimiser = Objective(model).train(), make_optimiser(model, recipe)
    for step, batch in enumerate(batches):
        for group in optimiser.param_groups:
            group["lr"] = schedule.learning_rate(recipe, step, step / len(batches)) * group["factor"]
        take_step(objective, optimiser, batch, recipe, recipe.label_smoothing)
    loss = calibration(replace(blank, model=model).translator(), mix.dev).loss
    print(f"{config.architecture} at {rate:g}: {loss:.3f}", flush=True)
    return loss


def search(mix: Mix, recipes: dict[str, Recipe]) -> str:
    shared = recipes[NAMES[0]]
    blank = start.fresh(mix, shared, "cpu", print).checkpoint
    batches = epoch_batches(mix, shared, blank.source, blank.target, 0)[:STEPS]
    found = {
        name: climb(partial(trial, recipe, blank, batches, mix), FIRST_RATE)
        for name, recipe in recipes.items()
    }
    rates = sorted({rate for losses in found.values() for rate in losses})
    rows = [[f"Dev loss after {STEPS} steps, at a rate of", *(f"{rate:g}" for rate in rates)]]
    for name, losses in found.items():
        best = min(losses.values())
        cells = {rate: f"**{x:.2f}**" if x == best else f"{x:.2f}" for rate, x in losses.items()}
        rows.append([f"`{name}`", *(cells.get(rate, "") for rate in rates)])
    return markdown(rows)


def main(data: str) -> None:
    keep_freed_memory()
    read = {name: read_recipe(ROOT / "recipes" / f"{name}.toml") for name in NAMES}
    unpack(Path(data), inputs := ROOT / "runs" / "inputs")
    lessons = Lessons(Path(data), inputs, *read[NAMES[0]])
    taught = {"real": lessons.ready, "varied": [], "ready": []}
    mix = lessons.mix(taught, *lessons.vocabularies(), ROOT / "runs" / "rates")
    write_block("rates", search(mix, {name: recipe for name, (recipe, _) in read.items()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
