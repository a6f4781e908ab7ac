"""A phrase's c as a sum of parts: named ones, the features with no name to show, and what they leave unexplained."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from encdec.base.display import Shown, Summary, clipped
from encdec.base.results import Array
from encdec.base.text import check_phrase, lower, word_spans
from encdec.experiments import reading_path
from encdec.features.feature import Feature
from encdec.features.labels import PIECE, Labeller
from encdec.store.feature_file import Code, FeatureSet
from encdec.translator import Translator


@dataclass(frozen=True, eq=False, repr=False)
class Part:
    name: str
    features: tuple[Feature, ...]  # strongest first
    vector: Array  # (H,) what they add to c
    is_named: bool = True

    @property
    def strength(self) -> float:
        """The length of its vector."""
        return float(np.linalg.norm(self.vector))

    def __repr__(self) -> str:
        return f"<Part {self.name!r}: {self.strength:.2f}>"


@dataclass(frozen=True, eq=False, repr=False)
class Split(Shown):
    """c = centre + the named parts + the unnamed + the unexplained, exactly."""

    source: str
    c: Array
    parts: list[Part]  # the named ones, strongest first
    unnamed: Part  # features that have no name, or are too weak here for theirs to be trusted
    unexplained: Part  # it has no features
    explained: float  # the share of |c − centre|² that the features account for

    def _summary(self) -> Summary:
        every = (*self.parts, self.unnamed, self.unexplained)
        rows = [(part.name, f"{part.strength:.2f}", str(len(part.features))) for part in every]
        title = f"{clipped(self.source)!r}, {self.explained:.0%} explained"
        return Summary(title, ("Part", "Strength", "Features"), rows)


def shown_names(features: FeatureSet, code: Code, row: int) -> dict[str, list[int]]:
    """The names that one vector of a code has strongly enough, each with the places of its features in that row."""
    places, indices = defaultdict(list), code.features[row].tolist()
    for place in np.flatnonzero(code.strengths[row]).tolist():
        if name := features.names[indices[place]]:
            places[name].append(place)
    return {
        name: own
        for name, own in places.items()
        if code.strengths[row, own].sum() >= features.thresholds[indices[own[0]]]
    }


def with_pieces_joined(
    translator: Translator, source: str, named: dict[str, list[int]]
) -> dict[str, list[int]]:
    """The pieces of a word are one part, named for the word, if they spell at least half of it."""
    labeller, joined = Labeller(translator), dict(named)
    for word, pieces in labeller.cut_words(translator.read(source).ids):
        found = [piece for piece in dict.fromkeys(pieces) if piece in joined]
        lowered = lower(word, labeller.language)
        whole = next((name for name in joined if labeller.is_about(name, lowered)), None)
        letters = sum(len(piece.strip(PIECE)) for piece in found)
        if found and (whole or 2 * letters >= len(word)):
            name = whole or (lowered if source.startswith(word) else word)
            places = [place for piece in found for place in joined.pop(piece)]
            joined[name] = sorted(joined.get(name, []) + places)
    return joined


def split(translator: Translator, source: str, c: Array | None = None) -> Split:
    """All the parts of a phrase's c. Pass `c` if it is at hand."""
    features = translator.features
    c = translator.embed([check_phrase(source)])[0] if c is None else c
    code = features.encode(c[None])
    indices, strengths = code.features[0], code.strengths[0]
    vectors = strengths[:, None] * features.directions.rows(indices)

    def part(name: str, places: list[int], is_named: bool = True) -> Part:
        own = tuple(Feature(translator, index) for index in indices[places].tolist())
        return Part(name, own, vectors[places].sum(axis=0), is_named)

    named = with_pieces_joined(translator, source, shown_names(features, code, 0))
    taken = {place for places in named.values() for place in places}
    left = [place for place in np.flatnonzero(strengths).tolist() if place not in taken]
    whole = c - features.centre
    rest = whole - vectors.sum(axis=0)
    return Split(
        source,
        c,
        sorted((part(*item) for item in named.items()), key=lambda one: -one.strength),
        part("unnamed", left, is_named=False),
        Part("unexplained", (), rest, is_named=False),
        1 - float(rest @ rest) / max(float(whole @ whole), 1e-12),
    )


def parts(translator: Translator, source: str) -> list[Part]:
    """The named parts of a phrase's c, strongest first. Features that share a name, or spell one word, are one part."""
    return split(translator, source).parts


def appearances(translator: Translator, source: str, found: Sequence[Part]) -> list[tuple[int, int]]:
    """For each part, the span of the word that added most of it, in the phrase as the encoder read it."""
    prefixes, path = reading_path(translator, source)
    features, last_words = (
        translator.features,
        [word_spans(prefix)[-1:] or [(0, len(prefix))] for prefix in prefixes],
    )
    spans = []
    for part in found:
        # A word has other features while it is still the last one, so all those of the name count.
        own = [index for name in {one.name for one in part.features} for index in features.by_name[name]]
        responses = np.einsum("sh,fh->sf", path - features.centre, features.readers.rows(own))
        present = (responses + features.biases[own]).clip(min=0).max(axis=1)
        spans.append(last_words[int(np.diff(present, prepend=0).argmax())][0])
    return spans
