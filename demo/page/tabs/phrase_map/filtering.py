"""The points that a search, a category or a preset picks out. All others are dimmed."""

from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from encdec.base.results import Array
from encdec.base.text import searchable
from encdec.plot import map_charts as maps

from ...markup import Content, button, div, note, sets, tag
from ...scene import Scene
from . import map_parts, presets
from .layer import Layer


class Filtered(NamedTuple):
    rows: Sequence[int] = ()
    panel: Content = ""
    focus: Array | None = None  # the places to zoom in on


def filtered(scene: Scene, layer: Layer) -> Filtered:
    """A search goes before a category, and that before a preset."""
    cloud = layer.cloud
    if query := scene[layer.search_key].strip():
        found, named = cloud.find(query), _categories_named(cloud, query)
        rows = found or cloud.members(named[0] if named else "")
        return Filtered(rows, _matches(layer, found, named))
    if rows := cloud.members(scene["category"]):
        clear = button("Clear", sets(category=""))
        heading = div("sides", tag("h3", f"{scene['category']}: {len(rows):,}"), clear)
        return Filtered(
            rows, div("matches", heading, map_parts.listing(cloud, rows, layer.point_key, "Phrase"))
        )
    if preset := presets.chosen(scene):
        rows, focus = presets.members(scene.shared, preset.key, cloud)
        return Filtered(rows, presets.measured(preset, len(rows)), focus)
    return Filtered()


def _categories_named(cloud: maps.Cloud, query: str) -> list[str]:
    sizes = cloud.groupings["category"].sizes
    return [name for name in sizes if name and searchable(name) == searchable(query)]


def _matches(layer: Layer, found: Sequence[int], categories: Sequence[str]) -> Markup:
    """A category of the searched name is offered, never taken for granted."""
    sizes, unsearched = layer.cloud.groupings["category"].sizes, {layer.search_key: ""}
    offers = (
        button(f"The category {name}: {sizes[name]:,}", sets(category=name, **unsearched), css="chip")
        for name in categories
    )
    heading = div("sides", tag("h3", f"{len(found):,} found"), button("Clear", sets(**unsearched)))
    if found:
        listed = map_parts.listing(layer.cloud, found, layer.point_key, "Match")
    else:
        listed = note("No point holds that text.")
    return div("matches", heading, div("row", *offers) if categories else "", listed)
