"""The kinds of setting. Each checks a value, whether from a control, a click or a link, and draws its control."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from encdec import InputError
from encdec.base.config import check_integer, check_number

from .markup import span, tag

LONGEST_LINK_VALUE = 2000
LONGEST_TEXT = 12_000  # kept per setting: far past any limit, so what is cut short is still refused


@dataclass(frozen=True)
class Setting:
    key: str
    default: Any
    check: Callable[[Any], Any]
    control: Callable[[Any], Markup] | None = None  # drawn with the value that the result used
    outdated_by: tuple[str, ...] = ()  # it goes back to its default when one of these changes without it
    # The visitor's work on the phrase. It outlives an edit of the phrase, and comes back with it. See work.py.
    made: bool = False
    across_tasks: bool = False  # it stays when the page turns to another model
    private: bool = False  # kept out of links and of the browser's history
    phrase: bool = False  # the network reads its lines, so their length counts towards the view's limit
    translation: bool = False  # as `phrase`, for lines in the language that the network writes


def numeric(name: str, value: Any) -> Any:
    """The number in a control's or a link's text. Anything else is left for a check to refuse."""
    if value is None or (isinstance(value, str) and not value.strip()):
        raise InputError(f"{name} needs a number.")
    for kind in (int, float) if isinstance(value, str) else ():
        with suppress(ValueError):
            return kind(value[:100])
    return value


def _field(label: str, *children: Markup | str, css: str = "") -> Markup:
    return tag("label", span("label", label), *children, css=f"field {css}".strip())


def whole(key: str, default: int, low: int, high: int, label: str = "", **traits: Any) -> Setting:
    """A whole number, with a box to type it in if it has a label. −1 means none, and is an empty box."""

    def check(value: Any) -> int:
        if low == -1 and value in ("", None, -1, "-1"):
            return -1
        return check_integer(label or key, numeric(label or key, value), 0 if low == -1 else low, high)

    def control(value: int) -> Markup:
        box = tag("input", type="number", data_key=key, min=max(low, 0), value=None if value < 0 else value)
        return _field(label, box, css="short")

    return Setting(key, default, check, control if label else None, **traits)


def slider(
    key: str,
    label: str,
    default: float,
    low: float,
    high: float,
    step: float,
    info: str = "",
    live: bool = False,
    **traits: Any,
) -> Setting:
    """A `live` one redraws while it is dragged."""

    def check(value: Any) -> float:
        if step == 1:
            return check_integer(label, numeric(label, value), math.ceil(low), math.floor(high))
        return check_number(label, numeric(label, value), low, high)

    def control(value: float) -> Markup:
        reach: dict[str, Any] = {"min": low, "max": high, "step": step, "value": value}
        track = tag("input", type="range", data_key=key, data_live=live or None, aria_label=label, **reach)
        shown = span("value", f"{value:g}".replace("-", "−"), aria_hidden="true")
        return _field(label, span("slider", track, shown), span("note", info) if info else "")

    return Setting(key, default, check, control, **traits)


def choice(key: str, label: str, options: Mapping[str, str], **traits: Any) -> Setting:
    """`options` maps each value to its caption, if it is to be offered. The first is the default."""

    def check(value: Any) -> str:
        if not isinstance(value, str) or value not in options:
            raise InputError(f"{label or key} must be one of: {', '.join(filter(None, options))}.")
        return value

    def control(value: str) -> Markup:
        pills = (
            tag(
                "label",
                tag("input", type="radio", name=key, data_key=key, value=name, checked=name == value or None),
                shown,
            )
            for name, shown in options.items()
            if shown
        )
        heading = span("label", label, aria_hidden="true")
        return tag("div", heading, span("pills", *pills), css="field", role="radiogroup", aria_label=label)

    return Setting(key, next(iter(options)), check, control if label else None, **traits)


def text(key: str, label: str = "", placeholder: str = "", lines: int = 1, **traits: Any) -> Setting:
    def check(value: Any) -> str:
        if not isinstance(value, str | None):
            raise InputError(f"{label or key} must be text.")
        return (value or "")[:LONGEST_TEXT].encode(errors="replace").decode()

    def control(value: str) -> Markup:
        common: dict[str, Any] = {"data_key": key, "placeholder": placeholder, "dir": "auto"}
        if lines == 1:
            box = tag("input", type="text", value=value, enterkeyhint="go", autocomplete="off", **common)
        else:  # HTML drops a textarea's first line break
            box = tag("textarea", "\n" + value, rows=lines, **common)
        go = tag("button", "Go", css="action", type="button", data_send="{}")
        return tag("div", _field(label, box), go, css="entry")

    return Setting(key, "", check, control if label else None, **traits)


def numbers(key: str, most: int, **traits: Any) -> Setting:
    """A tuple of up to `most` indices, written in a link as 4.8.15."""

    def check(value: Any) -> tuple[int, ...]:
        items = filter(None, value.split(".")) if isinstance(value, str) else value
        if not isinstance(value, str | list | tuple) or len(items := list(items)) > most:
            raise InputError(f"{key} must be a list of at most {most:,} numbers.")
        return tuple(check_integer(key, numeric(key, item), 0, 10**7) for item in items)

    return Setting(key, (), check, **traits)


BEAM = slider("beam", "Beam width", 5, 1, 12, 1, "How many partial translations survive each step.")
SEARCH = [
    BEAM,
    slider("penalty", "Length penalty", 1.0, 0, 2, 0.1, "0 ranks by probability; higher favours length."),
]
