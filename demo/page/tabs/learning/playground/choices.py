"""The Playground's settings, and the run that they describe."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from markupsafe import Markup

from encdec import InputError
from encdec.base.config import check_number
from encdec.playground.data import MOST_CHARACTERS, MOST_PAIRS, Listed, parse_pairs
from encdec.playground.limits import HIGHEST_RATE, LOWEST_RATE, MOST_SEED, MOST_UNITS
from encdec.playground.tasks import TASKS

from .... import settings
from ....markup import div, join, note, select
from ....scene import Scene

if TYPE_CHECKING:
    from encdec.playground import Playground

OWN = "own"
TASK_LABELS = {name: task.label for name, task in TASKS.items()} | {OWN: "Own pairs"}
CELLS = {"cho": "Gates", "ungated": "No gates", "attention": "Attention"}
UNITS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, MOST_UNITS)
RATES = (0.001, 0.003, 0.01, 0.02, 0.03, 0.1, 0.3, 1.0, HIGHEST_RATE)
TASKS_OWN = 0  # as the units, the length or the rate
_ONES = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
SAMPLE_PAIRS = "\n".join(
    f"{i}{j} → {tens}-{ones}" for i, tens in enumerate(_TENS, 2) for j, ones in enumerate(_ONES, 1)
)


def _check_rate(value: Any) -> float:
    rate = settings.numeric("The learning rate", value)
    return (
        TASKS_OWN if rate == TASKS_OWN else check_number("The learning rate", rate, LOWEST_RATE, HIGHEST_RATE)
    )


_LONGEST = max(task.length_limits[1] for task in TASKS.values())
# They stay when the trained network becomes the page's model, so that its run is there to go back to.
SETTINGS = [
    replace(setting, across_tasks=True)
    for setting in (
        settings.choice("play_task", "", TASK_LABELS),
        settings.choice("play_cells", "", CELLS),
        settings.whole("play_units", TASKS_OWN, 0, MOST_UNITS, outdated_by=("play_task",)),
        settings.whole("play_length", TASKS_OWN, 0, _LONGEST, outdated_by=("play_task",)),
        settings.Setting("play_rate", TASKS_OWN, _check_rate, outdated_by=("play_task",)),
        settings.whole("play_seed", 0, 0, MOST_SEED, "Seed"),
        settings.text("play_pairs", "One pair to a line", lines=4),
        settings.text("play_lesson"),
    )
]


class Choices(NamedTuple):
    """With the task's own value wherever the visitor chose none."""

    task: str
    cells: str
    units: int
    length: int | None
    rate: float
    seed: int
    pairs: str

    @classmethod
    def of(cls, scene: Scene) -> "Choices":
        name = scene["play_task"]
        task = TASKS.get(name, Listed)
        length = None
        if task.longest is not None:
            length = scene["play_length"] or task.longest
        pairs = ""
        if name == OWN:
            pairs = scene["play_pairs"] or SAMPLE_PAIRS
        units, rate = scene["play_units"] or task.usual.hidden_size, scene["play_rate"] or task.usual.rate
        return cls(name, scene["play_cells"], units, length, rate, scene["play_seed"], pairs)

    def start(self) -> "Playground":
        """A new run. Raises InputError for what is past a limit."""
        from encdec.playground import Playground  # a page opens sooner without autograd

        if len(self.pairs) >= settings.LONGEST_TEXT:  # so it has been cut short
            raise InputError(
                f"The pairs may have {settings.LONGEST_TEXT:,} characters in all. Leave some out."
            )
        task = parse_pairs(self.pairs) if self.task == OWN else self.task
        return Playground(task, self.units, self.cells, self.length, self.seed, self.rate)

    def as_settings(self) -> dict[str, Any]:
        return {
            f"play_{name}": TASKS_OWN if value is None else value for name, value in self._asdict().items()
        }

    def described(self) -> dict[str, str]:
        """Each in a few words. A curve of an earlier run is named by those that differ."""
        return {
            "task": TASK_LABELS[self.task].lower(),
            "cells": CELLS[self.cells].lower(),
            "units": "1 unit" if self.units == 1 else f"{self.units} units",
            "length": f"length {self.length}" if self.length else "",
            "rate": f"rate {self.rate:g}",
            "seed": f"seed {self.seed}",
        }


def _menu(key: str, label: str, offered: tuple[float, ...], chosen: float) -> Markup:
    """A link may hold a value that the menu does not offer."""
    values = [f"{value:g}" for value in sorted({*offered, chosen})]
    return select(key, label, dict(zip(values, values, strict=True)), f"{chosen:g}")


def controls(scene: Scene, chosen: Choices) -> Markup:
    length = Markup()
    if chosen.length is not None:
        shortest, longest = TASKS[chosen.task].length_limits
        length = _menu("play_length", "Most digits", tuple(range(shortest, longest + 1)), chosen.length)
    fields = div(
        "choices",
        select("play_task", "Task", TASK_LABELS, chosen.task),
        select("play_cells", "Cells", CELLS, chosen.cells),
        _menu("play_units", "Units", UNITS, chosen.units),
        length,
        _menu("play_rate", "Learning rate", RATES, chosen.rate),
        scene.control("play_seed"),
    )
    if chosen.task != OWN:
        return fields
    limits = note(
        f"Up to {MOST_PAIRS} pairs, {MOST_CHARACTERS} characters a side, parted by a tab, →, = or comma."
    )
    return join([fields, div("own-pairs", scene.control("play_pairs", chosen.pairs), limits)])
