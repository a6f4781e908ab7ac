"""Where a site answers the page's messages. It runs in the visitor's browser, and static/worker.js calls it."""

import json
import pickle
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol
from weakref import WeakValueDictionary

import numpy as np

from encdec import InputError, PhraseMap, Translator
from encdec.comparison import Reach
from encdec.components import Components
from encdec.engines.browser.loading import load
from encdec.engines.browser.nearness import CompactMap
from encdec.engines.browser.operations import Product
from encdec.mapping.projection import (
    FEWEST_FOR_UMAP,
    Fitting,
    Pca,
    UmapSettings,
    distinct_rows,
    project,
    spread,
)
from encdec.model.seam import Network, before_step
from encdec.practice import Practice
from encdec.store.disk import bundled
from encdec.store.model_files import WEIGHTS
from encdec.store.phrase_map import FILE as MAP_FILE
from encdec.store.phrase_map import unit_length
from encdec.units import LastStates

from ..page.files import Files
from ..page.findings import Finding
from ..page.guide_file import Step
from ..page.messages import Message
from ..page.shared import Exercise, Shared
from ..page.tabs import own_phrases

MOST_FILE_BYTES = 100_000_000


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


class SiteShared(Shared):
    """What is large comes when it is first used, and what NumPy alone cannot work out was stored by build.py."""

    keeper = "the page"
    fits_probes = has_gradients = False
    most_searches, most_traces = 16, 4  # for one visitor, in memory that WebAssembly never gives back

    def __init__(
        self, browser: Browser, root: Path, product: Product, home: "SiteShared | None" = None
    ) -> None:
        """With `home`, it is the digits' one."""
        self._browser, self._root, self._product, self._home = browser, root, product, home
        self.fits: WeakValueDictionary[int, BrowserFit] = home.fits if home else WeakValueDictionary()
        files = (
            home.files
            if home
            else Files(lambda path: browser.give(str(path)), browser.withdraw, MOST_FILE_BYTES)
        )
        super().__init__(self._open(root / "model"), files=files, fit=self._fit)
        self.languages = self._stored("model")
        self.guide = [] if home else [Step(*step) for step in self._stored("guide")]

    def need(self, *parts: str) -> None:
        wanted = [part for part in parts if part == "readers" or not self._home]  # the digits' come as one
        if lacking := [part for part in wanted if self._browser.lacks(part)]:
            raise Interruption(*lacking)

    def _for_digits(self) -> Shared:
        self.need("digits")
        return SiteShared(self._browser, self._root / "digits", self._product, self)

    @cached_property
    def components(self) -> Components:
        self.need("components")
        return (
            self._stored("components") if (self._root / "components.pickle").exists() else super().components
        )

    def practice(self, exercise: Exercise) -> tuple[Exercise, Practice]:
        if not (stored := self._stored("practice")):
            raise InputError(
                "This site cannot compute a gradient, and its model came with no example to store."
            )
        chosen = exercise if exercise in stored else Exercise(*next(iter(stored)))
        return chosen, stored[chosen]

    @property
    def phrase_map(self) -> PhraseMap:
        self.need("map")
        return self._compact_map

    @cached_property
    def _compact_map(self) -> PhraseMap:
        stored = super().phrase_map
        (self._root / "model" / MAP_FILE).unlink()
        return CompactMap.of(stored, self._product)

    @cached_property
    def pca(self) -> Pca:
        return self._stored("pca")

    @cached_property
    def last_states(self) -> LastStates:
        return self._stored("last-states")

    def finding(self, kind: str, name: str) -> Finding:
        return Finding(**self._stored("findings")[kind, name])

    def load(self, name: str) -> Translator:
        self.need("trio")
        return self._open(bundled("checkpoints") / name)

    def reach(self, source: str) -> tuple[str, dict[str, tuple[Reach, Reach]]]:
        stored = self._stored("reach")
        return (source, stored[source]) if source in stored else next(iter(stored.items()))

    def _open(self, folder: Path) -> Translator:
        translator = load(folder, self._product, self._untrained)
        (folder / WEIGHTS).unlink()  # files are in memory here
        return translator

    def _stored(self, part: str) -> Any:
        """The pickle is the site's own, and comes the same way as the code that reads it."""
        self.need(part)
        return pickle.loads((self._root / f"{part}.pickle").read_bytes())

    def _untrained(self) -> Network:
        self.need("untrained")
        return self._open(self._root / "untrained").network

    def _fit(self, vectors: np.ndarray, settings: UmapSettings) -> Fitting:
        fit = BrowserFit(self._browser, vectors, settings, self.files.folder)
        return self.fits.setdefault(id(fit), fit)


class Host:
    def __init__(self, browser: Browser, root: str, product: Product) -> None:
        self.shared, self._replaced = SiteShared(browser, Path(root), product), browser.replaced

    def answer(self, line: str, sent: str) -> str:
        """As JSON: the "reply", or the parts that it "needs" first, which are none if it is no longer wanted."""
        before_step.set(self._check)
        try:
            asked = Message(self.shared, json.loads(sent))
            work: Callable[[], dict[str, Any]] = asked.draw if line == "view" else asked.errand
            if asked.session.view is own_phrases.VIEW:
                self.shared.need("readers", *["map"] * (asked.session.shared is self.shared))
            elif asked.has_file or asked.wants_workbook:
                self.shared.need("readers")
            return json.dumps({"reply": work()}, separators=(",", ":"))
        except Interruption as interruption:
            return json.dumps({"needs": interruption.args})

    def fitted(self, key: int, news: str) -> None:
        if fit := self.shared.fits.get(key):
            fit.hear(**json.loads(news))

    def _check(self) -> None:
        if self._replaced():
            raise Interruption
