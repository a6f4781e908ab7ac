"""Caches: of results that are cheaper to make several at a time, and of things that take room."""

import threading
from collections.abc import Callable, Hashable, Iterable
from typing import Generic, TypeVar

from cachetools import LRUCache

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class BatchCache(Generic[Key, Value]):
    """Keeps the `most` last used, and all that are `lasting`. `make` gives the results of a list of keys."""

    def __init__(
        self,
        make: Callable[[list[Key]], Iterable[Value]],
        most: int,
        lasting: Callable[[Key], bool] = lambda key: False,
    ) -> None:
        self._make, self._lasting, self._lock = make, lasting, threading.Lock()
        self._passing, self._kept = LRUCache[Key, Value](most), dict[Key, Value]()

    def __call__(self, key: Key) -> Value:
        return self.many([key])[0]

    def __contains__(self, key: Key) -> bool:
        with self._lock:
            return key in self._passing or key in self._kept

    def many(self, keys: Iterable[Key]) -> list[Value]:
        keys = list(keys)
        with self._lock:
            found = {key: held[key] for key in keys for held in (self._passing, self._kept) if key in held}
        if missing := [key for key in dict.fromkeys(keys) if key not in found]:
            found.update(zip(missing, self._make(missing), strict=True))
        with self._lock:
            for key in missing:
                (self._kept if self._lasting(key) else self._passing)[key] = found[key]
        return [found[key] for key in keys]


class BoundedCache(LRUCache[Key, Value]):
    """Holds up to `count` values and `total` of their sizes, and tells `leave` of each that has to make room."""

    def __init__(
        self, count: int, total: int, size: Callable[[Value], int], leave: Callable[[Key, Value], object]
    ) -> None:
        super().__init__(total, lambda value: min(max(size(value), total // count), total))
        self._leave = leave

    def popitem(self) -> tuple[Key, Value]:
        self._leave(*(item := super().popitem()))
        return item
