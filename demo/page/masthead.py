"""The top of the page: its title, and the examples to try."""

from collections.abc import Mapping
from typing import Any

from markupsafe import Markup

from .markup import Content, button, div, fold, join, sets, span, tag
from .shared import Shared

PAPER = "https://arxiv.org/abs/1406.1078"
IN_SIGHT = 4  # examples. The others are in a menu


def title(*buttons: Content) -> Markup:
    """The network's name, and its paper."""
    paper = tag("a", "Cho et al., 2014", href=PAPER, target="_blank", rel="noreferrer")
    about = tag("p", span("named", "Watch a neural network translate. "), "The first GRU: ", paper)
    name = tag("h1", "RNN Encoder–", span("", "Decoder"))
    return tag("header", div("name", name, about), *buttons, css="masthead")


def example_settings(example: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
    """What its chip sets. A caption holds for the usual search, with nothing forced or chosen."""
    usual = ("beam", "penalty", "prefix", "candidate") if "lesson" in example else ()
    return {key: defaults[key] for key in usual} | example["settings"]


def examples(shared: Shared, defaults: Mapping[str, Any]) -> Markup:
    """Those of the page's own model and those of the digits. The styles show the ones of the model on show."""
    own, has_digits = shared.examples.chips, shared.digits is not shared
    more = [_entry(example, defaults) for example in own[IN_SIGHT:]]
    parts = [_chip(example, defaults, "words") for example in own[:IN_SIGHT]]
    if has_digits:
        why = "A model whose mistakes anyone can see"
        more.append(_described("Switch to digits", why, sets(task="digits")))
    why = "Four units, with all of their arithmetic"
    more.append(_described("Check a step by hand", why, sets(task="bits", tab="network", cell=1)))
    parts.append(span("", fold("More", div("sheet", *more), css="menu"), data_task="words"))
    parts += [_chip(example, defaults, "digits") for example in shared.digits.examples.chips]
    back = f"Back to {shared.model.languages[0]}"
    parts.append(button(back, sets(task="words"), data_task="other"))
    invitation = span("note named", "Type anything, or try", data_task="words") if own else ""
    return tag("nav", invitation, *parts, css="chips", id="ed-chips", aria_label="Examples")


def _label(example: Mapping[str, Any]) -> str:
    return example.get("label", example["settings"]["text"])


def _chip(example: Mapping[str, Any], defaults: Mapping[str, Any], task: str) -> Markup:
    send, phrase = sets(**example_settings(example, defaults)), example["settings"]["text"]
    return button(_label(example), send, css="chip", title=phrase, data_task=task)


def _entry(example: Mapping[str, Any], defaults: Mapping[str, Any]) -> Markup:
    phrase = example["settings"]["text"] if "label" in example else ""
    return _described(_label(example), phrase, sets(**example_settings(example, defaults)))


def _described(label: str, description: str, send: str) -> Markup:
    return button(join([tag("b", label), span("note", description)]), send, css="item", aria_label=label)
