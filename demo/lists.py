"""Visitors' own phrases, held in memory up to a fixed total."""

import secrets
import threading
from collections import OrderedDict
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from encdec import InputError
from encdec.mapping import Labelled
from encdec.mapping.projection import Pca, UmapSettings
from encdec.mapping.worker import Fit
from encdec.results import Array

MAX_PHRASES = 5000
MAX_BYTES = 2_000_000
MOST_HELD = 40_000  # phrases over all visitors: 80 MB at full size
MOST_LISTS = 200
MOST_FITS = 4  # running or waiting


@dataclass(eq=False)
class OwnList:
    listed: Labelled
    summary: str
    vectors: NDArray[np.float16]
    pca: Pca
    placed: Array | None  # on the fixed map, if the model has one
    fit: Fit | None = None
    key: str = field(default_factory=secrets.token_hex)

    def cancel(self) -> None:
        if self.fit:
            self.fit.cancel()


class Lists:
    def __init__(self) -> None:
        self._held: OrderedDict[str, OwnList] = OrderedDict()
        self._lock = threading.Lock()

    def add(self, own: OwnList) -> None:
        dropped = []
        with self._lock:
            self._held[own.key] = own
            while (
                len(self._held) > MOST_LISTS or sum(len(o.vectors) for o in self._held.values()) > MOST_HELD
            ):
                dropped.append(self._held.popitem(last=False)[1])
        for old in dropped:
            old.cancel()

    def get(self, key: str) -> OwnList | None:
        with self._lock:
            if key in self._held:
                self._held.move_to_end(key)
            return self._held.get(key)

    def drop(self, key: str) -> None:
        with self._lock:
            own = self._held.pop(key, None)
        if own:
            own.cancel()

    def start_fit(self, own: OwnList, settings: UmapSettings) -> None:
        own.cancel()
        with self._lock:
            if sum(bool(o.fit and o.fit.status == "running") for o in self._held.values()) >= MOST_FITS:
                raise InputError(
                    f"{MOST_FITS} UMAP fits are already running or waiting. Try again in a few minutes."
                )
            own.fit = Fit(own.vectors, settings)
