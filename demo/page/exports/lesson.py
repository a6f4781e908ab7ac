"""A lesson: some phrases and their main views, as one HTML file that needs no server and no network."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from markupsafe import Markup

from encdec import InputError
from encdec.base.text import check_phrase

from .. import frame, masthead
from ..assets import one_file, styles
from ..markup import button, div, join, notice, sets, span, tag
from ..scene import Scene
from ..tabs import VIEWS
from ..tabs.network import network_tab

MOST_PHRASES = 50
MOST_TOKENS_IN_PAGE = 160  # where others wait for the same server
HEADING = "A lesson that works offline. Add phrases under Network’s Options"
# Each view's label, and how to read it where no click can ask a server for more.
SHOWN = {
    "network": ("Network", network_tab.TAB.views[0].lead),
    "candidates": ("Candidates", "The translations that the search found: point at a word for its rivals."),
    "gates": (
        "Gates",
        "Each column is a token and each thin row a unit, with stronger colour for a gate nearer 1.",
    ),
    "map": (
        "Phrase map",
        "Each dot is a phrase’s vector c, and the star is this one: similar phrases lie together.",
    ),
}


def _view(scene: Scene, clouds: dict[str, Any]) -> dict[str, Any]:
    """One view of one phrase. The map's dots, which every phrase shares, go into `clouds`."""
    key = scene["tab"]
    try:
        body = network_tab.draw(scene, live=False) if key == "network" else VIEWS[key].draw(scene)
    except InputError as error:  # such as a model without a map
        body, scene.widgets = notice(str(error)), {}
    for data in scene.widgets.values():
        if isinstance(address := data.get("cloud"), str) and address not in clouds:
            clouds[address] = json.loads(scene.shared.files.read(address))
    lead = div("navigation", tag("h2", SHOWN[key][1], css="lead"))
    return {"html": join([lead, div("stack body", body, data_view=key)]), "widgets": scene.widgets}


def _shell(scene: Scene, phrases: Sequence[str], views: Sequence[str]) -> Markup:
    chips = (button(phrase, sets(phrase=i), css="chip", title=phrase) for i, phrase in enumerate(phrases))
    tabs = (
        button(SHOWN[key][0], sets(view=key), css="", role="tab", aria_controls="ed-view") for key in views
    )
    source = tag("p", css="large", id="ed-phrase", lang=scene.translator.config.languages[0], dir="auto")
    return join(
        [
            masthead.title(),
            div(
                "hero",
                div("source", span("side", scene.shared.model.languages[0]), source),
                div("answer", id="ed-answer"),
            ),
            tag("nav", span("side", "Phrases"), *chips, css="chips", aria_label="Phrases")
            if phrases[1:]
            else "",
            div("tabs", *tabs, role="tablist", id="ed-tabs", aria_label="Views"),
            div("stack", id="ed-view", role="tabpanel", aria_label="View"),
            div("", id="ed-faults", role="status"),
        ]
    )


def lesson_page(scene_of: Callable[..., Scene], phrases: Sequence[str], with_map: bool = True) -> str:
    """`scene_of(text=…, tab=…)` gives a fresh scene. Every phrase is checked before any is drawn."""
    phrases = list(dict.fromkeys(phrases))
    if not 1 <= len(phrases) <= MOST_PHRASES:
        raise InputError(f"A lesson holds 1 to {MOST_PHRASES} phrases, and this has {len(phrases)}.")
    longest, translator = min(VIEWS[key].most_tokens for key in SHOWN), scene_of().translator
    for number, phrase in enumerate(phrases, 1):
        length = len(translator.read(check_phrase(phrase, f"Phrase {number}")).ids)
        if length > longest:
            raise InputError(
                f"Phrase {number} is {length} tokens long, and a lesson takes {longest}. Shorten it."
            )
    clouds, views = dict[str, Any](), [key for key in SHOWN if with_map or key != "map"]
    pages = [
        {
            "text": phrase,
            "answer": frame.answer(scene_of(text=phrase)),
            "views": {key: _view(scene_of(text=phrase, tab=key, sides="both"), clouds) for key in views},
        }
        for phrase in phrases
    ]
    main = tag("main", _shell(scene_of(), phrases, views), css="panel page")
    body = tag("body", main, css="lesson-file")
    return one_file(f"encdec: {phrases[0]}", styles(), body, "lesson", {"phrases": pages, "clouds": clouds})
