"""Dials: c is read against each concept, and a dial adds that concept's direction to it."""

import json
import secrets
from functools import lru_cache
from typing import Any

import numpy as np
from markupsafe import Markup

from encdec import InputError
from encdec.base.results import Array
from encdec.concepts import Concept, concept_axes
from encdec.export import Table
from encdec.plot import map_charts as maps
from encdec.plot.chart import Chart

from ... import settings
from ...markup import bar, button, card, div, join, note, sets, span, tag
from ...scene import Scene
from ...shared import Shared
from ..phrase_map import colouring, map_parts
from .concept_cards import OWN_DIAL, evidence, maker
from .editing import Change, Edit, Panels, Way, adding, signed

MOST_DIALS = 16
REACH = 2
DIALS = [f"dial_{place}" for place in range(1, MOST_DIALS + 1)]


def _dials(scene: Scene) -> dict[str, tuple[str, Concept]]:
    """For each concept's key, its dial's setting and itself."""
    concepts = colouring.concepts_of(scene)
    own = concepts.pop(colouring.OWN, None)
    dials = {key: (dial, concept) for dial, (key, concept) in zip(DIALS, concepts.items(), strict=False)}
    return ({colouring.OWN: (OWN_DIAL, own)} if own else {}) | dials


def _changes(scene: Scene) -> list[Change]:
    return [
        adding(signed(scene[setting], k.name), scene[setting] * k.strength * k.direction, {setting: 0})
        for setting, k in _dials(scene).values()
        if scene[setting]
    ]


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
    """`path` holds c and, if it is edited, its edit."""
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
    drawn = map_parts.over_fixed(scene, marks, title, labels, shade=shade, height=400, **options)
    numbers: Table = {"vector": ["c", "edited c"][: len(path)], "x": points[:, 0], "y": points[:, 1]}
    chart = Chart("concepts", title, drawn, numbers, scene["text"], kind="map")
    below = div("sides", div("", colouring.ramp(shade), note(reading)), scene.control("axes"))
    return div("map-card", scene.show(chart), below)


def _draw(scene: Scene, edit: Edit) -> Panels:
    if not (dials := _dials(scene)):
        return Panels(maker(scene, alone=True))
    turned = {concept: scene[setting] for setting, concept in dials.values() if scene[setting]}
    shown = scene["concept"]
    if shown not in dials:
        shown = max(dials, key=lambda key: abs(scene[dials[key][0]]))
    heading = div(
        "dial heading", span("", "Concept"), span("", "Detected"), span("", "Dial"), span("number", "Works")
    )
    rows = (_dial(scene, key, *dial, edit.c, edit.vector, key == shown) for key, dial in dials.items())
    concept = dials[shown][1]
    path = np.array([edit.c, edit.vector] if edit.changes else [edit.c])
    reading = note(
        "Detected: in the c of your phrase. Works: how often the dial does at 1, on new sentences. "
        "A probe is to be trusted only on phrases like its lists."
    )
    return Panels(
        div("dials", heading, *rows),
        _picture(scene, concept, turned, path, edit.result.text),
        join([reading, div("pair", evidence(scene, shown, concept), maker(scene, alone=False))]),
    )


WAY = Way(
    "dials",
    "Dials",
    "A concept is a direction in c: drag its dial, and the decoder writes something else.",
    _changes,
    _draw,
    [
        *(settings.slider(key, "A dial", 0, -REACH, REACH, 0.1) for key in DIALS),
        settings.slider(OWN_DIAL, "A dial", 0, -REACH, REACH, 0.1, private=True),
        settings.choice("axes", "Lay the phrases out", {"concept": "By concept", "map": "On the map"}),
        settings.text("concept", outdated_by=(*DIALS, OWN_DIAL)),
        *(settings.text(key, private=True) for key in ("with", "without", "concept_name")),
    ],
)
