"""The Experiments tab: intervene on the gates, compare two phrases, drop words, study and probe."""

import re
from itertools import zip_longest
from typing import Any

from markupsafe import Markup

from encdec import Hypothesis, InputError, Intervention
from encdec.base.text import check_phrase
from encdec.experiments import MAX_OCCLUDED_WORDS, compare, intervene, occlude
from encdec.plot import experiment_charts as charts
from encdec.plot.gate_charts import differences
from encdec.plot.pieces import labels, number, percent
from encdec.survey import SIDES

from ... import glossing, settings
from ...markup import button, card, div, figures, join, note, notice, sets, span, table
from ...scene import Scene, Tab, View
from . import study_views, swap_section

MOST_REWRITTEN = 150  # words × tokens; past it, a shortened phrase is translated when asked for
INTERVENTION = [
    settings.choice(
        "change", "Change", {"": "", "off": "Off", "z": "Hold z", "r": "Hold r", "silence": "Silence"}
    ),
    settings.choice("where", "In the", {"encoder": "Encoder", "decoder": "Decoder"}),
    settings.slider("value", "Held at", 0.5, 0, 1, 0.05),
    settings.text("units", "Units", "All, or 0-99, 42"),
]


def parse_units(written: str, size: int) -> list[int] | None:
    """ "0-99, 512" as unit numbers; None, meaning all, if it is blank or says so."""
    if written.strip().casefold() in ("all", "all units", "*"):
        return None
    units: set[int] = set()
    for part in re.sub(r"\s*[-–]\s*", "-", written).replace(",", " ").split():
        match = re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", part)
        if not match or not int(match[1]) <= int(match[2] or match[1]) < size:
            raise InputError(
                f"“{part[:20]}” is not a unit or a range. Units run from 0 to {size - 1}; write 0-9, 42 or All."
            )
        units.update(range(int(match[1]), int(match[2] or match[1]) + 1))
    return sorted(units) or None


def _outcome(scene: Scene, title: str, hypothesis: Hypothesis) -> Markup:
    return card(
        span("side", title),
        glossing.outcome(scene, scene["text"], hypothesis),
        note(f"probability {percent(hypothesis.log_prob)}"),
    )


def intervention(scene: Scene) -> Markup:
    # A link that names no change but sets what one uses is a link to holding z.
    kind = scene["change"] or ("z" if any(scene[s.key] != s.default for s in INTERVENTION) else "off")
    controls = [scene.control("change", kind)]
    if kind != "off":
        controls += [
            scene.control(key) for key in ("where", "value", "units") if (kind, key) != ("silence", "value")
        ]
        controls.append(button("Reset", sets(**{s.key: s.default for s in INTERVENTION}), css="action reset"))
    try:
        result = _untouched(scene) if kind == "off" else _changed(scene, kind)
    except InputError as error:
        if scene.fault:
            raise
        result = notice(str(error), error=True)
    return join([div("fields inputs", *controls), result])


def _untouched(scene: Scene) -> Markup:
    half = f"0-{max(scene.translator.config.hidden_size // 2 - 1, 0)}"
    tries: dict[str, dict[str, Any]] = {
        "Keep everything: z = 1": {"change": "z", "value": 1.0},
        "Keep nothing: z = 0": {"change": "z", "value": 0.0},
        "Never consult the state: r = 0": {"change": "r", "value": 0.0},
        "Silence half the units": {"change": "silence", "units": half},
    }
    chips = (
        button(name, sets(**{"where": "encoder", "units": ""} | change), css="chip")
        for name, change in tries.items()
    )
    best = scene.own_best
    invitation = card(span("side", "Nothing is changed yet. In the encoder, try"), div("row", *chips))
    return div("pair", _outcome(scene, "Untouched", best), invitation)


