"""What the map views share: the fixed map, searching, neighbour lists, selections, presets and downloads."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from markupsafe import Markup

from encdec import Neighbour
from encdec.base.results import Array
from encdec.base.text import searchable
from encdec.export import Table, joined, projector_files
from encdec.mapping.presets import Preset, densest
from encdec.plot import map_charts as maps
from encdec.plot.chart import Chart, Json

from ...exports.map_file import cloud_page
from ...markup import Content, button, div, join, note, notice, sets, span, table, tag
from ...scene import Scene
from ...settings import LONGEST_LINK_VALUE
from ...shared import Shared
from . import colouring

MOST_ROWS = 200
CAVEAT = "Neighbours come from the full vector c. Distance on the map is not distance in c."


@lru_cache(maxsize=4)
def _fixed_cloud(shared: Shared, by_pca: bool) -> maps.Cloud:
    fixed = shared.model.phrase_map
    return maps.phrase_cloud(fixed, shared.model.pca(fixed.vectors) if by_pca else None)


def fixed_cloud(shared: Shared, projection: str = "umap") -> maps.Cloud:
    return _fixed_cloud(shared, projection == "pca")


def publish(shared: Shared, key: str, cloud: maps.Cloud) -> str:
    """The address of a cloud, which the browser fetches once and keeps."""
    whose = shared.translator.fingerprint  # the digits' files share the folder
    return shared.files.publish("points.json", lambda: json.dumps(cloud.packed()).encode(), whose + key)


def over_fixed(
    scene: Scene, marks: Sequence[Json], name: str, labels: Sequence[Json], **options: Any
) -> Json:
    """Marks on the fixed map, which is deaf to clicks."""
    cloud = fixed_cloud(scene.shared)
    return maps.map_figure(
        cloud, marks, name, labels, address=publish(scene.shared, "umap", cloud), **options
    )


def cloud_table(
    cloud: maps.Cloud, rows: Sequence[int] | None = None, shade: maps.Shade | None = None
) -> Table:
    columns = {"phrase": cloud.names, "category": cloud.groups, "translation": cloud.details}
    table: dict[str, Sequence[str] | Array] = {
        name: column for name, column in columns.items() if any(column)
    }
    table |= {"x": cloud.points[:, 0], "y": cloud.points[:, 1]}
    if shade:
        table["confidence" if shade.values is cloud.confidence else shade.title] = shade.values
    whole = joined(cloud.columns, table)
    return whole if rows is None else {name: [column[i] for i in rows] for name, column in whole.items()}


def cloud_files(cloud: maps.Cloud, method: str) -> Mapping[str, Callable[[], bytes]]:
    """What `encdec map` writes."""
    vectors = cloud.vectors
    assert vectors is not None
    details = {"translation": cloud.details} if any(cloud.details) else {}
    metadata = joined(cloud.columns, {"phrase": cloud.names, "category": cloud.groups} | details)
    return {
        "map.html": lambda: cloud_page(cloud, method).encode(),
        "vectors.tsv": lambda: projector_files(vectors, metadata)["vectors.tsv"],
        "metadata.tsv": lambda: projector_files(vectors[:0], metadata)["metadata.tsv"],
    }


def entry(cloud: maps.Cloud, index: int, **settings: object) -> Markup:
    """A point's name and detail, as a button that applies `settings`."""
    detail = span("note", cloud.details[index]) if cloud.details[index] else ""
    return button(join([cloud.names[index], detail]), sets(**settings), css="link")


def neighbour_table(
    cloud: maps.Cloud, neighbours: Sequence[Neighbour], key: str = "point", **also: object
) -> Markup:
    rows = ([entry(cloud, n.index, **{key: n.index}, **also), f"{n.similarity:.3f}"] for n in neighbours)
    return table(["Nearest", "Cosine"], rows, numeric=(1,))


def matches(cloud: maps.Cloud, query: str, found: Sequence[int], key: str, search_key: str) -> Markup:
    """A search's results. A category of that name is offered, never taken for granted."""
    rows = ([entry(cloud, i, **{key: i})] for i in found[:MOST_ROWS])
    offers = (
        button(
            f"The category {group}: {cloud.groupings['category'].sizes[group]:,}",
            sets(category=group, **{search_key: ""}),
            css="chip",
        )
        for group in named(cloud, query)
    )
    more = note(f"The first {MOST_ROWS} are listed.") if len(found) > MOST_ROWS else ""
    heading = div("sides", tag("h3", f"{len(found):,} found"), button("Clear", sets(**{search_key: ""})))
    return div(
        "matches",
        heading,
        div("row", *offers),
        table(["Match"], rows) if found else note("No point holds that text."),
        more,
    )


def named(cloud: maps.Cloud, query: str) -> list[str]:
    return [
        name for name in cloud.groupings["category"].sizes if name and searchable(name) == searchable(query)
    ]


