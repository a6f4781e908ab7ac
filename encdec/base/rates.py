"""A share of successes, and how far it can be trusted."""

import math
from typing import NamedTuple

_Z = 1.96


class Rate(NamedTuple):
    right: float
    total: int

    @property
    def accuracy(self) -> float:
        return self.right / self.total

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%."""
        middle, half = self.right + _Z**2 / 2, _Z * math.sqrt(self.right * (1 - self.accuracy) + _Z**2 / 4)
        return max((middle - half) / (self.total + _Z**2), 0), min((middle + half) / (self.total + _Z**2), 1)
