"""The Playground over several seeds: how soon each task is learnt, and whether its lessons are true."""

import time
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from statistics import median

import numpy as np

from demo.page.tabs.learning.playground.choices import Choices
from demo.page.tabs.learning.playground.lessons import LESSONS, Lesson, Outcome
from encdec.playground import Playground
from encdec.playground.tasks import TASKS

from .report import Rows, target

SEEDS = range(100, 110)  # try new settings on other seeds than these
TASK_SEEDS = SEEDS[:3]
STRETCH, MOST_STEPS = 25, 6_000


def _learn(task: str, seed: int) -> tuple[int, float, bool]:
    """The steps and the processor's seconds until 90% of the unseen inputs are wholly right, and whether they are."""
    run, start = Playground(task, seed=seed), time.process_time()
    while run.exact < 0.9 and run.steps < MOST_STEPS:
        run.train(STRETCH)
    return run.steps, time.process_time() - start, run.exact >= 0.9


def _task(name: str) -> list[str]:
    steps, seconds, learnt = zip(*(_learn(name, seed) for seed in TASK_SEEDS), strict=True)
    return [
        f"“{TASKS[name].label}” gets to 90% right",
        f"{sum(learnt)} of {len(TASK_SEEDS)}",
        f"{median(steps):,} ({min(steps):,} to {max(steps):,})",
        f"{median(seconds):.1f} s",
        "",
    ]


@cache
def _outcomes(chosen: Choices) -> dict[int, Outcome]:
    """At each number of steps for which a lesson runs these settings."""
    run, found = chosen.start(), {}
    lengths = np.array([pair.length for pair in run.data.unseen])
    first = run.score(run.data.unseen).loss
    for steps in sorted({lesson.steps for lesson in LESSONS.values() if lesson.shows(chosen)}):
        loss, right, _ = run.train(steps - run.steps).score(run.data.unseen)
        found[steps] = Outcome(right.mean(), right[lengths == lengths.max()].mean(), first, loss)
    return found


def _lesson(lesson: Lesson) -> list[str]:
    true = sum(
        lesson.holds(*(_outcomes(run._replace(seed=seed))[lesson.steps] for run in lesson.runs))
        for seed in SEEDS
    )
    verdict = target(true, at_least=0.9 * len(SEEDS), unit="")
    return [f"The lesson “{lesson.label}” is true", f"{true} of {len(SEEDS)}", f"{lesson.steps}", "", verdict]


def measure(data: Path) -> Rows:
    heading: Sequence[str] = ["What", "Seeds", "Steps", "Processor time", "Target"]
    return [heading, *map(_task, TASKS), *map(_lesson, LESSONS.values())]
