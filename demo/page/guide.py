"""The guide: eight steps that each set the input and the view, point at one thing and end with something to try.

Its words follow from the equations, never from what these weights happen to say, so they hold for any model.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from markupsafe import Markup

from encdec.store.records import EXAMPLES, read_record

from . import settings
from .markup import button, div, sets, span, tag
from .scene import Scene
from .shared import Shared


class Step(NamedTuple):
    title: str
    says: str  # {units} is the size of the state
    attempt: str
    phrase: str  # a key of PHRASES
    shows: Mapping[str, Any]
    points_at: str  # a CSS selector


PHRASES = {
    "usual": "I want to buy a small house.",
    "short": "Thank you.",
    "open": "You are very tired today.",
    "mapped": "in Portugal",
    "long": "When my brother came home from work last night, he found that the children had eaten the cake that "
    "our neighbour had made for his birthday.",
}
STEPS = [
    Step(
        "Words in, one vector, words out",
        "Two networks share the work. The encoder reads the sentence one token at a time, a token being a word or "
        "a piece of one. The decoder then writes the translation in the same way.",
        "Press Play, and follow the sentence through.",
        "usual",
        {},
        ".network .transport",
    ),
    Step(
        "The state is its only memory",
        "The encoder cannot look back. It carries {units} numbers, its state, and each word overwrites a part of "
        "them. A band is the share that one word wrote; later words can only wear it down. Grey is what "
        "remains of the empty start.",
        "Step through the words and read the italics: they show what the state holds so far.",
        "usual",
        {},
        '[data-river="encoder"]',
    ),
    Step(
        "The gate z decides what to keep",
        "Each number of the state has its own update gate, z. At 1 it keeps its old value and ignores the word; at "
        "0 it is overwritten by a draft. A second gate, r, sets how much of the old state goes into that draft.",
        "Step on with the arrows, and compare z at a noun with z at the full stop.",
        "usual",
        {"cell": 1},
        '[data-vector="z"]',
    ),
    Step(
        "Hold z at 1, and nothing is read",
        "Here every z in the encoder is held at 1. It keeps all of its empty state, so no word gets in, and the "
        "decoder has to write without knowing what you said.",
        "Enter another sentence: the changed translation stays the same. Then lower the value.",
        "usual",
        {"tab": "intervene", "where": "encoder", "change": "z", "value": 1.0, "units": ""},
        '[data-view="intervene"] > .pair',
    ),
    Step(
        "c is all that the decoder gets",
        "The encoder’s last state becomes c, the sentence as {units} numbers. The decoder never sees your words. It "
        "starts from c, and the pink rail gives it c again at every step.",
        "Enter a much longer sentence. The colours in c change, and its size does not.",
        "short",
        {},
        "[data-context]",
    ),
    Step(
        "Similar phrases get a similar c",
        "Each dot is the c of one phrase, flattened to two dimensions, and the star is yours. Phrases that share "
        "words lie close even in an untrained network, and training can add meaning and grammar to that.",
        "Read the neighbours, then enter a phrase of another kind and see where the star goes.",
        "mapped",
        {"tab": "map"},
        '[data-widget][data-name="map"]',
    ),
    Step(
        "Writing is one choice after another",
        "At each step the decoder gives a probability to every token that it knows. The chosen one is fed back in, "
        "so each choice shapes all that follow. The best whole sentence wins, so a likelier token can lose.",
        "Choose a rival of the first token to force it, and see the rest rewritten.",
        "open",
        {},
        '[data-rivals="0"]',
    ),
    Step(
        "Why long sentences fail",
        "However long the sentence, it must fit in the same {units} numbers, so the bands thin and details are lost "
        "or mixed up. A network also does worse on lengths that it rarely trained on. Attention was invented for the "
        "first problem: it lets a decoder look back at the words.",
        "Shorten the sentence until the warnings go. Then open Compare, and lengthen one clause by clause.",
        "long",
        {},
        "#ed-answer .translation",
    ),
]
SETTING = settings.whole("guide", 0, 0, len(STEPS))  # the step that is open, from 1
_PLAIN = {"tab": "network", "cell": -1, "follow": -1, "beam": 5, "penalty": 1.0}


def phrase(shared: Shared, kind: str) -> str:
    """The guide's own English, unless the model brings examples from its own corpus or reads another language."""
    translator = shared.translator
    if tuple(translator.config.languages) == ("en", "fr") and not read_record(translator.folder, EXAMPLES):
        return PHRASES[kind]
    usual = shared.examples["defaults"].get("text", "")
    known = sorted([usual, *(e["settings"]["text"] for e in shared.examples["examples"])], key=len)
    return {"short": next(filter(None, known), ""), "long": known[-1]}.get(kind, usual)


def opening(shared: Shared, number: int) -> dict[str, Any]:
    """The settings that open a step. A model without examples keeps the visitor's phrase."""
    step = STEPS[number - 1]
    text = phrase(shared, step.phrase)
    return {"guide": number, **_PLAIN, **({"text": text} if text else {}), **step.shows}


def starter(shared: Shared) -> Markup:
    if shared.translator.config.architecture != "cho":
        return Markup()
    return button("New here? Take the guide", sets(**opening(shared, 1)), css="action start-guide")


def dock(scene: Scene) -> Markup:
    """The open step, to stay at the foot of the window."""
    if not (number := scene["guide"]):
        return Markup()
    step, shared, last = STEPS[number - 1], scene.shared, number == len(STEPS)
    back = button("Back", sets(**opening(shared, number - 1)), data_focus="guide back") if number > 1 else ""
    onwards = sets(guide=0) if last else sets(**opening(shared, number + 1))
    return tag(
        "section",
        scene.widget("pointer", {"step": number, "target": step.points_at}),
        div(
            "words",
            tag("h2", span("count", f"{number} of {len(STEPS)}"), " ", step.title),
            tag("p", step.says.format(units=f"{scene.translator.config.hidden_size:,}")),
            tag("p", tag("b", "Try it: "), step.attempt),
            aria_live="polite",
        ),
        div(
            "row",
            back,
            button("Finish" if last else "Next", onwards, css="action onwards", data_focus="guide next"),
        ),
        button("×", sets(guide=0), css="leave", aria_label="Leave the guide"),
        css="guide",
        aria_label="Guide",
    )
