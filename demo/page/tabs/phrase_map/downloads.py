"""A layer's files. Each holds what the screen shows of its points: their translations, and what colours them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from encdec.base.results import Array
from encdec.export import Table, fits_csv, joined, projector_files, to_csv, to_npz, to_xlsx
from encdec.plot import map_charts as maps

from ...exports.map_file import cloud_page
from ...scene import Scene
from .layer import Layer


@lru_cache(maxsize=8)
def _whole_fits_csv(cloud: maps.Cloud) -> bool:
    return fits_csv(_texts(cloud))


def _texts(cloud: maps.Cloud) -> Table:
    columns = {"phrase": cloud.names, "category": cloud.groups, "translation": cloud.details}
    return joined(cloud.columns, {name: column for name, column in columns.items() if any(column)})


@dataclass(frozen=True)
class Downloads:
    scene: Scene
    layer: Layer
    shade: maps.Shade | None

    def offer_whole(self) -> None:
        """The numbers of all points and, if they are phrases, what `encdec map` writes."""
        scene, title, everything = self.scene, self.layer.title, range(len(self.layer.cloud.names))
        self._offer_table("map", everything, title, _whole_fits_csv(self.layer.cloud))
        scene.offer("map.npz", "NPZ", lambda: to_npz(self._table(everything)), title)
        if (vectors := self.layer.cloud.vectors) is None:
            return

        def metadata() -> Table:
            cloud = self._cloud(everything)
            details = {"translation": cloud.details} if any(cloud.details) else {}
            return joined(cloud.columns, {"phrase": cloud.names, "category": cloud.groups} | details)

        files = {
            "map.html": lambda: cloud_page(self._cloud(everything), self.layer.method).encode(),
            "vectors.tsv": lambda: projector_files(vectors, {})["vectors.tsv"],
            "metadata.tsv": lambda: projector_files(vectors[:0], metadata())["metadata.tsv"],
        }
        for name, make in files.items():
            scene.offer(name, name, make, title)

    def offer_part(self, stem: str, rows: Sequence[int], heading: str) -> None:
        """Some of the points, if there are any."""
        if rows:
            cloud = self.layer.cloud
            fits = _whole_fits_csv(cloud) or fits_csv(_rows_of(_texts(cloud), rows))
            self._offer_table(stem, rows, heading, fits)

    def _offer_table(self, stem: str, rows: Sequence[int], heading: str, as_csv: bool) -> None:
        """As `Scene.offer_table`, but the table is made only when it is asked for."""
        kind, write = ("csv", to_csv) if as_csv else ("xlsx", to_xlsx)
        self.scene.offer(f"{stem}.{kind}", kind.upper(), lambda: write(self._table(rows)), heading)

    def _cloud(self, rows: Sequence[int]) -> maps.Cloud:
        return self.layer.translated(rows) if self.layer.translated else self.layer.cloud

    def _table(self, rows: Sequence[int]) -> Table:
        cloud, shade = self._cloud(rows), self.shade
        ours: dict[str, Sequence[str] | Array] = {"x": cloud.points[:, 0], "y": cloud.points[:, 1]}
        if shade:
            ours["confidence" if shade.values is cloud.confidence else shade.title] = shade.values
        elif (grouping := cloud.grouping(self.scene["colour"])) is cloud.groupings.get("shape"):
            ours["shape"] = grouping.labels
        return _rows_of(joined(_texts(cloud), ours), rows)


def _rows_of(table: Table, rows: Sequence[int]) -> Table:
    return {name: [column[i] for i in rows] for name, column in table.items()}
