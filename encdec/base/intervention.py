"""A change to what a network computes."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any, Literal

from numpy.typing import ArrayLike

from encdec.base.config import SIDES, Side, check_integer, check_number
from encdec.base.errors import InputError
from encdec.base.text import check_phrase

QUANTITIES = {"update": (0, 1), "reset": (0, 1), "hidden": (-1e6, 1e6), "context": (-1e6, 1e6)}
FROM_DONORS = ("donor", "mean")
_MOST = 1_000_000

Value = ArrayLike | Literal["donor", "mean"] | None


@dataclass(frozen=True)
class Intervention:
    """Set z (`update`), r (`reset`), h (`hidden`) or c (`context`) on one side, for some `units` at some `steps`.

    Each takes a number, a number for each unit, "donor" for what `donor` has at that step, or "mean" for its mean over
    all its steps. Several donors are averaged. A donor alone gives h. Steps count tokens, and −1 is the last.
    By default it acts on all units at every step. `silence=True` sets h to zero, and `silence` may also list units.
    """

    side: Side = "encoder"
    update: Value = None
    reset: Value = None
    silence: bool | Sequence[int] = False
    units: Sequence[int] | None = None
    steps: Sequence[int] | None = None
    donor: str | Sequence[str] | None = None
    hidden: Value = None
    context: Value = None

    def __post_init__(self) -> None:
        if self.side not in SIDES:
            raise InputError(f"side must be 'encoder' or 'decoder', not {self.side!r:.40}.")
        checked: dict[str, Any] = {name: _value(name, getattr(self, name)) for name in QUANTITIES}
        named = [name for name, value in checked.items() if value is not None]
        checked |= {"units": _numbers("unit", self.units, 0), "steps": _numbers("step", self.steps, -_MOST)}
        if isinstance(self.units, Set) and any(isinstance(checked[name], tuple) for name in QUANTITIES):
            raise InputError("A set of units has no order to match the numbers to. Give a list.")
        if not isinstance(self.silence, bool):
            checked["silence"] = _numbers("unit", self.silence, 0) or False
        if self.donor is not None:
            checked["donor"] = _donors(self.donor)
            checked |= {} if named else {"hidden": "donor"}
        for name, value in checked.items():
            object.__setattr__(self, name, value)

        if not (named or self.silence or self.donor):
            raise InputError("This intervention changes nothing. Give it a value to set, or a donor.")
        borrowed = [name for name in QUANTITIES if checked[name] in FROM_DONORS]
        if borrowed and not self.donor:
            raise InputError(
                f"{borrowed[0]}={checked[borrowed[0]]!r} needs a donor: a sentence, or a list of them."
            )
        if self.donor and not borrowed:
            raise InputError(f"The donor is not used. Say what it gives, as in {named[0]}='donor'.")
        if self.side == "encoder" and self.steps and self.context is not None:
            raise InputError(
                "The encoder makes c once, so it has no steps. The decoder is given c at each step."
            )

    @property
    def donors(self) -> Sequence[str]:
        return [self.donor] if isinstance(self.donor, str) else self.donor or []


Interventions = Intervention | Sequence[Intervention] | None


def _value(name: str, value: Any) -> Any:
    if value is None or (isinstance(value, str) and value in FROM_DONORS):
        return value
    if isinstance(value, str):
        raise InputError(f"{name} must be a number, one for each unit, 'donor' or 'mean', not {value!r:.40}.")
    if isinstance(value, Mapping | Set):
        raise InputError(
            f"{name} takes its numbers as a list, not a {type(value).__name__}. "
            f"For chosen units, pass units=[3, 7] and {name}=[0.5, 1]."
        )
    if hasattr(value, "tolist"):  # an array or a tensor
        value = value.tolist()
    if isinstance(value, Iterable):
        return tuple(check_number(name, number, *QUANTITIES[name]) for number in value)
    return check_number(name, value, *QUANTITIES[name])


def _numbers(what: str, numbers: Any, low: int) -> tuple[int, ...] | None:
    if numbers is None:
        return None
    if isinstance(numbers, Mapping) or not isinstance(numbers, Iterable):
        raise InputError(f"Give a list of {what} numbers, not {numbers!r:.40}.")
    if not (checked := tuple(check_integer(f"A {what}", number, low, _MOST) for number in numbers)):
        raise InputError(f"The list of {what}s is empty, so this intervention changes nothing.")
    return checked


def _donors(donor: Any) -> str | tuple[str, ...]:
    if isinstance(donor, str) or not isinstance(donor, Iterable):
        return check_phrase(donor, "The donor")
    if not (donors := tuple(check_phrase(one, f"Donor {number}") for number, one in enumerate(donor, 1))):
        raise InputError("The list of donors is empty.")
    return donors
