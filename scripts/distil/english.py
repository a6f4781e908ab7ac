"""English for the teacher, in numbered batches: real sentences in a fixed shuffle, and then variations on them."""

from collections.abc import Iterator
from functools import cached_property
from itertools import count
from pathlib import Path

import numpy as np

from .variations import Variations
from .work import read_lines

SIZE = 25_000
# The formal sources, and how often their sentences are varied beside everyday ones.
FORMAL = {"wikipedia": 0.35, "europarl": 0.25, "textbooks": 0.5, "books": 0.7} | dict.fromkeys(
    ["sgd", "star", "selfdialogue", "banking", "clinc", "dstc9", "dstc11"], 0.35
)


class English:
    def __init__(self, inputs: Path, formal: float, size: int = SIZE) -> None:
        """`formal` is the share of formal sentences that are passed on."""
        self.size = size
        self.weights = {
            line: FORMAL.get(path.stem, 1.0)
            for path in sorted(inputs.glob("text/*.txt"))
            for line in read_lines(path)
        }
        random = np.random.default_rng(0)
        kept = [line for line, weight in self.weights.items() if weight == 1 or random.random() < formal]
        self.real = np.array_split(random.permutation(np.array(kept, object)), -(-len(kept) // size))

    def is_varied(self, number: int) -> bool:
        return number >= len(self.real)

    def order(self) -> Iterator[int]:
        """Two real batches, then a varied one, for as long as the real ones last."""
        for turn in count():
            yield from (n for n in (2 * turn, 2 * turn + 1) if not self.is_varied(n))
            yield len(self.real) + turn

    def batch(self, number: int) -> list[str]:
        if not self.is_varied(number):
            return list(self.real[number])
        lines = self._variations.mixed(self.size, np.random.default_rng(number))
        return [line for line in lines if line not in self.weights]

    @cached_property
    def _variations(self) -> Variations:
        return Variations(list(self.weights), list(self.weights.values()))
