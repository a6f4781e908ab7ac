"""The cards below the dials: the evidence for a concept, and making one from two lists."""

import json
from itertools import zip_longest
from typing import Any

import numpy as np
from markupsafe import Markup

from encdec import InputError
from encdec.base.text import normalise
from encdec.concepts import Concept, find_concept
from encdec.plot.chart import shorten
from encdec.plot.pieces import number

from ... import settings
from ...markup import button, card, div, figures, fold, note, notice, sets, span, table, tag
from ...scene import Scene
from ..phrase_map import colouring

MOST_TOKENS, LONGEST_PHRASE = 3000, 120  # of a visitor's two lists, and of one phrase in them
OWN_DIAL = "dial_yours"


def find(scene: Scene, _: object) -> dict[str, Any]:
    """The action that makes a concept from the two lists."""
    lists = [[line for line in scene[key].splitlines() if normalise(line)] for key in ("with", "without")]
    lengths = [len(scene.translator.source_tokenizer.encode(line)) for lines in lists for line in lines]
    if sum(lengths) > MOST_TOKENS or max(len(scene["with"]), len(scene["without"])) >= settings.LONGEST_TEXT:
        raise InputError(
            f"The page takes {MOST_TOKENS:,} tokens in the two lists, about 150 short phrases each."
        )
    if max(lengths, default=0) > LONGEST_PHRASE:
        raise InputError(
            f"One line is over {LONGEST_PHRASE} tokens long. Put each phrase on a line of its own."
        )
    name = shorten(normalise(scene["concept_name"]), 30) or "your concept"
    key = scene.shared.visitors.concepts.add(find_concept(scene.translator, lists[0], lists[1], name))
    scene.shared.visitors.concepts.drop(scene["own_concept"])
    return {"own_concept": key, "concept": colouring.OWN, OWN_DIAL: 0}


def maker(scene: Scene, alone: bool) -> Markup:
    """The boxes for the two lists. It is `alone` if the model has no concept."""

    def box(key: str, label: str, example: str) -> Markup:
        area = tag("textarea", "\n" + scene[key], rows=5, data_key=key, placeholder=example, dir="auto")
        return tag("label", span("label", label), area, css="field")

    name = tag(
        "input", type="text", data_key="concept_name", value=scene["concept_name"], placeholder="Optional"
    )
    lost = scene["own_concept"] and colouring.OWN not in colouring.concepts_of(scene)
    why = scene.shared.visitors.concepts.why_gone(scene["own_concept"])
    return card(
        "Make a concept of your own",
        note("This model comes with no concepts, but any two lists make one.") if alone else "",
        notice(f"Your concept is gone: {why}. Find it again.") if lost else "",
        div(
            "pair",
            box(
                "with",
                "Phrases with it, one per line",
                "For example:\nI want to sleep.\nShe wants to read a book.",
            ),
            box("without", "Phrases without it", "For example:\nI sleep.\nShe reads a book."),
        ),
        div(
            "entry",
            tag("label", span("label", "Its name"), name, css="field"),
            button("Find the concept", json.dumps({"action": "find"}), css="primary"),
        ),
        note(
            "Ten or more each work best, differing in nothing else, line for line. A link does not carry them."
        ),
    )


def evidence(scene: Scene, key: str, concept: Concept) -> Markup:
    """How well c tells a concept, beside the controls, and how often its dial works."""
    scores = figures(
        (number(concept.auc), "a linear probe on c"),
        (number(concept.untrained_auc), "untrained network"),
        (number(concept.shuffled_auc), "shuffled labels"),
        (number(concept.unit_auc), f"best unit alone ({number(concept.untrained_unit_auc)} untrained)"),
    )
    units = (button(str(unit), sets(tab="gates", named=unit), css="chip") for unit in concept.units[:5])
    sizes = f"{len(concept.with_phrases)} phrases with it and {len(concept.without_phrases)} without"
    lists = zip_longest(concept.without_phrases, concept.with_phrases, fillvalue="")
    parts = [
        scores,
        tag(
            "p",
            tag("b", concept.verdict),
            " ",
            span("note", f"AUC on held-out phrases, of {sizes}; 0.5 is chance."),
        ),
        div("row", span("side", "Encoder units that tell it best"), *units),
    ]
    if concept.trials:
        worked = sum(trial.worked for trial in concept.trials)
        rows = ([t.source, t.plain, t.steered, "yes" if t.worked else "no"] for t in concept.trials)
        summary = f"At 1 the dial worked on {worked} of {len(concept.trials)} sentences that were new to it"
        rule = note("It worked if the translation gained the concept and kept its content words.")
        parts.append(
            fold(summary, rule, table(["Sentence", "Unedited", "Dial at 1", "Worked"], rows), css="trials")
        )
    else:
        parts.append(note("Its dial has not been tuned or rated, so try amounts other than 1."))
    parts.append(fold("The phrases that it was found from", table(["Without", "With"], lists), css="lists"))
    direction: dict[str, Any] = {
        "unit of c": np.arange(len(concept.direction)),
        "direction": concept.direction,
        "probe": concept.probe,
    }
    scene.offer_table("concept", direction, f"The concept {concept.name}")
    return div(
        "", card(f"How well c tells {concept.name}", *parts), data_reveal=key if scene["concept"] else None
    )
