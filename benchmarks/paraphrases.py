"""Whether a held-out sentence's nearest neighbour among all of Tatoeba's shares a French translation with it."""

from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.sparse import issparse
from sklearn.preprocessing import normalize

import encdec
from encdec.base.text import match_key
from encdec.corpus import read_pairs

from .peers import minilm
from .purity import tf_idf
from .report import Rows


def measure(data: Path) -> Rows:
    train, dev, test = (
        read_pairs(data / f"tatoeba.{n}").pairs for n in ("train.tsv.gz", "dev.tsv", "test.tsv")
    )
    # Sentences that differ only in case or punctuation count as one, or finding each other would be a hit.
    written: dict[str, str] = {}
    french, english = defaultdict(set), defaultdict(set)
    for source, target in train + dev + test:
        key = match_key(source)
        written.setdefault(key, source)
        french[key].add(target)
        english[target].add(key)
    keys, held_out = list(written), {match_key(source) for source, _ in dev + test}
    asked = np.array(
        [i for i, k in enumerate(keys) if k in held_out and any(len(english[t]) > 1 for t in french[k])]
    )
    rows = [["Vectors", f"Hits among {len(asked):,} sentences, searching {len(keys):,}"]]
    for name, embed in (("c", encdec.load().embed), ("TF-IDF", tf_idf), ("all-MiniLM-L6-v2", minilm)):
        vectors = normalize(embed(list(written.values())), copy=False)
        similarity = vectors[asked] @ vectors.T
        similarity = similarity.toarray() if issparse(similarity) else similarity
        similarity[range(len(asked)), asked] = -1
        hits = [
            bool(french[keys[i]] & french[keys[j]]) for i, j in zip(asked, similarity.argmax(1), strict=True)
        ]
        rows.append([name, f"{np.mean(hits):.1%}"])
    return rows