def _changed(scene: Scene, kind: str) -> Markup:
    size = scene.translator.config.hidden_size
    units = parse_units(scene["units"], size)
    held = {
        gate: scene["value"] if kind == symbol else None for gate, symbol in (("update", "z"), ("reset", "r"))
    }
    change = Intervention(scene["where"], **held, silence=kind == "silence", units=units)
    best = scene.own_best
    effect = intervene(scene.translator, scene["text"], change, *scene.search_settings, original=best)
    which = f"{len(units):,} of {size:,}" if units else "all"
    done = "silenced" if kind == "silence" else f"{kind} held at {scene['value']:g}"
    measures = figures(
        (number(effect.log_prob_change, sign=True), "change in the original translation's log-probability"),
        (
            f"{percent(effect.original.log_prob)} → {percent(effect.replayed.log_prob)}",
            "probability of the original translation",
        ),
        (number(effect.cosine, 3), "cosine of c, before and after"),
    )
    return join(
        [
            div(
                "pair",
                _outcome(scene, "Untouched", effect.original),
                _outcome(scene, "With your change", effect.changed),
            ),
            card(f"In {which} {scene['where']} units: {done}", measures),
            scene.show(charts.token_probabilities(effect, scene.tree.translation.source)),
        ]
    )


def comparison(scene: Scene) -> Markup:
    other = check_phrase(scene["other"], "The second phrase")
    result = compare(scene.translator, check_phrase(scene["text"]), other, *scene.search_settings)
    drawn, uneven, both = [], False, f"{result.first.source} → {result.second.source}"
    for side in SIDES * scene.translator.config.gated:
        first, second = (labels(getattr(trace, side).tokens) for trace in (result.first, result.second))
        ticks = [a if a == b else f"{a}\n{b}" for a, b in zip_longest(first, second) if a and b]
        uneven |= len(first) != len(second)
        change = {gate: result.difference(side, gate) for gate in ("update", "reset")}
        keys = ("swap_step", "swap_units") if side == "encoder" else None
        drawn.append(
            scene.show(
                differences(side, f"{side.capitalize()} gates, step by step", ticks, change, both, keys)
            )
        )
    outcomes = (
        card(span("side", name), note(trace.source), glossing.sentence(scene, trace.source, trace.target))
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
            swap_section.draw(scene, result),
            div("pair", *drawn),
            note(
                "Colour shows where their gates part: click a cell of the encoder to swap that unit there. "
                "Steps are drawn by position, not by meaning. Units are ordered by their change in z, and where "
                f"several share a pixel it shows the largest change.{lengths}"
            )
            if drawn
            else "",
        ]
    )


def occlusion(scene: Scene) -> Markup:
    result = occlude(scene.translator, scene["text"], scene.chosen, *scene.search_settings)

    def rewritten(place: int) -> Markup:
        if len(result.words) * len(result.target.tokens) <= MOST_REWRITTEN:
            return glossing.sentence(scene, None, result.translations[place], "")
        if place != scene["dropped"]:
            return button("Show", sets(dropped=place))
        found = scene.shared.results.search(result.shortened[place], *scene.search_settings)
        return glossing.sentence(scene, None, found.translation.text, "")

    rows = (
        [word, rewritten(place), number(change.sum(), 1, sign=True)]
        for place, (word, change) in enumerate(zip(result.words, result.change, strict=True))
    )
    return join(
        [
            div("stack", scene.run_notice()),
            scene.show(charts.occlusion(result, scene.tree.translation.source)),
            note(
                "This is occlusion, not attention. Purple means the token became less probable. "
                "A shortened phrase may be ungrammatical, which also moves the numbers."
            ),
            card(
                "",
                table(
                    [
                        "Without",
                        "The model would write, left to itself" if scene.run else "The model would write",
                        "Total change",
                    ],
                    rows,
                    numeric=(2,),
                ),
            ),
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
            hidden=INTERVENTION,
            ignores_prefix=True,
        ),
        View(
            "compare",
            "Two phrases",
            "Give one phrase a part of the other's state, and see its translation change.",
            comparison,
            inputs=[settings.text("other", "Compare your phrase with", phrase=True)],
            hidden=swap_section.SETTINGS,
            actions={"rank": swap_section.rank_units},
            ignores_prefix=True,
        ),
        View(
            "occlusion",
            "Which word mattered?",
            "Each row drops one source word and shows how the tokens of the translation lose or gain by it.",
            occlusion,
            hidden=[settings.whole("dropped", -1, -1, MAX_OCCLUDED_WORDS, outdated_by=("text",))],
            slow=True,
        ),
        study_views.STUDY,
        study_views.PROBE,
    ],
)
