"""The Concepts view: the visitor's phrase read against each concept, and dials that edit its c."""

import json
import secrets
from functools import lru_cache
from itertools import zip_longest
from typing import Any

import numpy as np
from markupsafe import Markup

from encdec import InputError, Translation
from encdec.base.results import Array
from encdec.base.text import normalise
from encdec.concepts import Concept, concept_axes, edit, find_concept
from encdec.export import Table
from encdec.plot import map_charts as maps
from encdec.plot.chart import Chart, shorten
from encdec.plot.pieces import number, percent

from ... import glossing, settings
from ...markup import bar, button, card, div, figures, fold, join, note, notice, sets, span, table, tag
from ...scene import Scene, View
from ...shared import Shared
from . import colouring, map_parts

MOST_DIALS = 16
REACH = 2
MOST_TOKENS, LONGEST_PHRASE = 3000, 120  # of a visitor's two lists, and of one phrase in them
DIALS = [f"dial_{place}" for place in range(1, MOST_DIALS + 1)]
OWN_DIAL = "dial_yours"


def _dials(scene: Scene) -> dict[str, tuple[str, Concept]]:
    """For each concept's key, its dial's setting and itself."""
    concepts = colouring.concepts_of(scene)
    own = concepts.pop(colouring.OWN, None)
    dials = {key: (dial, concept) for dial, (key, concept) in zip(DIALS, concepts.items(), strict=False)}
    return ({colouring.OWN: (OWN_DIAL, own)} if own else {}) | dials


@lru_cache(maxsize=256)
def _vector(shared: Shared, text: str) -> Array:
    return shared.translator.embed([text])[0]


def _find(scene: Scene, _: object) -> dict[str, Any]:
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


def _maker(scene: Scene, alone: bool) -> Markup:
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


def _outcome(scene: Scene, turned: dict[Concept, float], result: Translation) -> Markup:
    terms = (f" {'−' if amount < 0 else '+'} {abs(amount):g} × {k.name}" for k, amount in turned.items())
    best = result.hypotheses[0]
    what = join(
        [tag("b", "An edit of c: "), "c", *terms] if turned else [tag("b", "c, unedited."), " Drag a dial."]
    )
    return div(
        "card edited",
        div("sides", span("note", what), span("note", f"probability {percent(best.log_prob)}")),
        glossing.outcome(scene, scene["text"], best),
        aria_live="polite",
    )


def _dial(
    scene: Scene, key: str, setting: str, concept: Concept, c: Array, edited: Array, shown: bool
) -> Markup:
    before, after = float(concept.read(c)), float(concept.read(edited))
    reach: dict[str, Any] = {"min": -REACH, "max": REACH, "step": 0.1, "value": f"{scene[setting]:g}"}
    track = tag(
        "input", type="range", data_key=setting, data_live=True, aria_label=f"{concept.name} dial", **reach
    )
    moved = f"→{after:.0%}" if abs(after - before) >= 0.05 else ""
    return div(
        "dial",
        button(concept.name, sets(concept=key), css="link", aria_pressed=str(shown).lower()),
        span("reading", f"{before:.0%}", span("yours", moved), bar(after)),
        span("slider", track, span("value", f"{scene[setting]:g}".replace("-", "−"), aria_hidden="true")),
        span("number", "–" if concept.rate is None else f"{concept.rate:.0%}"),
        data_reveal=scene["own_concept"] if key == colouring.OWN == scene["concept"] else None,
    )


@lru_cache(maxsize=32)
def _along(shared: Shared, concepts: tuple[Concept, ...]) -> tuple[Array, Array, str]:
    """The axes of one or two concepts, the map's points on them, and a key for those."""
    axes = concept_axes(concepts, shared.model.pca.axes[0])
    points = shared.model.phrase_map.vectors.astype(np.float32) @ axes.T
    return axes, points, secrets.token_hex()


