"""What the map's layers and other views share: the fixed map's points, and lists of points."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from markupsafe import Markup

from encdec import Neighbour
from encdec.plot import map_charts as maps
from encdec.plot.chart import Json

from ...markup import button, join, note, sets, span, table
from ...scene import Scene
from ...shared import Shared

MOST_ROWS = 200
CAVEAT = "Neighbours come from the full vector c. Distance on the map is not distance in c."


@lru_cache(maxsize=4)
def _fixed_cloud(shared: Shared, by_pca: bool) -> maps.Cloud:
    fixed = shared.model.phrase_map
    return maps.phrase_cloud(fixed, shared.model.pca(fixed.vectors) if by_pca else None)


def fixed_cloud(shared: Shared, projection: str = "umap") -> maps.Cloud:
    """The points of the model's own map."""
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


def entry(cloud: maps.Cloud, index: int, **settings: object) -> Markup:
    """A point's name and details, as a button that applies `settings`."""
    details = (span("note", detail) for detail in (cloud.details[index], cloud.row(index)) if detail)
    return button(join([cloud.names[index], *details]), sets(**settings), css="link")


def listing(cloud: maps.Cloud, rows: Sequence[int], key: str, heading: str) -> Markup:
    """Points as buttons, each of which sets `key` to its index."""
    entries = ([entry(cloud, i, **{key: i})] for i in rows[:MOST_ROWS])
    cut = note(f"The first {MOST_ROWS} are listed, and Share has them all.") if rows[MOST_ROWS:] else ""
    return join([table([heading], entries), cut])


def neighbour_table(
    cloud: maps.Cloud, neighbours: Sequence[Neighbour], key: str = "point", **also: object
) -> Markup:
    """As `listing`, with each one's cosine."""
    rows = ([entry(cloud, n.index, **{key: n.index}, **also), f"{n.similarity:.3f}"] for n in neighbours)
    return table(["Nearest", "Cosine"], rows, numeric=(1,))
