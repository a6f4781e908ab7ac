"""Which features set one group of phrases apart from another."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from encdec.features.feature import Feature
from encdec.features.splitting import shown_names
from encdec.translator import Translator

LEAST_GAP = 0.2  # between the two shares


class Contrast(NamedTuple):
    feature: Feature  # of those of its name, the one that the chosen phrases have most
    inside: float  # the share of the chosen phrases that have a part of that name
    outside: float  # the share of the others


def set_apart(translator: Translator, chosen: np.ndarray, others: np.ndarray) -> list[Contrast]:
    """The names that are far commoner in the `chosen` vectors than in the `others`, by the widest gap first."""
    (inside, fired), (outside, _) = (_shares(translator, vectors) for vectors in (chosen, others))
    found = [
        Contrast(
            Feature(translator, max(translator.features.by_name[name], key=fired.__getitem__)),
            share,
            outside.get(name, 0),
        )
        for name, share in inside.items()
        if share - outside.get(name, 0) >= LEAST_GAP
    ]
    return sorted(found, key=lambda one: one.outside - one.inside)


def _shares(translator: Translator, vectors: np.ndarray) -> tuple[dict[str, float], np.ndarray]:
    """The share of the vectors that show each name, and each feature's summed strength."""
    features = translator.features
    code = features.encode(vectors)
    counts = Counter(name for row in range(len(vectors)) for name in shown_names(features, code, row))
    fired = np.bincount(code.features.ravel(), code.strengths.ravel(), len(features))
    return {name: count / len(vectors) for name, count in counts.items()}, fired
