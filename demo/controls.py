"""The settings of the page. Each is checked here, whether it comes from a widget, a click or a link."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

import gradio as gr

from encdec import InputError
from encdec.config import check_integer, check_number

LONGEST_TEXT = 12_000  # kept per setting: far past any limit, so what is cut short is still refused
LONGEST_LINK_VALUE = 2000


@dataclass(frozen=True)
class Setting:
    key: str
    default: Any
    check: Callable[[Any], Any]
    widget: Callable[[Any], gr.components.Component] | None = None  # built with its first value


def _numeric(value: Any) -> Any:
    try:
        return float(value) if isinstance(value, str) else value
    except ValueError:
        return value


def whole(key: str, default: int, low: int, high: int, label: str = "") -> Setting:
    """A whole number, with a box to type it in if it has a label."""
    return Setting(
        key,
        default,
        lambda value: check_integer(label or key, _numeric(value), low, high),
        (lambda value: gr.Number(value, label=label, min_width=110)) if label else None,
    )


def slider(
    key: str, label: str, default: float, low: float, high: float, step: float, info: str = ""
) -> Setting:
    def check(value: Any) -> float:
        if step == 1:
            return check_integer(label, _numeric(value), math.ceil(low), math.floor(high))
        return check_number(label, _numeric(value), low, high)

    def widget(value: float) -> gr.Slider:
        return gr.Slider(
            low, high, value, step=step, label=label, info=info or None, buttons=[], min_width=200
        )

    return Setting(key, default, check, widget)


def choice(key: str, label: str, options: Mapping[str, str]) -> Setting:
    """`options` maps each value to its caption. The first is the default; with no label there is no widget."""

    def check(value: Any) -> str:
        if not isinstance(value, str) or value not in options:
            raise InputError(f"{label or key} must be one of: {', '.join(options)}.")
        return value

    def widget(value: str) -> gr.Radio:
        return gr.Radio(
            [(shown, name) for name, shown in options.items()], value=value, label=label, min_width=280
        )

    return Setting(key, next(iter(options)), check, widget if label else None)


def text(key: str, label: str = "", placeholder: str = "", lines: int = 1) -> Setting:
    def check(value: Any) -> str:
        if not isinstance(value, str | None):
            raise InputError(f"{label or key} must be text.")
        return (value or "")[:LONGEST_TEXT].encode(errors="replace").decode()

    def widget(value: str) -> gr.Textbox:
        rows = 1 if lines == 1 else 10
        return gr.Textbox(
            value,
            label=label,
            placeholder=placeholder,
            lines=lines,
            max_lines=rows,
            submit_btn=True,
            min_width=240,
        )

    return Setting(key, "", check, widget if label else None)


def numbers(key: str, most: int) -> Setting:
    """A tuple of up to `most` indices, written in a link as 4.8.15."""

    def check(value: Any) -> tuple[int, ...]:
        items = filter(None, value.split(".")) if isinstance(value, str) else value
        if not isinstance(value, str | list | tuple) or len(items := list(items)) > most:
            raise InputError(f"{key} must be a list of at most {most:,} numbers.")
        return tuple(check_integer(key, _numeric(item), 0, 10**7) for item in items)

    return Setting(key, (), check)


def to_link(values: Mapping[str, Any], defaults: Mapping[str, Any]) -> str:
    """The query string for whatever differs from the defaults."""
    changed = {key: value for key, value in values.items() if value != defaults[key]}
    written = {key: ".".join(map(str, v)) if isinstance(v, tuple) else str(v) for key, v in changed.items()}
    return urlencode({key: value for key, value in written.items() if len(value) <= LONGEST_LINK_VALUE})
