"""The Playground view: its controls, its lessons, and the places in which its widget draws."""

import hashlib
from functools import lru_cache
from typing import Any

from markupsafe import Markup

from encdec import InputError
from encdec.playground.limits import MOST_STEPS

from ....markup import div, note, notice, span, tag
from ....scene import Scene, View
from . import choices, orders
from .choices import Choices
from .frames import Watched
from .lessons import LESSONS

NAME = "playground"


def _tool(name: str, *content: Markup | str, css: str, **attributes: Any) -> Markup:
    """A button that the widget answers itself."""
    return tag("button", *content, css=css, type="button", data_tool=name, data_of=NAME, **attributes)


def _reading(part: str, caption: Markup | str) -> Markup:
    return div("figure", tag("b", data_part=part), span("", caption))


def _transport(has_unseen: bool) -> Markup:
    pairs = "unseen inputs" if has_unseen else "its pairs"
    return div(
        "transport",
        div(
            "row",
            _tool("reset", css="round", aria_label="Reset", title="Back to step 0"),
            _tool("play", css="round play", aria_label="Play"),
            _tool("step", css="round", aria_label="Take one step", title="Take one step"),
        ),
        _reading("steps", span("", "steps", data_part="status")),
        _reading("exact", span("", span("wide", f"of {pairs} "), "wholly right")),
    )


def _picture(part: str, title: Markup | str, key: Markup | str, described: str) -> Markup:
    heading = div("sides", tag("h3", title), span("key", key))
    return tag(
        "section",
        heading,
        div("drawing", data_part=part, role="img", aria_label=described),
        css=f"pane {part}",
    )


def _key(css: str, label: str) -> Markup:
    return span(f"of-{css}", tag("i", css=f"stroke {css}"), label)


def _inside(chosen: Choices) -> list[Markup]:
    """The pictures of what the network does with the visitor's input."""
    if chosen.cells == "ungated":
        cells = _picture("grids", "The state", "a row per unit, −1 to 1", "The state at each step")
    else:
        cells = _picture("grids", "The gates", "a row per unit, 0 to 1", "The gates at each step")
    if chosen.cells == "attention":
        return [cells, _picture("attention", "Where it looks", "as it writes each row", "The attention")]
    return [cells, _picture("map", "The map of c", "by answer’s start", "Each input's c, by PCA")]


def _places(chosen: Choices, watched: Watched) -> Markup:
    data = watched.playground.data
    unseen = _key("unseen", "unseen") if data.unseen else Markup()
    seen = _key("training", "training") if data.seen else Markup()
    box = tag(
        "input",
        type="text",
        data_part="own-input",
        placeholder=watched.suggested,
        aria_label="Your own input",
        autocomplete="off",
        maxlength=100,
    )
    curves = tag(
        "section",
        _transport(bool(data.unseen)),
        tag("p", css="notice", role="alert", data_part="fault"),
        div("sides", tag("h3", "Loss"), span("key", _key("training", "training"), unseen)),
        div("drawing", data_part="curves", role="img", aria_label="The loss after each step"),
        div("earlier", span("", data_part="earlier"), _tool("forget", "Clear", css="link", hidden="hidden")),
        css="pane curves",
        data_picture=True,
    )
    answers = div(
        "pane",
        div("sides", tag("h3", "Its answers"), span("key", "type your own in the last row")),
        div("", data_part="answers"),
        div("trial own", box, span("", data_part="own")),
    )
    keep = div(
        "row keep",
        _tool(
            "use", "Explore it in the page", css="primary", title="Make this network the model of every view"
        ),
        _tool("download", "Download", css="action", title="A model's folder, zipped, for encdec.load"),
    )
    lengths = _picture(
        "lengths",
        "Right, by length",
        seen + unseen + _key("before", "earlier"),
        "The share right at each length",
    )
    return Markup().join([curves, div("stack beside", keep, lengths), answers, *_inside(chosen)])


@lru_cache(maxsize=16)
def _start(chosen: Choices) -> dict[str, Any]:
    """What the widget shows before the first step."""
    watched = Watched(chosen.start())
    return {
        "id": hashlib.sha256(repr(chosen).encode()).hexdigest()[:16],
        "settings": chosen.as_settings(),
        "described": chosen.described(),
        "html": _places(chosen, watched),
        "frame": watched.frame(),
        "mostSteps": MOST_STEPS,
    }


def _lessons(scene: Scene, chosen: Choices) -> tuple[Markup, Markup]:
    """Their buttons, and the sentence of the one that is on show."""
    lesson = LESSONS.get(scene["play_lesson"])
    shown = lesson if lesson and lesson.shows(chosen) else None
    buttons = (
        _tool(f"lesson {name}", one.label, css="chip", aria_pressed=str(one is shown).lower())
        for name, one in LESSONS.items()
    )
    chips = div("lessons", span("side", "Lessons"), *buttons, role="group", aria_label="Lessons")
    return chips, tag("p", shown.sentence if shown else "", css="callout", role="status")


def _lesson_runs() -> dict[str, Any]:
    """For each, the settings of its runs. The visitor's seed and pairs stay."""
    return {
        name: {
            "steps": lesson.steps,
            "runs": [
                {
                    key: value
                    for key, value in run.as_settings().items()
                    if key not in ("play_seed", "play_pairs")
                }
                | {"play_lesson": name}
                for run in lesson.runs
            ],
        }
        for name, lesson in LESSONS.items()
    }


def draw(scene: Scene) -> Markup:
    chosen = Choices.of(scene)
    try:
        picture = scene.widget(NAME, _start(chosen) | {"lessons": _lesson_runs()})
        lessons = _lessons(scene, chosen)
    except InputError as error:
        picture, lessons = notice(str(error), error=True), (Markup(), Markup())
    about = note(
        "Each step shows it a batch of pairs and moves its weights by Adam. Unseen inputs are never trained on."
    )
    setup = div("pane setup", choices.controls(scene, chosen), *lessons, about)
    return div("card playground", setup, picture)


VIEW = View(
    NAME,
    "Playground",
    "Press Play to train a small network from nothing.",
    draw,
    hidden=choices.SETTINGS,
    feed=orders.answer,
)
