"""The points that a lasso has taken: their count on the map, and their panel beside it."""

from collections.abc import Sequence

from markupsafe import Markup

from ...markup import button, div, note, sets, tag
from ...scene import Scene
from ...settings import LONGEST_LINK_VALUE
from . import features_on_map, map_parts
from .layer import Layer


def selected(scene: Scene, layer: Layer) -> list[int]:
    """The indices of those points."""
    return [i for i in scene[layer.selection_key] if i < len(layer.cloud.names)]


def badge(layer: Layer, rows: Sequence[int]) -> Markup:
    """It is on the map's card, since a phone has the panel out of sight."""
    if not rows:
        return Markup()
    clear = button("Clear", sets(**{layer.selection_key: []}))
    return div("map-count", tag("b", f"{len(rows):,} selected"), clear, role="status")


def panel(scene: Scene, layer: Layer, rows: Sequence[int], among: int) -> Markup:
    """`among` is how many points a search or the like had picked out, or 0."""
    heading = f"The selection, from {among:,} matches" if among else "The selection"
    parts = [
        tag("h3", heading),
        features_on_map.setting_apart(scene, layer.cloud, rows),
        map_parts.listing(layer.cloud, rows, layer.point_key, "Selected"),
    ]
    if scene["layer"] != "own" and len(".".join(map(str, rows))) > LONGEST_LINK_VALUE:
        parts.append(note("This selection is too large for a link, which leaves it out."))
    return div("matches", *parts)
