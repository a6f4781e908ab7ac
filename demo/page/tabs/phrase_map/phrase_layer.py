"""The layer of the model's own phrases, with the visitor's as a star."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from markupsafe import Markup

from encdec import Neighbour
from encdec.base.results import Array
from encdec.experiments import reading_path
from encdec.plot import map_charts as maps
from encdec.plot.chart import YOURS, shorten
from encdec.store.phrase_map import Placement

from ... import glossing, settings
from ...markup import button, div, join, note, sets, span, tag
from ...scene import Scene
from ...shared import Shared
from . import map_parts, presets, spot
from .layer import Layer, Readout

READING = "Directions mean nothing. A grey label names what most phrases there share."
OPTIONS = [
    settings.choice("projection", "Projection", {"umap": "UMAP", "pca": "PCA, as a cross-check"}),
    settings.choice("path", "Your phrase's path, word by word", {"hidden": "Hidden", "shown": "Shown"}),
]
SETTINGS = [
    settings.whole(
        "point", -1, -1, 10**7, outdated_by=("text", "search", "preset", "spot", "own_point", "selection")
    ),
    settings.numbers("selection", 200_000),
]


@lru_cache(maxsize=64)
def _placed(
    shared: Shared, text: str, projection: str, whole_path: bool
) -> tuple[list[str], Array, Placement]:
    """A phrase's word prefixes, or just itself; their points; and its own placement."""
    translator, fixed = shared.translator, shared.model.phrase_map
    if whole_path:
        prefixes, vectors = reading_path(translator, text)
    else:
        prefixes, vectors = [translator.read(text).text], translator.embed([text])
    placement = fixed.placement(vectors[-1])
    if projection == "pca":  # which is exact
        return prefixes, shared.model.pca(vectors), placement._replace(far=False, scattered=False)
    return prefixes, np.vstack([fixed.locate_all(vectors[:-1]), placement.point]), placement


def _looseness(placement: Placement) -> Markup:
    reasons = []
    if placement.far:
        reasons.append("even its nearest phrase is unlike it")
    if placement.scattered:
        reasons.append("its neighbours lie in different parts of the map")
    return note(tag("b", "Loosely placed: "), " and ".join(reasons), ".") if reasons else Markup()


def yours(scene: Scene, projection: str, alone: bool) -> Readout:
    """The phrase in the box. Lines lead to its neighbours if it is `alone` in being looked at."""
    if scene.fault:
        return Readout(note("Type a phrase to see it on the map, or click a dot."))
    cloud, with_path = map_parts.fixed_cloud(scene.shared, projection), scene["path"] == "shown"
    prefixes, path, placement = _placed(
        scene.shared, scene["text"], projection, with_path and not presets.chosen(scene)
    )
    near = placement.neighbours
    marks = maps.spokes(path[-1], cloud.points[[n.index for n in near]], YOURS) if alone else []
    marks += [maps.trail(path, prefixes), maps.star(path[-1], placement.loose)]
    name = shorten(prefixes[-1], 42) + (" (loose)" if placement.loose else "")
    labels = [maps.label(name, path[-1], "strong")]
    for prefix, at in zip(prefixes[:-1], path, strict=False):
        labels.append(maps.label(f"{shorten(prefix.split()[-1], 16)}…", at, "yours"))
    heading = tag("h3", span("yours", "★ Your phrase"), " and its neighbours")
    return Readout(
        join([heading, _looseness(placement), map_parts.neighbour_table(cloud, near)]), marks, labels
    )


def dot(scene: Scene, cloud: maps.Cloud, point: int, key: str, near: Sequence[Neighbour]) -> Readout:
    """A phrase that was clicked, with its translation, if it has one, and its neighbours among the same points."""
    phrase, said, at = cloud.names[point], cloud.details[point], cloud.points[point]
    panel = [
        span("side", cloud.groups[point]) if cloud.groups[point] else "",
        tag("h3", phrase),
        glossing.sentence(scene, phrase, said, "") if said else "",
        note(cloud.row(point)) if cloud.row(point) else "",
        div("row", button("Use as input", sets(text=phrase)), button("Back", sets(**{key: -1}))),
        map_parts.neighbour_table(cloud, near, key) if near else "",
    ]
    marks = maps.chosen(at, cloud.points[[n.index for n in near]], phrase)
    return Readout(join(panel), marks, [maps.label(phrase, at)], picked=True)


def picked(scene: Scene, cloud: maps.Cloud) -> Readout | None:
    """The fixed map's dot or spot that was clicked, if one was."""
    fixed, point = scene.shared.model.phrase_map, scene["point"]
    if not 0 <= point < len(fixed):
        return spot.readout(scene, cloud, "point")
    near = [n for n in fixed.nearest(fixed.vectors[point], 11) if n.index != point][:10]
    return dot(scene, cloud, point, "point", near)


def with_star(readout: Readout, star: Readout) -> Readout:
    """The star stays on the map while the panel speaks of something else."""
    labels = [*readout.labels, *star.labels]
    return Readout(readout.panel, [*star.marks, *readout.marks], labels, readout.picked)


def layer(scene: Scene) -> Layer:
    """The fixed map, by UMAP or by PCA."""
    shared, projection = scene.shared, scene["projection"]
    cloud = map_parts.fixed_cloud(shared, projection)
    chosen = picked(scene, cloud)
    star = yours(scene, projection, alone=not chosen and not presets.chosen(scene))
    said = [map_parts.CAVEAT]
    if projection == "pca":
        method = f"PCA, which keeps {shared.model.pca.explained:.0%} of the variance"
    else:
        method = shared.model.phrase_map.method
        said.append("Your phrase is placed by its neighbours; the map is not refitted.")
    if scene["path"] == "shown":
        said.append("The dotted path joins the c of each word prefix.")
    figure = {
        "revision": shared.translator.fingerprint + projection,
        "address": map_parts.publish(shared, projection, cloud),
    }
    return Layer(
        cloud,
        f"{len(cloud.names):,} phrases, by {method}",
        with_star(chosen, star) if chosen else star,
        figure | spot.options(scene),
        point_key="point",
        selection_key="selection",
        method=method,
        below=[presets.chips(scene), note(" ".join([*said, READING]))],
    )
