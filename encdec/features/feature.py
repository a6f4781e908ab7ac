"""One feature: finding it by name, and where on the map it fires."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from encdec.base.config import check_integer
from encdec.base.results import Array
from encdec.base.text import check_phrase, lower, searchable
from encdec.features.labels import OR, PIECE, Labeller
from encdec.store.feature_file import FeatureSet
from encdec.store.phrase_map import FILE as MAP_FILE
from encdec.store.phrase_map import PhraseMap
from encdec.translator import Translator

EXAMPLES = 10
WEAK = 0.4  # of a feature's usual strength


@dataclass(frozen=True, repr=False)
class Feature:
    """One of `translator.features`, by its number."""

    translator: Translator = field(hash=False)
    index: int

    def __post_init__(self) -> None:
        index = check_integer("A feature's number", self.index, 0, len(self.translator.features) - 1)
        object.__setattr__(self, "index", index)

    def __repr__(self) -> str:
        return f"<Feature {self.index}: {' '.join(filter(None, [self.name or 'unnamed', self.detail]))}>"

    @property
    def name(self) -> str:
        """Empty if no name passed the check."""
        return self.translator.features.names[self.index]

    @property
    def label(self) -> str:
        """Its name, or else its number as `find` takes it."""
        return self.name or f"#{self.index}"

    @property
    def detail(self) -> str:
        """Where it mostly fires, such as "as the last word". Often empty."""
        return self.translator.features.details[self.index]

    @property
    def direction(self) -> Array:
        """(H,), of unit length."""
        return self.translator.features.directions.rows(self.index)

    @property
    def strength(self) -> float:
        """What it usually has in a phrase where it fires strongly."""
        return float(self.translator.features.usual[self.index])

    @property
    def frequency(self) -> float:
        """The share of the fit's phrases in which it fires strongly."""
        return float(self.translator.features.frequencies[self.index])

    @property
    def examples(self) -> list[str]:
        """The phrases of the model's map in which it fires, strongest first. Empty if there is no map."""
        folder = self.translator.folder
        if folder is None or not (folder / MAP_FILE).is_file():
            return []
        fixed = self.translator.phrase_map
        return [fixed.phrases[row] for row in self.strongest(fixed)]

    def responses(self, fixed: PhraseMap) -> Array:
        """To each phrase of a map. A weak one is 0."""
        return self._fired(fixed.similarities(self._reader[None])[0] * _lengths(fixed))

    def responses_to(self, vectors: np.ndarray) -> Array:
        """As `responses`, to each row of (N, H)."""
        return self._fired(np.einsum("nh,h->n", vectors, self._reader, dtype=np.float32))

    def strongest(self, fixed: PhraseMap, count: int = EXAMPLES) -> list[int]:
        """The places in a map of the phrases that it responds to most."""
        responses = self.responses(fixed)
        return [row for row in np.argsort(-responses, kind="stable")[:count].tolist() if responses[row]]

    def nearest(self, count: int = 5) -> list[tuple["Feature", float]]:
        """The features whose directions are most like its own, each with the cosine."""
        cosines = self.translator.features.product(self.direction[None], "directions")[0]
        others = [index for index in np.argsort(-cosines)[: count + 1].tolist() if index != self.index]
        return [(Feature(self.translator, index), float(cosines[index])) for index in others[:count]]

    @property
    def _reader(self) -> Array:
        return self.translator.features.readers.rows(self.index)

    def _fired(self, along_reader: Array) -> Array:
        features = self.translator.features
        responses = along_reader + features.biases[self.index] - self._reader @ features.centre
        return np.where(responses > WEAK * self.strength, responses, 0).astype(np.float32)


@lru_cache(maxsize=4)
def _lengths(fixed: PhraseMap) -> Array:
    return np.sqrt(np.einsum("nh,nh->n", fixed.vectors, fixed.vectors, dtype=np.float32))


@lru_cache(maxsize=4)
def _searchable(features: FeatureSet) -> dict[str, str]:
    return {name: searchable(name).replace(PIECE, "") for name in features.by_name}


def find(translator: Translator, query: str) -> list[Feature]:
    """The features whose names match, the best first: the word itself, its other forms, then names that hold it.

    "#12" finds the feature of that number, named or not.
    """
    features, labeller = translator.features, Labeller(translator)
    wanted, word = searchable(check_phrase(query, "The search")), lower(query.strip(), labeller.language)
    if re.fullmatch(r"#[0-9]{1,9}", wanted):
        return [Feature(translator, int(wanted[1:]))] if int(wanted[1:]) < len(features) else []
    ranked = []
    for name, plain in _searchable(features).items():
        if plain == wanted and PIECE not in name:
            rank = 0
        elif wanted[:2] in plain and labeller.is_about(name, word):
            rank = 2 if OR in name else 1
        elif wanted in plain:
            rank = 3 if plain.startswith(wanted) or f" {wanted}" in plain else 4
        else:
            continue
        ranked.append((rank, PIECE in name, len(name), name))
    return [Feature(translator, index) for *_, name in sorted(ranked) for index in features.by_name[name]]
