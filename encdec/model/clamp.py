"""An intervention, as a cell applies it."""

from collections.abc import Iterable
from dataclasses import dataclass

import torch
from torch import Tensor

from encdec.config import NO_GATES, Intervention, ModelConfig, Side, check_integer
from encdec.errors import InputError


@dataclass(frozen=True)
class Clamp:
    """The default changes nothing."""

    update: float | None = None
    reset: float | None = None
    units: Tensor | None = None  # (H,) mask of the units whose gates are held
    silenced: Tensor | None = None  # (H,) mask of the units held at zero

    def gates(self, z: Tensor, r: Tensor) -> tuple[Tensor, Tensor]:
        if self.units is not None:
            z = z if self.update is None else z.masked_fill(self.units, self.update)
            r = r if self.reset is None else r.masked_fill(self.units, self.reset)
        return z, r

    def state(self, h: Tensor) -> Tensor:
        return h if self.silenced is None else h.masked_fill(self.silenced, 0.0)


FREE = Clamp()


def clamp_for(
    side: Side, intervention: Intervention | None, config: ModelConfig, device: torch.device
) -> Clamp:
    if intervention is None or intervention.side != side:
        return FREE
    if not config.gated and (intervention.update, intervention.reset) != (None, None):
        raise InputError(NO_GATES)

    def mask(units: Iterable[int]) -> Tensor:
        chosen = torch.zeros(config.hidden_size, dtype=torch.bool, device=device)
        chosen[[check_integer("A unit", unit, 0, config.hidden_size - 1) for unit in units]] = True
        return chosen

    units = ~mask(()) if intervention.units is None else mask(intervention.units)
    silence = intervention.silence
    silenced = (units if silence else None) if isinstance(silence, bool) else mask(silence)
    return Clamp(intervention.update, intervention.reset, units, silenced)