def _listing(cloud: maps.Cloud, heading: Content, rows: Sequence[int], click: str, *more: Content) -> Markup:
    entries = ([entry(cloud, i, **{click: i})] for i in rows[:MOST_ROWS])
    cut = note(f"The first {MOST_ROWS} are listed, and Download has them all.") if rows[MOST_ROWS:] else ""
    return div("matches", heading, table(["Phrase"], entries), cut, *more)


def _selection(scene: Scene, cloud: maps.Cloud, key: str, click: str) -> tuple[list[int], Markup, Markup]:
    """The lassoed points, their count to lay on the map, and their list."""
    if not (rows := [i for i in scene[key] if i < len(cloud.names)]):
        return [], Markup(), Markup()
    scene.offer_table("selection", cloud_table(cloud, rows), "The selection")
    unlinked = key == "selection" and len(".".join(map(str, rows))) > LONGEST_LINK_VALUE
    said = note("This selection is too large for a link, which leaves it out.") if unlinked else ""
    count = div(
        "map-count", tag("b", f"{len(rows):,} selected"), button("Clear", sets(**{key: []})), role="status"
    )
    return rows, count, _listing(cloud, span("side", "Selected"), rows, click, said)


def preset_chips(scene: Scene) -> Markup:
    chips = (
        button(
            preset.label,
            sets(preset="")
            if scene["preset"] == key and _view_of(preset) == scene["tab"]
            else sets(preset=key, tab=_view_of(preset), word_search="", search="", category="", selection=[]),
            css="chip",
            aria_pressed=str(scene["preset"] == key and _view_of(preset) == scene["tab"]).lower(),
            data_focus=key,
        )
        for key, preset in scene.shared.model.presets.items()
    )
    return div("row presets", span("side", "Cho et al."), *chips) if scene.shared.model.presets else Markup()


def _view_of(preset: Preset) -> str:
    return "map" if preset.on == "phrases" else "words"


@lru_cache(maxsize=16)
def _members(shared: Shared, key: str, cloud: maps.Cloud) -> tuple[list[int], Array]:
    wanted = set(shared.model.presets[key].members)
    rows = [i for i, name in enumerate(cloud.names) if name in wanted]
    return rows, densest(cloud.points[rows])


def preset(scene: Scene, cloud: maps.Cloud) -> tuple[Json, Markup]:
    """For the chosen preset, if it is this view's: the figure's options, and what was measured."""
    chosen = scene.shared.model.presets.get(scene["preset"])
    if chosen is None or _view_of(chosen) != scene["tab"]:
        return {}, Markup()
    rows, focus = _members(scene.shared, chosen.key, cloud)
    said = tag(
        "p",
        tag("b", f"{chosen.label}. "),
        f"Of the ten nearest {chosen.on} to each of these {len(rows):,}, {chosen.purity:.0%} are of their kind; "
        f"{chosen.untrained_purity:.0%} in an untrained network, and {chosen.chance:.0%} by chance. {chosen.verdict}",
        css="callout",
    )
    return {"lit": rows, "focus": focus}, said


def lay_out(
    picture: Content, controls: Sequence[Content], side: Sequence[Content], *below: Content
) -> Markup:
    """The map takes the window's height, so all else lies beside it or below."""
    return div(
        "explorer",
        div("map-card", picture),
        tag("aside", div("map-bar", *controls), *side, css="card"),
        *below,
    )


def explorer(
    scene: Scene,
    cloud: maps.Cloud,
    name: str,
    title: str,
    method: str,
    side: Markup,
    controls: Content = "",
    below: Content = "",
    **figure: Any,
) -> Markup:
    """A map of phrases to search, colour and lasso. `figure` goes to `map_figure`, with `click` and `select`."""
    query, click = scene["search"].strip(), figure["click"]
    found, listed = cloud.find(query), Markup()
    group = scene["category"] or ("" if found else "".join(named(cloud, query)[:1]))
    picked = cloud.members(group)
    shade, fault = colouring.shade(scene, cloud)
    selected, count, lassoed = _selection(scene, cloud, figure["select"], click)
    if lit := sorted({*(found or picked), *selected}):
        figure["lit"] = lit
    drawn = maps.map_figure(cloud, shade=shade, by=scene["colour"], **figure)
    picture = scene.show(
        Chart(name, title, drawn, cloud_table(cloud, shade=shade), kind="map"), cloud_files(cloud, method)
    )
    if query:
        listed = matches(cloud, query, found, click, "search")
    elif picked:
        heading = div("sides", tag("h3", f"{group}: {len(picked):,}"), button("Clear", sets(category="")))
        listed = _listing(cloud, heading, picked, click)
    if found or picked:
        scene.offer_table("matches", cloud_table(cloud, found or picked), "The matches")
    return lay_out(
        join([picture, count]),
        [controls, scene.control("search"), colouring.controls(scene, cloud)],
        [notice(fault) if fault else "", colouring.legend(scene, cloud, shade), listed or lassoed, side],
        below,
    )
