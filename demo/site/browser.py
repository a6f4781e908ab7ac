"""What the browser does for a site's Python: fetching parts, holding files and fitting UMAP."""

import json
from pathlib import Path
from typing import Protocol

import numpy as np

from encdec.mapping.projection import FEWEST_FOR_UMAP, Fitting, UmapSettings, distinct_rows, project, spread
from encdec.store.phrase_map import unit_length


class Browser(Protocol):
    """What worker.js does for Python."""

    def lacks(self, part: str) -> bool:
        """Whether the site has such a part, and it is still to be fetched."""

    def replaced(self) -> bool:
        """Whether a newer message has taken the place of the one being answered."""

    def give(self, path: str) -> str: ...
    def withdraw(self, address: str) -> None: ...
    def fit(self, key: int, vectors_path: str, options: str) -> None:
        """Start UMAP in a worker of its own, and tell `Host.fitted` how it goes."""

    def cancel(self, key: int) -> None: ...


class Interruption(BaseException):
    """Ends an answer from any depth. With parts to fetch, it is asked for again once they have come."""


class BrowserFit(Fitting):
    def __init__(self, browser: Browser, vectors: np.ndarray, settings: UmapSettings, folder: Path) -> None:
        super().__init__(settings)
        self._browser, (distinct, self._place) = browser, distinct_rows(vectors)
        if len(distinct) < FEWEST_FOR_UMAP:
            (self.points, self.method), self.status = project(vectors), "done"
            return
        unit_length(distinct).tofile(path := folder / "vectors")
        options = {"size": distinct.shape[1], "neighbours": min(settings.neighbours, len(distinct) - 1)}
        browser.fit(id(self), str(path), json.dumps(vars(settings) | options))

    def hear(self, stage: str = "", points: list[list[float]] | None = None, failure: str = "") -> None:
        self.stage = failure or stage
        if failure:
            self.status = "failed"
        elif points:
            self.points, self.method, self.status = spread(np.array(points))[self._place], "UMAP", "done"

    def cancel(self) -> None:
        if self.status == "running":
            self._browser.cancel(id(self))
            self.status = "cancelled"
