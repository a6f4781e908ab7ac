"""A cache of results that are cheaper to make several at a time."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class Recent(Generic[Key, Value]):
    """Keeps the `most` last used, and all that are `lasting`. `make` gives the results of a list of keys."""

    def __init__(
        self,
        make: Callable[[list[Key]], Iterable[Value]],
        most: int,
        lasting: Callable[[Key], bool] = lambda key: False,
    ) -> None:
        self._make, self._most, self._lasting = make, most, lasting
        self._held: OrderedDict[Key, Value] = OrderedDict()
        self._lock = threading.Lock()

    def __call__(self, key: Key) -> Value:
        return self.many([key])[0]

    def many(self, keys: Iterable[Key]) -> list[Value]:
        keys = list(keys)
        with self._lock:
            found = {key: self._held[key] for key in keys if key in self._held}
        if missing := [key for key in dict.fromkeys(keys) if key not in found]:
            found.update(zip(missing, self._make(missing), strict=True))
        with self._lock:
            for key, value in found.items():
                self._held[key] = value
                self._held.move_to_end(key)
            if missing:
                for old in [key for key in self._held if not self._lasting(key)][: -self._most]:
                    del self._held[old]
        return [found[key] for key in keys]
