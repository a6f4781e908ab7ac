"""What the map views share: the fixed map, searching, neighbour lists, selections, presets and downloads."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from markupsafe import Markup

from encdec import Neighbour
from encdec.base.results import Array
from encdec.base.text import searchable
from encdec.export import Table, projector_files
from encdec.mapping.presets import Preset, densest
from encdec.plot import map_charts as maps
from encdec.plot.chart import Chart, Json

from ..markup import Content, button, card, div, join, note, notice, sets, span, table, tag
from ..scene import Scene
from ..settings import LONGEST_LINK_VALUE
from ..shared import Shared
from ..standalone import cloud_page
from . import colouring

MOST_ROWS = 200
CAVEAT = "Neighbours come from the full vector c. Distance on the map is not distance in c."


@lru_cache(maxsize=4)
def _fixed_cloud(shared: Shared, by_pca: bool) -> maps.Cloud:
    return maps.phrase_cloud(shared.phrase_map, shared.pca(shared.phrase_map.vectors) if by_pca else None)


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
    return table if rows is None else {name: [column[i] for i in rows] for name, column in table.items()}


def cloud_files(cloud: maps.Cloud, method: str) -> Mapping[str, Callable[[], bytes]]:
    """What `encdec map` writes."""
    vectors = cloud.vectors
    assert vectors is not None
    metadata = {"phrase": cloud.names, "category": cloud.groups} | (
        {"translation": cloud.details} if any(cloud.details) else {}
    )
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
    return table(["Nearest", "Cosine similarity"], rows, numeric=(1,))


def matches(cloud: maps.Cloud, query: str, found: Sequence[int], key: str, search_key: str) -> Markup:
    """A search's results. A category of that name is offered, never taken for granted."""
    rows = ([entry(cloud, i, **{key: i})] for i in found[:MOST_ROWS])
    offers = (
        button(
            f"The category {group}: {cloud.sizes[group]:,}",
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
    return [group for group in cloud.sizes if group and searchable(group) == searchable(query)]


def selection(scene: Scene, cloud: maps.Cloud, key: str, rows: Sequence[int]) -> Markup:
    """The lassoed points as a table."""
    if not rows:
        return Markup()
    columns = {name: column for name, column in cloud_table(cloud, rows).items() if name not in ("x", "y")}
    shown = (
        [button(row[0], sets(text=row[0]), css="link"), *row[1:]]
        for row in list(zip(*columns.values(), strict=True))[:MOST_ROWS]
    )
    scene.offer_table("selection", cloud_table(cloud, rows), "The selection")
    more = f"The first {MOST_ROWS} are listed, and Download has them all. " if len(rows) > MOST_ROWS else ""
    unlinked = key == "selection" and len(".".join(map(str, rows))) > LONGEST_LINK_VALUE
    said = (
        note(more, "This selection is too large for a link, which leaves it out." * unlinked) if more else ""
    )
    heading = div("sides", tag("h3", f"{len(rows):,} selected"), button("Clear", sets(**{key: []})))
    return div("selection", card("", heading, said, table([name.capitalize() for name in columns], shown)))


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
        for key, preset in scene.shared.presets.items()
    )
    return div("row presets", span("side", "Cho et al."), *chips) if scene.shared.presets else Markup()


def _view_of(preset: Preset) -> str:
    return "map" if preset.on == "phrases" else "words"


@lru_cache(maxsize=16)
def _members(shared: Shared, key: str, cloud: maps.Cloud) -> tuple[list[int], Array]:
    wanted = set(shared.presets[key].members)
    rows = [i for i, name in enumerate(cloud.names) if name in wanted]
    return rows, densest(cloud.points[rows])


def preset(scene: Scene, cloud: maps.Cloud) -> tuple[Json, Markup]:
    """For the chosen preset, if it is this view's: the figure's options, and what was measured."""
    chosen = scene.shared.presets.get(scene["preset"])
    if chosen is None or _view_of(chosen) != scene["tab"]:
        return {}, Markup()
    rows, focus = _members(scene.shared, chosen.key, cloud)
    said = tag(
        "p",
        tag("b", f"{chosen.label}. "),
        f"Of the ten nearest {chosen.on} to each of these {len(rows):,}, {chosen.purity:.0%} are of their kind; "
        f"{chosen.untrained_purity:.0%} in an untrained network, and {chosen.chance:.0%} by chance. {chosen.verdict}",
        css="lesson",
    )
    return {
        "lit": rows,
        "focus": focus,
        "naming": "where free" if chosen.on == "phrases" else "in order",
    }, said


def lay_out(toolbar: Sequence[Content], picture: Markup, below: Markup, side: Sequence[Content]) -> Markup:
    return div(
        "explorer",
        div("map-bar", *toolbar),
        div("map-card", picture, below),
        tag("aside", *side, css="card"),
    )


def explorer(
    scene: Scene,
    cloud: maps.Cloud,
    name: str,
    title: str,
    method: str,
    side: Markup,
    toolbar: Markup,
    **figure: Any,
) -> Markup:
    """A map of phrases to search, colour and lasso. `figure` goes to `map_figure`, with `click` and `select`."""
    query, select = scene["search"].strip(), figure["select"]
    found, selected = cloud.find(query), [i for i in scene[select] if i < len(cloud.names)]
    groups = [scene["category"]] if scene["category"] in cloud.sizes else [] if found else named(cloud, query)
    picked = [i for i, group in enumerate(cloud.groups) if group in groups] if any(groups) else []
    if lit := np.union1d(found or picked, selected).tolist():
        figure["lit"] = lit
    shade, fault = colouring.shade(scene, cloud)
    chart = Chart(name, title, maps.map_figure(cloud, shade=shade, **figure), cloud_table(cloud, shade=shade))
    if query:
        listed = matches(cloud, query, found, figure["click"], "search")
    elif picked:
        heading = tag("h3", f"{groups[0]}: {len(picked):,}")
        rows = ([entry(cloud, i, **{figure["click"]: i})] for i in picked[:MOST_ROWS])
        listed = div(
            "matches", div("sides", heading, button("Clear", sets(category=""))), table(["Phrase"], rows)
        )
    else:
        listed = Markup()
    body = lay_out(
        [scene.control("search"), colouring.controls(scene, cloud), toolbar],
        scene.show(chart, True, cloud_files(cloud, method)),
        join([notice(fault) if fault else "", colouring.legend(scene, cloud, shade)]),
        [listed, side],
    )
    return join([body, selection(scene, cloud, select, selected)])
