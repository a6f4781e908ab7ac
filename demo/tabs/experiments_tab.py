"""The Experiments tab: intervene on the gates, compare two phrases, drop words."""

import re
from itertools import zip_longest

from markupsafe import Markup

from encdec import Hypothesis, InputError, Intervention
from encdec.experiments import compare, intervene, occlude
from encdec.plot import experiment_charts as charts
from encdec.plot.gate_charts import differences
from encdec.plot.pieces import labels, number, percent
from encdec.survey import SIDES
from encdec.translator import check_phrase

from .. import settings
from ..markup import card, div, figures, join, note, notice, span, table, tag
from ..scene import Scene, Tab, View


def parse_units(written: str, size: int) -> list[int] | None:
    """ "0-99, 512" as unit numbers; None, meaning all, if it is blank."""
    units: set[int] = set()
    for part in re.sub(r"\s*[-–]\s*", "-", written).replace(",", " ").split():
        match = re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", part)
        if not match or not int(match[1]) <= int(match[2] or match[1]) < size:
            raise InputError(
                f"“{part[:20]}” is not a unit or a range. Units run from 0 to {size - 1}; write 0-9, 42."
            )
        units.update(range(int(match[1]), int(match[2] or match[1]) + 1))
    return sorted(units) or None


def _outcome(title: str, hypothesis: Hypothesis) -> Markup:
    written = hypothesis.text or span("note", "(the network wrote nothing)")
    cut = "" if hypothesis.finished else span("flag", "cut off")
    return card(
        span("side", title),
        tag("p", written, cut, css="large outcome"),
        note(f"probability {percent(hypothesis.log_prob)}"),
    )


def intervention(scene: Scene) -> Markup:
    size, kind = scene.translator.config.hidden_size, scene["change"]
    units = parse_units(scene["units"], size)
    held = {
        gate: scene["value"] if kind == symbol else None for gate, symbol in (("update", "z"), ("reset", "r"))
    }
    change = Intervention(scene["where"], **held, silence=kind == "silence", units=units)
    best = None if scene["prefix"] else scene.tree.translation.hypotheses[0]
    effect = intervene(scene.translator, scene["text"], change, *scene.search_settings, original=best)
    which = f"{len(units):,} of {size:,}" if units else "all"
    done = "silenced" if kind == "silence" else f"{kind} held at {scene['value']:g}"
    measures = figures(
        (number(effect.log_prob_change, sign=True), "change in the original translation's log-probability"),
        (f"{percent(effect.original.log_prob)} → {percent(effect.replayed.log_prob)}", "its probability"),
        (number(effect.cosine, 3), "cosine of c, before and after"),
    )
    return join(
        [
            div("pair", _outcome("Untouched", effect.original), _outcome("With your change", effect.changed)),
            card(f"In {which} {scene['where']} units: {done}", measures),
            scene.show(charts.token_probabilities(effect)),
        ]
    )


def comparison(scene: Scene) -> Markup:
    other = check_phrase(scene["other"], "The second phrase")
    result = compare(scene.translator, check_phrase(scene["text"]), other, *scene.search_settings)
    drawn, uneven = [], False
    for side in SIDES:
        first, second = (labels(getattr(trace, side).tokens) for trace in (result.first, result.second))
        ticks = [a if a == b else f"{a}\n{b}" for a, b in zip_longest(first, second) if a and b]
        uneven |= len(first) != len(second)
        change = {gate: result.difference(side, gate) for gate in ("update", "reset")}
        drawn.append(scene.show(differences(side, f"{side.capitalize()} gates, step by step", ticks, change)))
    outcomes = (
        card(span("side", name), note(trace.source), tag("p", trace.target, css="large outcome"))
        for name, trace in (("First", result.first), ("Second", result.second))
    )
    cosine = card(
        "", figures((number(result.cosine, 3), "cosine of the two vectors c; 1 is the same direction"))
    )
    lengths = " The two differ in length, so only the steps that both have are drawn." if uneven else ""
    return join(
        [
            *map(notice, scene.translator.read(other).warnings),
            div("trio even", *outcomes, cosine),
            div("pair", *drawn),
            note(
                f"Steps are matched by position, not by meaning. Units are ordered by their change in z.{lengths}"
            ),
        ]
    )


def occlusion(scene: Scene) -> Markup:
    result = occlude(scene.translator, scene["text"], scene.chosen, *scene.search_settings)
    rows = zip(
        result.words,
        result.translations,
        (number(x, 1, True) for x in result.change.sum(axis=1)),
        strict=True,
    )
    return join(
        [
            scene.show(charts.occlusion(result)),
            note(
                "This is occlusion, not attention: the model has none. Purple means the token became less probable. "
                "A shortened phrase may be ungrammatical, which also moves the numbers."
            ),
            card("", table(["Without", "The model would write", "Total change"], rows, numeric=(2,))),
        ]
    )


TAB = Tab(
    "Experiments",
    [
        View(
            "intervene",
            "Intervene",
            "Hold a gate fixed or silence some units, and see what the same network writes then.",
            intervention,
            inputs=[
                settings.choice("where", "In the", {"encoder": "Encoder", "decoder": "Decoder"}),
                settings.choice("change", "Change", {"z": "Hold z", "r": "Hold r", "silence": "Silence"}),
                settings.slider("value", "Held at", 0.5, 0, 1, 0.05),
                settings.text("units", "Units", "All, or 0-99, 42"),
            ],
        ),
        View(
            "compare",
            "Compare",
            "Two phrases side by side: colour shows where their gates part, and blank means no difference.",
            comparison,
            inputs=[settings.text("other", "Compare your phrase with")],
        ),
        View(
            "occlusion",
            "Which word mattered?",
            "Each row drops one source word and shows how the tokens of the translation lose or gain by it.",
            occlusion,
        ),
    ],
)
