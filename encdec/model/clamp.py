"""An intervention, as a cell applies it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from encdec.base.config import NO_GATES, Intervention, ModelConfig, Side, check_integer
from encdec.base.errors import InputError
from encdec.model.operations import Operations, Values


@dataclass(frozen=True)
class Clamp:
    """The default changes nothing."""

    update: float | None = None
    reset: float | None = None
    units: Values = None  # (H,) mask of the units whose gates are held
    silenced: Values = None  # (H,) mask of the units held at zero

    def gates(self, ops: Operations, z: Values, r: Values) -> tuple[Values, Values]:
        z = z if self.update is None else ops.fill(z, self.units, self.update)
        return z, r if self.reset is None else ops.fill(r, self.units, self.reset)

    def state(self, ops: Operations, h: Values) -> Values:
        return h if self.silenced is None else ops.fill(h, self.silenced, 0.0)


FREE = Clamp()


def clamp_for(
    side: Side, intervention: Intervention | None, config: ModelConfig, place: Callable[[np.ndarray], Values]
) -> Clamp:
    """`place` hands a mask to the engine."""
    if intervention is None or intervention.side != side:
        return FREE
    if not config.gated and (intervention.update, intervention.reset) != (None, None):
        raise InputError(NO_GATES)

    def mask(units: Iterable[int] | None) -> Values:
        chosen = np.full(config.hidden_size, units is None)
        chosen[[check_integer("A unit", unit, 0, config.hidden_size - 1) for unit in units or ()]] = True
        return place(chosen)

    units, silence = mask(intervention.units), intervention.silence
    silenced = (units if silence else None) if isinstance(silence, bool) else mask(silence)
    return Clamp(intervention.update, intervention.reset, units, silenced)
