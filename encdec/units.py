"""Single hidden units: ordering them, and one step of one unit with its real numbers."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from encdec.base.config import Side, check_integer
from encdec.base.errors import InputError
from encdec.base.results import Activations, Array, Trace

if TYPE_CHECKING:
    from encdec.translator import Translator

Order = Literal["time scale", "variance", "index"]


@dataclass(frozen=True)
class Terms:
    """What is summed before a sigmoid or tanh. The bias is counted with the input."""

    input: float  # W e + b
    state: float  # U h; for the encoder's candidate, U (r ⊙ h)
    context: float  # C c; zero in the encoder


@dataclass(frozen=True)
class UnitStep:
    side: Side
    step: int
    unit: int
    token: str
    previous: float  # h_{t-1}
    update: float
    reset: float
    candidate: float
    hidden: float
    update_terms: Terms
    reset_terms: Terms
    candidate_terms: Terms


def log_retention(update: ArrayLike) -> NDArray[np.float64]:
    return np.log(np.clip(np.asarray(update, dtype=np.float64), 1e-6, 1 - 1e-6))


def half_life(mean_log_update: ArrayLike) -> Array:
    """Steps until half of a state is gone, if every step keeps the geometric mean of z."""
    return (np.log(0.5) / np.asarray(mean_log_update)).astype(np.float32)


def order_units(side: Activations, by: Order = "time scale") -> NDArray[np.intp]:
    """Unit numbers: longest memory first, most variable z and r first, or as they come."""
    if by == "time scale":
        return np.argsort(-log_retention(side.update).mean(axis=0), kind="stable")
    if by == "variance":
        return np.argsort(-side.update.var(axis=0) - side.reset.var(axis=0), kind="stable")
    if by == "index":
        return np.arange(side.update.shape[1])
    raise InputError(f"Units are ordered by 'time scale', 'variance' or 'index', not {by!r:.40}.")


class LastStates:
    """The encoder's last state, worked back from c = tanh(V h), so that a map need not store both.

    V all but loses a few directions, and a ridge keeps them from blowing up the rounding of a stored c.
    """

    def __init__(self, translator: "Translator") -> None:
        V, self._bias = map(translator.network.weight, ("V", "b_V"))
        V = V.astype(np.float64)
        self._inverse = np.linalg.solve(V.T @ V + 1e-3 * np.eye(len(V)), V.T).astype(np.float32)

    def __call__(self, vectors: ArrayLike, unit: int) -> Array:
        """One encoder unit's value at the end of each phrase, (N,), from their vectors c."""
        row = self._inverse[check_integer("The unit", unit, 0, len(self._inverse) - 1)]
        summed = np.arctanh(np.clip(np.asarray(vectors, dtype=np.float32), -0.9997, 0.9997))
        return np.clip(summed @ row - self._bias @ row, -1, 1)


def inspect_unit(translator: "Translator", trace: Trace, side: Side, step: int, unit: int) -> UnitStep:
    """One unit at one step, both from 0, of a trace without intervention: its values, and the sums behind them."""
    if side not in ("encoder", "decoder"):
        raise InputError(f"side must be 'encoder' or 'decoder', not {side!r:.40}.")
    seen: Activations = getattr(trace, side)
    step = check_integer("The step", step, 0, len(seen.tokens) - 1)
    unit = check_integer("The unit", unit, 0, translator.config.hidden_size - 1)
    h = seen.hidden[step - 1] if step else seen.initial

    def row(name: str, index: int = unit) -> Array:
        return translator.network.weight(name, index)

    if side == "encoder":
        e = row("source_embedding", seen.token_ids[step])
    else:
        e = row("target_embedding", seen.token_ids[step - 1])
        if step == 0:
            e = np.zeros_like(e)  # e(y_0) = 0
    e = e * translator.config.embedding_scale

    c = (
        trace.context
        if trace.attention is None or side == "encoder"
        else trace.attention[step] @ trace.encoder.hidden
    )

    def terms(gate: str, state: Array) -> Terms:
        name = gate if side == "encoder" else f"'{gate}"
        context = 0.0 if side == "encoder" else float(row(f"C{gate}") @ c)
        return Terms(float(row(f"W{name}") @ e + row(f"b{name}")), float(row(f"U{name}") @ state), context)

    return UnitStep(
        side=side,
        step=step,
        unit=unit,
        token=seen.tokens[step],
        previous=float(h[unit]),
        update=float(seen.update[step, unit]),
        reset=float(seen.reset[step, unit]),
        candidate=float(seen.candidate[step, unit]),
        hidden=float(seen.hidden[step, unit]),
        update_terms=terms("_z", h),
        reset_terms=terms("_r", h),
        candidate_terms=terms("", seen.reset[step] * h if side == "encoder" else h),
    )