def _picture(scene: Scene, shown: Concept, turned: dict[Concept, float], path: Array, text: str) -> Markup:
    """`path` holds c and, if a dial is turned, its edit."""
    shared, options = scene.shared, dict[str, Any]()
    try:
        cloud = map_parts.fixed_cloud(shared)
    except InputError as error:
        return card("", note(str(error)))
    if scene["axes"] == "map":
        points, title = shared.model.phrase_map.locate_all(path), "On the phrase map"
        reading = "The star is placed by its neighbours. While they stay the same, it stays too."
    else:
        largest = sorted((k for k in turned if k is not shown), key=lambda k: -abs(turned[k]))[:1]
        concepts = tuple(k for k in colouring.concepts_of(scene).values() if k in (shown, *largest))
        axes, others, key = _along(shared, concepts)
        points, title = path @ axes.T, f"The map's phrases, along {' and '.join(k.name for k in concepts)}"
        address = shared.files.publish("moved.json", lambda: json.dumps(maps.places(others)).encode(), key)
        options = {"moved": address, "frame": maps.box(np.vstack([others, points]), 0.05)}
        up = f"more {concepts[1].name}" if concepts[1:] else "the main other direction of c"
        reading = f"To the right: more {concepts[0].name}. Upwards: {up}."
    marks = [maps.trail(points, ["unedited", text][: len(path)]), maps.star(points[-1])]
    labels = [
        maps.label(text, points[-1], "strong"),
        *(maps.label("unedited", at, "yours") for at in points[:-1]),
    ]
    shade = colouring.shade_by(shared, cloud, shown)
    assert shade is not None
    drawn = map_parts.over_fixed(scene, marks, title, labels, shade=shade, height=320, **options)
    numbers: Table = {"vector": ["c", "edited c"][: len(path)], "x": points[:, 0], "y": points[:, 1]}
    chart = Chart("concepts", title, drawn, numbers, scene["text"], kind="map")
    below = div("sides", div("", colouring.ramp(shade), note(reading)), scene.control("axes"))
    return div("map-card", scene.show(chart), below)


def _evidence(scene: Scene, key: str, concept: Concept) -> Markup:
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


def draw(scene: Scene) -> Markup:
    if scene.translator.config.looks_back:
        return note(
            "This model has attention, so no one vector c stands for a phrase, and there is none to edit."
        )
    if not (dials := _dials(scene)):
        return _maker(scene, alone=True)
    result = scene.shared.results.search(scene["text"], *scene.search_settings).translation
    c = _vector(scene.shared, scene["text"])
    turned = {concept: scene[setting] for setting, concept in dials.values() if scene[setting]}
    edited = edit(scene.translator, c, turned)
    if turned:
        (result,) = scene.translator.decode_batch(
            edited[None], *scene.search_settings, sources=[scene["text"]]
        )
    shown = (
        scene["concept"]
        if scene["concept"] in dials
        else max(dials, key=lambda key: abs(scene[dials[key][0]]))
    )
    heading = div(
        "dial heading", span("", "Concept"), span("", "Detected"), span("", "Dial"), span("number", "Works")
    )
    board = tag(
        "aside",
        heading,
        *(_dial(scene, key, *dial, c, edited, key == shown) for key, dial in dials.items()),
        div(
            "sides",
            note("Detected: in the c of your phrase. Works: how often the dial does at 1, on new sentences."),
            button("Reset the dials", sets(**{setting: 0 for setting, _ in dials.values()})),
        ),
        css="card dials",
    )
    concept = dials[shown][1]
    picture = _picture(scene, concept, turned, np.array([c, edited] if turned else [c]), result.text)
    return join(
        [
            div("steering", _outcome(scene, turned, result), board, picture),
            div("pair", _evidence(scene, shown, concept), _maker(scene, alone=False)),
            note(
                "The encoder reads your words unchanged. A probe is to be trusted only on phrases like its lists."
            ),
        ]
    )


VIEW = View(
    "concepts",
    "Concepts",
    "A concept is a direction in c: drag its dial, and the decoder writes something else.",
    draw,
    hidden=[
        *(settings.slider(key, "A dial", 0, -REACH, REACH, 0.1) for key in DIALS),
        settings.slider(OWN_DIAL, "A dial", 0, -REACH, REACH, 0.1, private=True),
        settings.choice("axes", "Lay the phrases out", {"concept": "By concept", "map": "On the map"}),
        settings.text("concept", outdated_by=(*DIALS, OWN_DIAL)),
        *(settings.text(key, private=True) for key in ("with", "without", "concept_name")),
    ],
    actions={"find": _find},
    ignores_prefix=True,
)
