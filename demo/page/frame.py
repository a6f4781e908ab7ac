"""What stands around a view: the title, the input and its translation, the chips, the tabs and the menus."""

from collections.abc import Mapping, Sequence
from typing import Any

from markupsafe import Markup

from encdec.doubt import UNSURE, doubt
from encdec.plot.pieces import continues, percent, piece

from . import glossing
from .article import page as article
from .guide import dock
from .markup import Content, button, div, fold, join, notice, sets, span, tag
from .scene import Scene, Tab, View
from .settings import SEARCH
from .shared import Shared

UNFORCED = "This view does not use the start that you forced: its translations are the network's own."
IMPROBABLE = "After your start, the model is unsure, so the rest may be wrong."
MOST_CUT = 10  # words, and pieces of one
MOTTO = "Watch a recurrent network read a phrase into one vector, then write its translation."


def shell(shared: Shared, tabs: Sequence[Tab], defaults: Mapping[str, Any]) -> Markup:
    """The page before its first answer. modules/entries/page.js brings it to life."""
    masthead = tag(
        "header",
        tag("h1", "enc", span("", "dec")),
        tag("p", MOTTO),
        span(
            "row",
            dock.starter(shared),
            tag(
                "button",
                "Examples",
                css="action",
                id="ed-examples",
                aria_expanded="false",
                aria_controls="ed-chips",
            ),
            tag("button", "Copy link", css="action", id="ed-copy"),
            tag(
                "button",
                "Embed",
                css="action",
                id="ed-embed",
                title="Copy the code that puts this view in slides",
            ),
        ),
        css="masthead",
    )
    box = tag(
        "textarea",
        id="ed-source",
        data_key="text",
        rows=1,
        placeholder="Type a phrase and press Enter",
        lang=shared.translator.config.languages[0],
        dir="auto",
        enterkeyhint="go",
    )
    source = div(
        "source",
        div(
            "sides",
            tag("label", _by_task(shared.model.languages[0], "input"), css="side", **{"for": "ed-source"}),
            span("note", id="ed-pieces"),
            _switch(shared, defaults),
        ),
        div("entry", box, tag("button", _by_task("Translate", "Run"), css="primary", id="ed-translate")),
    )
    buttons = (
        tag(
            "button",
            tab.label,
            role="tab",
            aria_controls="ed-view",
            data_views=" ".join(v.key for v in tab.views),
        )
        for tab in tabs
    )
    return div(
        "panel page",
        masthead,
        div("hero", source, div("answer", span("side", shared.model.languages[1]), id="ed-answer")),
        _chips(shared, defaults),
        div("tabs", *buttons, role="tablist", id="ed-tabs", aria_label="Views"),
        tag("button", "← Back", css="action", id="ed-return", hidden="hidden"),
        div("stack", id="ed-view", role="tabpanel", aria_label="View"),
        div("", id="ed-faults", role="alert"),
        article.place(shared, defaults),
        id="ed-page",
    )


def _by_task(words: Content, other: Content) -> Markup:
    """The page shows the one that goes with the model on show."""
    return join([span("", words, data_task="words"), span("", other, data_task="other")])


def _switch(shared: Shared, defaults: Mapping[str, Any]) -> Markup:
    if shared.digits is shared:
        return Markup()
    digits = sets(task="digits", text=shared.digits.examples.defaults["text"])
    why = "A small model that copies digits, so that anyone can see its mistakes"
    return span(
        "switch",
        _by_task(
            button("Switch to digits", digits, title=why, data_focus="task"),
            button(
                f"Back to {shared.model.languages[0]}",
                sets(task="words", text=defaults["text"]),
                data_focus="task",
            ),
        ),
    )


def example_settings(example: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
    """What its chip sets. Its caption holds for the usual search."""
    return {key: defaults[key] for key in ("beam", "penalty")} | example["settings"]


def _chips(shared: Shared, defaults: Mapping[str, Any]) -> Markup:
    tasks = {"words": shared.examples.chips, "digits": shared.digits.examples.chips}
    chips = [
        button(
            example.get("label", example["settings"]["text"]),
            sets(**example_settings(example, defaults)),
            css="chip",
            title=example.get("lesson"),
            data_task=task,
        )
        for task, examples in tasks.items()
        for example in examples
    ]
    return tag(
        "nav",
        span("side", "Try", data_task="" if tasks["words"] else "digits"),
        *chips,
        css="chips",
        id="ed-chips",
        aria_label="Examples",
    )


def answer(scene: Scene) -> Markup:
    heading = span("side", scene.shared.model.languages[1])
    release = button("Release", sets(prefix=[])) if scene["prefix"] else ""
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
            div("sides", heading, forced, glossing.switch(scene), chance),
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


def _caption(scene: Scene) -> Markup:
    """An example's caption, for as long as the page shows exactly what it speaks of."""
    usual = {setting.key: setting.default for setting in SEARCH} | {"prefix": (), "candidate": 0}
    return join(
        tag("p", example["lesson"], css="callout")
        for example in scene.shared.examples.chips
        if "lesson" in example and (usual | example["settings"]).items() <= scene.settings.items()
    )


def _downloads(menu: Mapping[str, list[Markup]]) -> Markup:
    groups = (
        div("saves", span("", heading), span("", *buttons), role="group", aria_label=heading)
        for heading, buttons in menu.items()
    )
    return fold("Download", div("sheet", *groups), css="menu") if menu else Markup()


def around(
    scene: Scene,
    tab: Tab,
    view: View,
    body: Markup,
    menu: Mapping[str, list[Markup]],
    dock: Markup,
) -> Markup:
    """A view's body, between its tab's bar and its folded options. The parts keep their places, even when empty."""
    pills = (
        button(other.label, sets(tab=other.key), css="", aria_pressed=str(other.key == view.key).lower())
        for other in tab.views
    )
    bar = div(
        "navigation",
        div("pills", *pills) if tab.views[1:] else "",
        tag("h2", view.lead, css="lead"),
        _downloads(menu),
    )
    search = [setting for setting in SEARCH if setting not in view.settings]
    options = div("fields", *(scene.control(setting.key) for setting in (*view.options, *search)))
    unusual = "".join(
        f" · {setting.key} {scene[setting.key]:g}"
        for setting in search
        if scene[setting.key] != setting.default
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
