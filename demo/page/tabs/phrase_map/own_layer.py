"""The layer of a visitor's own phrases: on the fixed map, or in a layout of their own."""

import json
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from markupsafe import Markup

from encdec import Neighbour
from encdec.base.results import Array
from encdec.mapping.build import UNLABELLED
from encdec.plot import map_charts as maps
from encdec.plot.chart import YOURS, Json
from encdec.store.phrase_map import place_among, unit_length

from ... import settings
from ...markup import button, div, form, join, note, notice, sets
from ...resources.lists import MAX_BYTES, MAX_PHRASES, OwnList, Rows
from ...scene import Action, Scene
from . import list_fitting, list_making, list_translating, map_parts, phrase_layer, spot
from .layer import Layer, Readout
from .list_making import CHOOSER

INVITING_LEAD = "Paste or upload a list to see where the network puts it."
LEAD = "Each coloured dot is the vector c of one of your phrases: click one for its neighbours."
FIXED = "fixed"
SETTINGS = [
    settings.choice("layout", "", {FIXED: "", "own": ""}),
    settings.text("own_list", private=True),
    settings.whole(
        "own_point",
        -1,
        -1,
        MAX_PHRASES,
        outdated_by=("text", "search", "point", "spot", "own_selection"),
        private=True,
    ),
    settings.numbers("own_selection", MAX_PHRASES, private=True),
    list_translating.SETTING,
    *list_fitting.SETTINGS,
    *CHOOSER.settings,
]
ACTIONS: dict[str, Action] = {
    "add": list_making.add,
    "reread": CHOOSER.reread,
    "clear": list_making.clear,
    "fit": list_fitting.fit,
    "cancel": list_fitting.cancel,
}
PRECHECKS: dict[str, Action] = {"add": list_making.precheck}


def has_long_job(scene: Scene) -> bool:
    """Whether the layer is on show, and has translations to make."""
    own = scene.shared.visitors.lists.get(scene["own_list"]) if scene["layer"] == "own" else None
    return own is not None and list_translating.is_due(scene, own)


def _layout(scene: Scene, own: OwnList, rows: Rows) -> tuple[str, Array, str]:
    """A key for the layout shown, its points and its description. A fit lacks the phrases that were typed since."""
    if scene["layout"] == FIXED and rows.placed is not None:
        return FIXED, rows.placed, "placed on the fixed map by their neighbours"
    if fit := own.finished:
        used = fit.settings
        details = f" ({used.neighbours} neighbours, minimum distance {used.min_distance:g}, seed {used.seed})"
        return str(fit.started), fit.points, f"by {fit.method}" + (details if fit.method == "UMAP" else "")
    return "pca", rows.by_pca, "by PCA"


def _cloud(own: OwnList, rows: Rows, layout: str, points: Array) -> maps.Cloud:
    if (cloud := rows.clouds.get(key := f"{layout} {len(own.translations)}")) is None:
        if len(points) < len(rows.vectors):
            fitted, later = np.split(unit_length(rows.vectors), [len(points)])
            points = np.vstack([points, place_among(points, later, lambda block: block @ fitted.T)])
        listed = rows.listed
        labels = listed.labels if set(listed.labels) != {UNLABELLED} else ()
        details = [own.translations.get(phrase, "") for phrase in listed.phrases]
        cloud = maps.cloud(listed.phrases, points, labels, details, rows.vectors)
        cloud = replace(cloud, columns=listed.columns, hues=maps.HUES if labels else [YOURS])
        rows.clouds.clear()
        rows.clouds[key] = cloud
    return cloud


def _dot(scene: Scene, rows: Rows, cloud: maps.Cloud, point: int) -> Readout:
    directions = unit_length(rows.vectors)
    similarity = directions @ directions[point]
    order = [i for i in np.argsort(-similarity)[:11].tolist() if i != point][:10]
    near = [Neighbour(cloud.names[i], float(similarity[i]), i) for i in order]
    return phrase_layer.dot(scene, cloud, point, "own_point", near)


