"""The top of the page: the title, the best translation and the example chips."""

from itertools import groupby

from markupsafe import Markup

from .engine import Engine
from .markup import button, div, join, note, notice, plain_tokens, sets, span, tag
from .pieces import percent
from .scene import Scene, Tab, View


def masthead() -> Markup:
    return tag(
        "header",
        tag("h1", "enc", span("", "dec")),
        tag("p", "Watch a recurrent network read a phrase into one vector, then write its translation."),
        tag("button", "Copy link", css="action", type="button", data_copy="link"),
        css="masthead",
    )


def answer(scene: Scene) -> Markup:
    heading = span("side", scene.engine.languages[1])
    if scene.fault:
        return join([heading, notice(scene.fault, error=True)])
    result = scene.tree.translation
    best = result.hypotheses[0]
    notices = [notice(warning) for warning in result.warnings]
    if not best.finished:
        notices.append(notice("The network did not stop by itself: this was cut off at the length limit."))
    if scene["prefix"]:
        forced = plain_tokens(best.tokens[: len(scene["prefix"])])
        notices.append(notice("You made it start with ", forced, " ", button("Release", sets(prefix=[]))))
    for example in scene.engine.examples["examples"]:
        if "lesson" in example and example["settings"].items() <= scene.settings.items():
            notices.append(note(example["lesson"]))
    return join(
        [
            div("sides", heading, span("note", f"probability {percent(best.log_prob)}")),
            tag(
                "p",
                best.text or span("note", "(the network wrote nothing)"),
                css="translation long" if len(best.text) > 60 else "translation",
                lang=scene.translator.config.languages[1],
                dir="auto",
                aria_live="polite",
            ),
            *notices,
        ]
    )


def chips(engine: Engine) -> Markup:
    groups = []
    for group, examples in groupby(engine.examples["examples"], key=lambda example: example["group"]):
        buttons = (
            button(
                e.get("label", e["settings"]["text"]),
                sets(**e["settings"]),
                css="chip",
                title=e.get("lesson"),
            )
            for e in examples
        )
        groups.append(div("chip-group", span("side", group), *buttons))
    return tag("nav", *groups, css="chips", aria_label="Examples")


def navigation(tab: Tab, current: View) -> Markup:
    pills = (
        button(view.label, sets(tab=view.key), css="", aria_pressed=str(view is current).lower())
        for view in tab.views
    )
    return div(
        "navigation", div("pills", *pills) if tab.views[1:] else "", tag("p", current.lead, css="lead")
    )
