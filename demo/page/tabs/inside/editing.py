"""An edit of c: the changes that each way asks for, the vector that they give, and its translation."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

from encdec import Translation, Translator
from encdec.base.lazy import lazy
from encdec.base.results import Array

from ...markup import Content, join, notice
from ...resources.caches import BatchCache
from ...resources.results import LONGEST_OUTPUT
from ...scene import Scene
from ...settings import Setting

MOST_LADDER_TOKENS = 40  # a table of translations costs a search for each row
TOO_LONG = f"The table of translations is left out for a phrase of over {MOST_LADDER_TOKENS} tokens."


class Change(NamedTuple):
    label: str  # as it reads after "c", such as "+ 1 × negation"
    apply: Callable[[Array], Array]
    undo: Mapping[str, Any]  # the settings that take it back
    phrases: Sequence[str] = ()  # others that it draws on, which may make the translation longer
    reset: Mapping[str, Any] | None = None  # where several share a setting, what takes them all back


class Panels(NamedTuple):
    tool: Content  # under the translation
    side: Content = ""
    below: Content = ""


@dataclass(frozen=True)
class Way:
    """One way to edit c. Its changes stay in force while another way is open."""

    key: str
    label: str
    lead: str
    changes: Callable[[Scene], list[Change]]
    draw: Callable[[Scene, "Edit"], Panels]
    settings: Sequence[Setting]


class _Decoding(NamedTuple):
    beam_size: int
    length_penalty: float
    max_length: int
    n_best: int | None
    vector: bytes


@lru_cache(maxsize=256)
def vector_of(translator: Translator, phrase: str) -> Array:
    """A phrase's c, kept for the next edit."""
    return translator.embed([phrase])[0]


@lru_cache(maxsize=4)
def _decodings(translator: Translator) -> BatchCache[_Decoding, Translation]:
    def decode(asked: list[_Decoding]) -> list[Translation]:
        found: list[Translation] = []
        for (beam_size, penalty, limit, n_best), batch in groupby(asked, key=lambda one: one[:4]):
            vectors = [np.frombuffer(one.vector, np.float32) for one in batch]
            found += translator.decode_batch(vectors, beam_size, penalty, max_length=limit, n_best=n_best)
        return found

    return BatchCache(decode, 128)


class Edit:
    """The visitor's c, with the changes of every way applied in order."""

    def __init__(self, scene: Scene, by_way: Mapping[str, list[Change]], n_best: int | None = None) -> None:
        """With `n_best` 1 its translations have no runners-up, and come sooner."""
        self._scene, self.by_way, self._n_best = scene, by_way, n_best
        self.changes = [change for changes in by_way.values() for change in changes]
        self.usual = scene.shared.results.search(scene["text"], *scene.search_settings).translation
        self.c = vector_of(scene.translator, scene["text"])

    @lazy
    def vector(self) -> Array:
        """The edited c."""
        vector = self.c
        for change in self.changes:
            vector = change.apply(vector)
        return vector.astype(np.float32)

    @lazy
    def result(self) -> Translation:
        """What the decoder writes from it."""
        return self.ladder([self])[0]

    @property
    def tokens(self) -> int:
        """In the longest phrase that it draws on."""
        others = [phrase for change in self.changes for phrase in change.phrases]
        return max(map(self._scene.shared.model.length, [self._scene["text"], *others]))

    def instead(self, way: str, changes: list[Change]) -> "Edit":
        """The same edit, with these changes in place of one way's."""
        return Edit(self._scene, {**self.by_way, way: changes}, self._n_best)

    def ladder(self, edits: Sequence["Edit"]) -> list[Translation]:
        """The translations of several edits, in one batch. With no change it is the usual one."""
        translator, (beam_size, penalty) = self._scene.translator, self._scene.search_settings
        limit = min(translator.config.output_limit(max(edit.tokens for edit in edits)), LONGEST_OUTPUT)
        asked = [
            _Decoding(beam_size, penalty, limit, self._n_best, edit.vector.tobytes())
            for edit in edits
            if edit.changes
        ]
        found = iter(_decodings(translator).many(asked))
        return [next(found) if edit.changes else self.usual for edit in edits]


def adding(label: str, shift: Array, undo: Mapping[str, Any], phrases: Sequence[str] = ()) -> Change:
    """The change that adds a vector to c."""
    return Change(label, lambda vector: vector + shift, undo, phrases)


def signed(amount: float, name: str) -> str:
    """A term of a sum, such as "− 0.5 × past"."""
    return f"{'−' if amount < 0 else '+'} {abs(amount):g} × {name}"


def warnings(scene: Scene, *phrases: str) -> Markup:
    """What the network will not see of these phrases as they were typed."""
    return join(notice(warning) for phrase in phrases for warning in scene.translator.read(phrase).warnings)
