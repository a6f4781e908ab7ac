"""Four lessons, each a run or two and a sentence on what to see. benchmarks/lessons.py tries each over ten seeds."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from .choices import Choices


class Outcome(NamedTuple):
    """Where a run stands after its lesson's steps."""

    exact: float
    exact_at_longest: float
    first_loss: float
    loss: float  # on the unseen inputs


class Lesson(NamedTuple):
    label: str
    sentence: str
    runs: Sequence[Choices]  # the last is the point, and any before it are for comparison
    steps: int
    holds: Callable[..., bool]  # the sentence, as a test of each run's `Outcome`

    def shows(self, chosen: Choices) -> bool:
        """Whether these are the settings of one of its runs, with any seed."""
        return chosen._replace(seed=0) in self.runs


_SORTING = Choices("sort", "cho", 32, 5, 0.02, 0, "")
_REVERSING = Choices("reverse", "cho", 12, 6, 0.03, 0, "")

LESSONS = {
    "learns": Lesson(
        "It learns",
        "Nobody tells it how to sort. Within 300 steps the loss falls over tenfold, and it sorts at least "
        "four in five strings that it has never met.",
        [_SORTING],
        300,
        lambda run: run.loss < run.first_loss / 10 and run.exact >= 0.8,
    ),
    "units": Lesson(
        "Too few units",
        "First 32 units, then 2. Two numbers in c are too few to carry five digits: the loss stays far above "
        "the faint curve, and almost no long string is right.",
        [_SORTING, _SORTING._replace(units=2)],
        300,
        lambda many, few: few.loss > 5 * many.loss and few.exact_at_longest <= 0.1,
    ),
    "rate": Lesson(
        "Too high a rate",
        "First a rate of 0.02, then 1. Each step now overshoots: the loss ends higher than it began, and "
        "almost nothing is right.",
        [_SORTING, _SORTING._replace(rate=1.0)],
        150,
        lambda usual, high: high.loss > high.first_loss > usual.loss and high.exact <= 0.1,
    ),
    "attention": Lesson(
        "Add attention",
        "First, 12 units must pass six digits through c, and after 250 steps get most wrong. Then they may "
        "look back at each digit, and get most right.",
        [_REVERSING, _REVERSING._replace(cells="attention")],
        250,
        lambda through_c, looking: through_c.exact_at_longest < 0.5 < looking.exact_at_longest,
    ),
}
