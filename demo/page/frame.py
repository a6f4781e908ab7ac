"""What stands around a view: the input and its translation, the tabs, and the view's bar and options."""

from collections.abc import Mapping, Sequence
from typing import Any

from markupsafe import Markup

from encdec.doubt import UNSURE, doubt
from encdec.plot.pieces import continues, percent, piece

from . import glossing, masthead
from .article import page as article
from .guide import dock
from .markup import button, div, fold, join, note, notice, sets, span, tag
from .scene import Scene, Tab, View
from .settings import SEARCH
from .shared import Shared

UNFORCED = "This view does not use the start that you forced: its translations are the network's own."
IMPROBABLE = "After your start, the model is unsure, so the rest may be wrong."
MOST_CUT = 10  # words, and pieces of one


def shell(shared: Shared, tabs: Sequence[Tab], defaults: Mapping[str, Any]) -> Markup:
    """The page before its first answer. modules/entries/page.js brings it to life."""
    answer = div("answer", span("side", shared.model.languages[1]), id="ed-answer")
    long_jobs = (view.key for tab in tabs for view in tab.views if view.has_long_job)
    return div(
        "panel page",
        masthead.title(dock.starter(shared)),
        div("hero", _source(shared, defaults), answer),
        div("tabs", *map(_tab, tabs), role="tablist", id="ed-tabs", aria_label="Views"),
        tag("button", "← Back", css="action", id="ed-return", hidden="hidden"),
        div("stack", id="ed-view", role="tabpanel", aria_label="View"),
        div("", id="ed-faults", role="alert"),
        article.place(shared, defaults),
        id="ed-page",
        data_long_jobs=" ".join(long_jobs),
    )


def _source(shared: Shared, defaults: Mapping[str, Any]) -> Markup:
    box = tag(
        "textarea",
        id="ed-source",
        data_key="text",
        rows=1,
        placeholder="Type a phrase",
        lang=shared.translator.config.languages[0],
        dir="auto",
        enterkeyhint="done",
    )
    # The styles show the name that goes with the model on show.
    names = span("", shared.model.languages[0], data_task="words"), span("", "input", data_task="other")
    label = tag("label", *names, css="side", **{"for": "ed-source"})
    return div(
        "source",
        div("sides", label, masthead.examples(shared, defaults)),
        div("entry", box, span("note", id="ed-pieces")),
    )


def _tab(tab: Tab) -> Markup:
    """A phone has room only for the last word of its label."""
    first, space, last = tab.label.rpartition(" ")
    return tag(
        "button",
        span("named", first + space) if first else "",
        span("last", last),
        role="tab",
        aria_label=tab.label,
        aria_controls="ed-view",
        data_views=" ".join(view.key for view in tab.views),
    )


def answer(scene: Scene) -> Markup:
    heading = span("side", scene.shared.model.languages[1])
    release = button("Release", sets(prefix=[])) if scene["prefix"] else ""
    if not scene["text"].strip():
        return join([heading, note("The translation appears here as you type.")])
    if scene.fault:
        return join([heading, notice(scene.fault, " ", release, error=True)])
    result = scene.tree.translation
    best = result.hypotheses[0]
    notices = [notice(warning) for warning in (_doubt(scene), *result.warnings) if warning]
    start = scene.translator.target_tokenizer.decode(scene["prefix"])
    forced = (
        span("forced", span("", "You forced ", tag("b", start or "its end")), release)
        if release
        else span("", hidden=True)
    )
    chance = span("note chance", span("named", "probability "), percent(best.log_prob))
    css = "translation long" if len(best.text) > 36 else "translation"
    return join(
        [
            div("sides", heading, forced, glossing.key(scene), chance),
            glossing.sentence(scene, scene["text"], best.text, css, aria_live="polite"),
            *notices,
        ]
    )


def _doubt(scene: Scene) -> str:
    """Only what follows a forced start is judged, and the warning says so if that start changed the translation."""
    result = scene.tree.translation
    warning = doubt(scene.translator, result, forced=len(scene["prefix"]))
    if warning == UNSURE and scene["prefix"] and result.text != scene.own_best.text:
        return IMPROBABLE
    return warning


def pieces(scene: Scene) -> Markup:
    """The source's words that the vocabulary does not hold whole, as they were cut."""
    words: list[list[str]] = []
    for token in () if scene.fault else scene.tree.translation.source_tokens:
        if words and continues(token) and token[0].isalnum() and words[-1][-1][-1].isalnum():
            words[-1].append(token)
        else:
            words.append([token])
    cut = list(dict.fromkeys(tuple(word) for word in words if word[1:]))
    shown = (
        span("cut", *(span("", piece(token)) for token in word[:MOST_CUT]), "…" if word[MOST_CUT:] else "")
        for word in cut[:MOST_CUT]
    )
    return join(["read in pieces: ", Markup(" ").join(shown), " …" if cut[MOST_CUT:] else ""] if cut else [])


def _usual_search(scene: Scene) -> dict[str, Any]:
    """The model on show has a length penalty of its own."""
    return {
        setting.key: scene.shared.examples.defaults.get(setting.key, setting.default) for setting in SEARCH
    }


def _caption(scene: Scene) -> Markup:
    """An example's caption, for as long as the page shows exactly what it speaks of."""
    usual = _usual_search(scene) | {"prefix": (), "candidate": 0}
    return join(
        tag("p", example["lesson"], css="callout")
        for example in scene.shared.examples.chips
        if "lesson" in example and (usual | example["settings"]).items() <= scene.settings.items()
    )


def around(scene: Scene, tab: Tab, view: View, body: Markup, share: Markup, dock: Markup) -> Markup:
    """A view's body, between its tab's bar and its folded options. The parts keep their places, even when empty."""
    pills = (
        button(other.label, sets(tab=other.key), css="", aria_pressed=str(other.key == view.key).lower())
        for other in tab.views
    )
    bar = div(
        "navigation",
        div("pills", *pills) if tab.views[1:] else "",
        tag("h2", view.lead, css="lead"),
        share,
    )
    search = [setting for setting in SEARCH if setting not in view.settings]
    controls = [scene.control(setting.key) for setting in (*view.options, *search)]
    options = div("fields", *controls, scene.control("gloss") if glossing.is_possible(scene) else "")
    unusual = "".join(
        f" · {setting.key} {scene[setting.key]:g}"
        for setting in search
        if scene[setting.key] != _usual_search(scene)[setting.key]
    )
    return join(
        [
            bar,
            div(
                "stack",
                _caption(scene),
                notice(UNFORCED) if scene["prefix"] and view.ignores_prefix else "",
            ),
            div("fields inputs", *(scene.control(setting.key) for setting in view.inputs)),
            div("stack body", body, data_view=view.key),
            fold(f"Options{unusual}", options, css="options"),
            dock,
        ]
    )
