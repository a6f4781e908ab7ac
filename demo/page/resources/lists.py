"""What visitors bring and make, held in memory up to fixed totals, under keys that cannot be guessed."""

import secrets
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar
from weakref import WeakSet

import numpy as np
from numpy.typing import NDArray

from encdec import InputError
from encdec.base.results import Array
from encdec.mapping import Labelled
from encdec.mapping.projection import Fitting, UmapSettings

from .caches import BoundedCache

MAX_PHRASES = 5000
MAX_BYTES = 2_000_000
MAX_TOKENS = 75_000
MOST_HELD = 40_000  # phrases over all visitors: 80 MB at full size
MOST_UPLOADED = 40_000_000  # bytes over all visitors
MOST_ITEMS = 200  # of each kind
MOST_FITS = 4  # running or waiting

T = TypeVar("T")
Fitter = Callable[[np.ndarray, UmapSettings], Fitting]


class KeyedStore(Generic[T]):
    """The least recently used make room, once there are too many or their sizes add up to more than `most`."""

    def __init__(
        self,
        host_name: str,
        size: Callable[[T], int] = lambda item: 0,
        most: int = MOST_ITEMS,
        leave: Callable[[T], object] = lambda item: None,
    ) -> None:
        """`host_name` is what a visitor knows the holder as, such as "the server"."""
        self._host_name = host_name
        self._items = BoundedCache[str, T](MOST_ITEMS, most, size, lambda _, item: leave(item))
        self._leave, self._lock = leave, threading.RLock()
        self._mark = secrets.token_hex(4)  # tells this process's keys from those before a restart
        self._replaced = deque[str](maxlen=10_000)

    def add(self, item: T) -> str:
        with self._lock:
            self._items[key := self._mark + secrets.token_hex(16)] = item
        return key

    def get(self, key: str) -> T | None:
        with self._lock:
            return self._items.get(key)

    def resize(self, key: str) -> None:
        """Its item has grown."""
        with self._lock:
            if key in self._items:
                self._items[key] = self._items[key]

    def drop(self, key: str) -> None:
        """Its owner has replaced it."""
        with self._lock:
            if key in self._items:
                self._replaced.append(key)
                self._leave(self._items.pop(key))

    def why_gone(self, key: str) -> str:
        with self._lock:
            if key in self._replaced:
                return "a newer one replaced it, perhaps in another tab"
        return f"{self._host_name} {'needed the room' if key.startswith(self._mark) else 'was restarted'}"


class Upload(NamedTuple):
    """A file or pasted text as it came, kept so that it can be read another way."""

    name: str  # empty if it was pasted
    content: bytes


@dataclass(frozen=True, eq=False)
class Rows:
    """What a list holds: the rows of its file or its pasted text, and then any that were typed after a file."""

    listed: Labelled
    summary: str
    vectors: NDArray[np.float16]
    by_pca: Array
    placed: Array | None  # on the fixed map, if the model has one
    from_file: int  # how many
    key: str = field(default_factory=secrets.token_hex)
    clouds: dict[str, Any] = field(default_factory=dict)  # as drawn, by layout

    @property
    def size(self) -> int:
        """In phrases, or what takes as much room."""
        return len(self.vectors) * (1 + len(self.listed.columns) // 20)


@dataclass(eq=False)
class OwnList:
    rows: Rows  # which a new label column or one more phrase replaces, while the fit stays
    fit: Fitting | None = None  # the latest, however it ended
    earlier: Fitting | None = None  # the last one to finish before that
    translations: dict[str, str] = field(default_factory=dict)  # those made so far

    @property
    def finished(self) -> Fitting | None:
        return self.fit if self.fit and self.fit.status == "done" else self.earlier

    @property
    def fitting(self) -> bool:
        return bool(self.fit and self.fit.status == "running")

    def cancel(self) -> None:
        if self.fit:
            self.fit.cancel()


class Lists(KeyedStore[OwnList]):
    def __init__(self, host_name: str, fit: Fitter) -> None:
        super().__init__(host_name, lambda own: own.rows.size, MOST_HELD, OwnList.cancel)
        self._fit, self._fitted = fit, WeakSet[OwnList]()

    def start_fit(self, own: OwnList, settings: UmapSettings) -> None:
        with self._lock:
            if sum(other.fitting for other in self._fitted if other is not own) >= MOST_FITS:
                raise InputError(
                    f"{MOST_FITS} UMAP fits are already running or waiting. Try again in a few minutes."
                )
            self._fitted.add(own)
            own.cancel()
            own.earlier, own.fit = own.finished, self._fit(own.rows.vectors, settings)
