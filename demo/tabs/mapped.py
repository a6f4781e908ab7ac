"""What the map views share: the fixed map as a backdrop, neighbour lists, selections and downloads."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

import numpy as np
from markupsafe import Markup

from encdec import Neighbour
from encdec.export import Table, projector_files
from encdec.plot import map_charts as maps
from encdec.plot.chart import Json
from encdec.results import Array
from encdec.text import word_spans

from ..engine import Engine
from ..markup import Content, button, card, div, join, note, sets, span, table, tag
from ..scene import Scene
from ..standalone import cloud_page

MOST_ROWS = 200
CAVEAT = "Neighbours come from the full vector c. Distance on the map is not distance in c."


@lru_cache(maxsize=4)
def fixed_cloud(engine: Engine, projection: str = "umap") -> maps.Cloud:
    fixed = engine.phrase_map
    points = engine.pca(fixed.vectors) if projection == "pca" else fixed.points
    return maps.cloud(fixed.phrases, points, fixed.categories, fixed.translations)


def publish(scene: Scene, key: str, traces: Callable[[], list[Json]]) -> str:
    """The address of traces that the browser fetches once and keeps."""
    return scene.engine.files.publish("points.json", lambda: json.dumps(traces()).encode(), key)


def fixed_base(scene: Scene, projection: str = "umap", colour: str = "category") -> str:
    def traces() -> list[Json]:
        fixed, shade = scene.engine.phrase_map, None
        if colour == "length":
            shade = ("Words", np.array([len(word_spans(phrase)) for phrase in fixed.phrases]))
        elif colour == "confidence":
            shade = ("Mean token probability (geometric)", fixed.confidence)
        return [fixed_cloud(scene.engine, projection).trace("point", shade)]

    return publish(scene, f"{projection} {colour}", traces)


def backdrop(scene: Scene) -> Json:
    """`meta` for a figure drawn over the fixed map, dimmed and deaf to clicks."""
    return {"base": fixed_base(scene), "base_style": {"opacity": 0.3, "meta": {}}}


def cloud_table(cloud: maps.Cloud, rows: Sequence[int] | None = None) -> Table:
    columns = {"phrase": cloud.names, "category": cloud.groups, "translation": cloud.details}
    table: dict[str, Sequence[str] | Array] = {
        name: column for name, column in columns.items() if any(column)
    }
    table |= {"x": cloud.points[:, 0], "y": cloud.points[:, 1]}
    return table if rows is None else {name: [column[i] for i in rows] for name, column in table.items()}


def cloud_files(cloud: maps.Cloud, vectors: np.ndarray, method: str) -> Mapping[str, Callable[[], bytes]]:
    """What `encdec map` writes."""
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
    return table(["Nearest", "Cosine"], rows, numeric=(1,))


def aside(*children: Content) -> Markup:
    return tag("aside", *children, css="card")


def selection(scene: Scene, cloud: maps.Cloud, key: str) -> Markup:
    """The lassoed points as a table."""
    rows = [i for i in scene[key] if i < len(cloud.names)]
    if not rows:
        return Markup()
    columns = {name: column for name, column in cloud_table(cloud, rows).items() if name not in ("x", "y")}
    shown = (
        [button(row[0], sets(text=row[0]), css="link"), *row[1:]]
        for row in list(zip(*columns.values(), strict=True))[:MOST_ROWS]
    )
    more = note(f"The first {MOST_ROWS} are listed; the CSV has them all.") if len(rows) > MOST_ROWS else ""
    heading = div("sides", tag("h3", f"{len(rows):,} selected"), button("Clear", sets(**{key: []})))
    body = card(
        "",
        heading,
        table([name.capitalize() for name in columns], shown),
        more,
    )
    scene.offer_table("selection", cloud_table(cloud, rows), "The selection")
    return div("selection", body)
