"""Where a run stands in its budget, and what that means for the next step."""

from dataclasses import dataclass, field
from typing import Any

from encdec.training.recipe import Recipe


@dataclass
class Position:
    step: int = 0
    seconds: float = 0.0  # spent training, over every sitting
    tokens: int = 0
    epoch: int = 0
    batch: int = 0  # the next one in this epoch
    finishing: bool = False
    history: list[dict[str, Any]] = field(default_factory=list)  # one row per dev measurement
    frames: list[dict[str, Any]] = field(default_factory=list)  # the pictures of learning so far


@dataclass(frozen=True)
class Budget:
    """The whole run's, over every sitting. Whichever runs out first ends it."""

    steps: int | None
    minutes: float | None

    def used(self, position: Position) -> float:
        by_steps = position.step / self.steps if self.steps else 0.0
        by_time = position.seconds / 60 / self.minutes if self.minutes else 0.0
        return min(max(by_steps, by_time), 1.0)

    def __str__(self) -> str:
        limits = [
            f"{self.steps:,} steps" if self.steps else "",
            f"{self.minutes:g} min" if self.minutes else "",
        ]
        return " or ".join(filter(None, limits))


def cooling(recipe: Recipe, used: float) -> bool:
    """Until this is true, no step has depended on the size of the budget."""
    return used > 1 - recipe.cooldown


def finishing(recipe: Recipe, used: float) -> bool:
    return used > 1 - recipe.finish


def learning_rate(recipe: Recipe, step: int, used: float) -> float:
    """Up over the warm-up, level, then linearly down to zero over the cool-down."""
    rising = min((step + 1) / (recipe.warmup_steps + 1), 1.0)
    falling = (1 - used) / recipe.cooldown if cooling(recipe, used) else 1.0
    return recipe.learning_rate * rising * falling
