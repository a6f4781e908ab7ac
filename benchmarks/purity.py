"""How often a phrase's ten nearest neighbours share its category."""

from pathlib import Path
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import NearestNeighbors

import encdec
from encdec.mapping import collection

from .report import Rows


def tf_idf(phrases: list[str]) -> Any:
    """Lower-cased words, one-letter ones included."""
    return TfidfVectorizer(token_pattern=r"\b\w+\b").fit_transform(phrases)


def measure(data: Path) -> Rows:
    trained = encdec.load()
    control = trained.untrained
    rows = [["Phrases", "c", "Untrained encoder", "TF-IDF", "Chance"]]
    for kind, name in (("free", "Freely written"), ("families", "Systematic")):
        listed = collection([kind])
        labels, row = np.array(listed.labels), [f"{name}, {len(listed.phrases):,}"]
        for embed in (trained.embed, control.embed, tf_idf):
            near = (
                NearestNeighbors(n_neighbors=10, metric="cosine").fit(embed(listed.phrases)).kneighbors()[1]
            )
            row.append(f"{(labels[near] == labels[:, None]).mean():.0%}")
        shares = np.unique(labels, return_counts=True)[1] / len(labels)
        rows.append([*row, f"{shares @ shares:.0%}"])
    return rows
