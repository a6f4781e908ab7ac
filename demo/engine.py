"""What every visitor shares: the model, what is stored beside it, and a few recent results."""

import json
from functools import cached_property, lru_cache
from typing import Any

from encdec import PhraseMap, Translator
from encdec.mapping.projection import Pca
from encdec.publishing.card import language_name
from encdec.store.disk import bundled
from encdec.store.records import EXAMPLES, read_record
from encdec.survey import UnitSurvey

from .files import Files
from .lists import Lists

LONGEST_OUTPUT = 256  # tokens


class Engine:
    def __init__(self, translator: Translator, phrase_map: PhraseMap | None = None) -> None:
        self.translator, self._map = translator, phrase_map
        self.files, self.lists = Files(), Lists()
        self.languages = [language_name(code) for code in translator.config.languages]
        # Just enough that changing tab does not search again.
        self.search = lru_cache(maxsize=16)(translator.search_tree)
        self.trace = lru_cache(maxsize=8)(translator.trace)

    @property
    def phrase_map(self) -> PhraseMap:
        return self.translator.phrase_map if self._map is None else self._map

    @cached_property
    def pca(self) -> Pca:
        return Pca.fit(self.phrase_map.vectors)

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
