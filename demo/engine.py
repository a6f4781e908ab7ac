"""What every visitor shares: the model, what is stored beside it, and a few recent results."""

import json
import threading
from collections import OrderedDict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from encdec import InputError, PhraseMap, SearchTree, Translator
from encdec.concepts import Concept
from encdec.mapping.presets import Preset, load_presets
from encdec.mapping.projection import Pca
from encdec.publishing.card import language_name
from encdec.store.disk import bundled
from encdec.store.records import EXAMPLES, read_record
from encdec.survey import UnitSurvey
from encdec.units import LastStates

from .files import Files
from .lists import MOST_UPLOADED, Held, Lists, Upload

LONGEST_OUTPUT = 256  # tokens
MOST_SEARCHES = 64  # kept, so that changing view does not search again


class Search(NamedTuple):
    text: str
    beam_size: int = 5
    length_penalty: float = 1.0
    prefix: tuple[int, ...] = ()


class Engine:
    def __init__(self, translator: Translator, phrase_map: PhraseMap | None = None) -> None:
        self.translator, self._map = translator, phrase_map
        self.files, self.lists = Files(), Lists()
        self.uploads = Held[Upload](lambda upload: len(upload.content), MOST_UPLOADED)
        self.own_concepts = Held[Concept]()
        self.languages = [language_name(code) for code in translator.config.languages]
        self.trace = lru_cache(maxsize=8)(translator.trace)
        self.drawn: dict[tuple[str, str], Any] = {}  # the examples' views, by phrase and view
        self._trees: OrderedDict[Search, SearchTree] = OrderedDict()
        self._lock = threading.Lock()

    def length(self, phrase: str) -> int:
        """In tokens; 0 for what is not a phrase."""
        try:
            return len(self.translator.read(phrase).ids)
        except InputError:
            return 0

    def search(
        self, text: str, beam_size: int = 5, length_penalty: float = 1.0, prefix: tuple[int, ...] = ()
    ) -> SearchTree:
        wanted = Search(text, beam_size, length_penalty, prefix)
        limit = LONGEST_OUTPUT if 2 * self.length(text) + 10 > LONGEST_OUTPUT else None
        tree = self._trees.get(wanted) or self.translator.search_tree(
            text, beam_size, length_penalty, max_length=limit, prefix=prefix
        )
        self._keep(wanted, tree)
        return tree

    def prepare(self, searches: Sequence[Search]) -> None:
        """If the first is not ready, make it in one batch with those that have its settings. All must be short."""
        first = searches[0]
        if first in self._trees or first.prefix:
            return
        alike = [s for s in dict.fromkeys(searches) if s[1:] == first[1:] and s not in self._trees]
        if len(batch := [search for search in alike if self.length(search.text)]) > 1:
            trees = self.translator.search_trees(
                [s.text for s in batch], first.beam_size, first.length_penalty
            )
            for search, tree in zip(batch, trees, strict=True):
                self._keep(search, tree)

    def _keep(self, search: Search, tree: SearchTree) -> None:
        with self._lock:
            self._trees[search] = tree
            self._trees.move_to_end(search)
            passing = [
                old for old in self._trees if old.text not in self.example_texts or old != Search(old.text)
            ]
            for old in passing[:-MOST_SEARCHES]:
                del self._trees[old]

    @property
    def phrase_map(self) -> PhraseMap:
        return self.translator.phrase_map if self._map is None else self._map

    @cached_property
    def pca(self) -> Pca:
        return Pca.fit(self.phrase_map.vectors)

    @cached_property
    def presets(self) -> dict[str, Preset]:
        return load_presets(self.translator.folder, self.phrase_map)

    @cached_property
    def last_states(self) -> LastStates:
        return LastStates(self.translator)

    @cached_property
    def survey(self) -> UnitSurvey:
        folder = self.translator.folder or "."
        return UnitSurvey.load(folder, self.translator.fingerprint, folder)

    @cached_property
    def examples(self) -> dict[str, Any]:
        """The model's own, or for English to French the project's."""
        found = read_record(self.translator.folder, EXAMPLES)
        if not found and tuple(self.translator.config.languages) == ("en", "fr"):
            found = json.loads((bundled("assets") / EXAMPLES).read_bytes())
        return {"defaults": {}, "examples": []} | found

    @cached_property
    def example_texts(self) -> set[str]:
        given = [self.examples["defaults"], *(example["settings"] for example in self.examples["examples"])]
        return {settings["text"] for settings in given if "text" in settings}