def _readout(scene: Scene, rows: Rows, cloud: maps.Cloud, fixed: maps.Cloud | None) -> Readout:
    """`fixed` is the map beneath, if the list is shown on it."""
    picked: Readout | None
    if 0 <= scene["own_point"] < len(cloud.names):
        picked = _dot(scene, rows, cloud, scene["own_point"])
    else:
        picked = phrase_layer.picked(scene, fixed) if fixed else spot.readout(scene, cloud, "own_point")
    readout = picked or Readout(
        map_parts.listing(cloud, range(len(cloud.names)), "own_point", "Your phrases")
    )
    return (
        phrase_layer.with_star(readout, phrase_layer.yours(scene, "umap", alone=False)) if fixed else readout
    )


def _switch(scene: Scene, rows: Rows) -> list[Markup]:
    choices = {FIXED: "On the fixed map", "own": "Their own layout"} if rows.placed is not None else {}
    return [
        button(name, sets(layout=key), css="chip", aria_pressed=str(scene["layout"] == key).lower())
        for key, name in choices.items()
    ]


def _form(joins_file: bool) -> Markup:
    label = "Your phrases, one per line, with an optional label after a tab"
    if joins_file:
        label += ". They join your file's"
    return form("add", label, "Map these phrases", "Upload a file")


def question(scene: Scene) -> Markup:
    """How the visitor's sheet is to be read, or was."""
    return div("stack", CHOOSER.draw(scene))


def invitation(scene: Scene) -> Markup:
    """What stands in place of the layer until there is a list."""
    why = scene.shared.visitors.lists.why_gone(scene["own_list"])
    limits = f"Text, TSV, CSV, JSON Lines or xlsx: up to {MAX_PHRASES:,} phrases in {MAX_BYTES // 10**6} MB."
    return join(
        [
            notice(f"Your list is gone: {why}. Add it again.") if scene["own_list"] else "",
            CHOOSER.offer(scene),
            _form(joins_file=False),
            note(f"{limits} Other visitors cannot see them, and a link does not carry them."),
        ]
    )


def _below(scene: Scene, rows: Rows) -> list[Markup]:
    added = len(rows.vectors) - rows.from_file
    typed = f" You have added {added:,}." if rows.from_file and added else ""
    buttons = div("row", CHOOSER.offer(scene), button("Remove the list", json.dumps({"action": "clear"})))
    return [
        div("sides", note(rows.summary, typed, " ", map_parts.CAVEAT), buttons),
        question(scene),
        _form(joins_file=rows.from_file > 0),
        list_fitting.controls(scene),
    ]


def layer(scene: Scene) -> Layer | None:
    """None if the visitor has no list."""
    if (own := scene.shared.visitors.lists.get(scene["own_list"])) is None:
        return None
    list_translating.advance(scene, own)
    rows, scene.poll = own.rows, own.fitting or list_translating.is_due(scene, own)
    if 0 <= scene["own_point"] < len(rows.vectors):
        list_translating.translate(scene, own, [rows.listed.phrases[scene["own_point"]]])
    layout, points, method = _layout(scene, own, rows)
    cloud = _cloud(own, rows, layout, points)
    is_translated = not list_translating.untranslated(own, cloud.names)
    figure: Json = spot.options(scene) | {
        "revision": f"{scene['own_list']} {layout}",
        "address": map_parts.publish(scene.shared, f"{rows.key} {layout} {is_translated}", cloud),
    }
    fixed = map_parts.fixed_cloud(scene.shared) if layout == FIXED else None
    if fixed:
        figure |= {
            "under": map_parts.publish(scene.shared, "umap", fixed),
            "frame": fixed.frame,
            "click_under": "point",
        }

    def translated(wanted: Sequence[int]) -> maps.Cloud:
        list_translating.translate(scene, own, [cloud.names[i] for i in wanted])
        return _cloud(own, rows, layout, points)

    layouts = div("row", *_switch(scene, rows), list_fitting.progress(own))
    return Layer(
        cloud,
        f"{len(cloud.names):,} of yours, {method}",
        _readout(scene, rows, cloud, fixed),
        figure,
        point_key="own_point",
        selection_key="own_selection",
        method=method.removeprefix("by "),
        controls=join([layouts, list_translating.progress(scene, own)]),
        below=_below(scene, rows),
        translated=translated,
        # Or else it is the question that should be seen.
        news="" if CHOOSER.is_asking(scene) else rows.key,
    )
