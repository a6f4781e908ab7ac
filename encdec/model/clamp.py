"""Patches, as a cell applies them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from encdec.model.operations import Operations, Values
from encdec.model.seam import Patch


@dataclass(frozen=True)
class Clamp:
    """What is set at one step, in order: a quantity's name, a mask and values. The default changes nothing."""

    changes: Sequence[tuple[str, Values, Values]] = ()

    def __contains__(self, name: str) -> bool:
        return any(name == changed for changed, _, _ in self.changes)

    def __call__(self, ops: Operations, name: str, x: Values) -> Values:
        for changed, mask, values in self.changes:
            x = ops.where(mask, values, x) if changed == name else x
        return x

    def gates(self, ops: Operations, z: Values, r: Values) -> tuple[Values, Values]:
        return self(ops, "update", z), self(ops, "reset", r)

    def state(self, ops: Operations, h: Values) -> Values:
        return self(ops, "hidden", h)


FREE = Clamp()


@dataclass(frozen=True)
class Schedule:
    """One side's patches. `place` hands an array to the engine."""

    patches: Sequence[Patch] = ()
    place: Callable[[np.ndarray], Values] = np.asarray

    def at(self, step: int | None, sources: Sequence[int] | np.ndarray) -> Clamp:
        """For rows that stand for these sources."""

        def rows(x: np.ndarray) -> Values:
            return self.place(x[sources] if len(x) > 1 else x)

        now = self._at(step)
        return Clamp([(patch.name, rows(patch.mask), rows(patch.values)) for patch in now]) if now else FREE

    def parts_sources(self, step: int) -> bool:
        """Whether sources that have read the same so far may differ after this step."""
        return any(len(patch.mask) > 1 or len(patch.values) > 1 for patch in self._at(step))

    def _at(self, step: int | None) -> list[Patch]:
        return [patch for patch in self.patches if patch.step in (None, step)]


UNPATCHED = Schedule()
