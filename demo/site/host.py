"""Where a site answers the page's messages. It runs in the visitor's browser, and static/worker.js calls it."""

import json
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np

from encdec.engines.browser.operations import Product
from encdec.mapping.projection import Fitting, UmapSettings
from encdec.model.seam import before_step

from ..page.messages import Message
from ..page.resources.files import Files
from .browser import Browser, BrowserFit, Interruption
from .resources import SiteShared, StoredParts

MOST_FILE_BYTES = 100_000_000


class Host:
    def __init__(self, browser: Browser, root: str, product: Product) -> None:
        self._browser = browser
        self._parts = StoredParts(browser, Path(root), product)
        self._fits = WeakValueDictionary[int, BrowserFit]()
        files = Files(lambda path: browser.give(str(path)), browser.withdraw, MOST_FILE_BYTES)
        self.shared = SiteShared(self._parts, files, self._start_fit)

    def answer(self, line: str, sent: str) -> str:
        """As JSON: the "reply", or the parts that it "needs" first, which are none if it is no longer wanted."""
        before_step.set(self._end_if_replaced)
        try:
            asked = Message(self.shared, json.loads(sent))
            self._parts.need(*self._parts_for(asked))
            reply = {"view": asked.draw, "article": asked.draw_article, "feed": asked.feed}.get(
                line, asked.perform
            )()
            return json.dumps({"reply": reply}, separators=(",", ":"))
        except Interruption as interruption:
            return json.dumps({"needs": interruption.args})

    def fitted(self, key: int, news: str) -> None:
        """Hear how a UMAP fit goes."""
        if fit := self._fits.get(key):
            fit.hear(**json.loads(news))

    def _parts_for(self, asked: Message) -> list[str]:
        """Those that must be here before the answer begins."""
        if (asked.session.settings["tab"], asked.session.settings["layer"]) == ("map", "own"):
            return ["readers", "map"] if asked.session.shared is self.shared else ["readers"]
        if asked.has_file or asked.wants_workbook:
            return ["readers"]
        return []

    def _start_fit(self, vectors: np.ndarray, settings: UmapSettings) -> Fitting:
        fit = BrowserFit(self._browser, vectors, settings, self.shared.files.folder)
        self._fits[id(fit)] = fit
        return fit

    def _end_if_replaced(self) -> None:
        if self._browser.replaced():
            raise Interruption
