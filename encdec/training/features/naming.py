"""Naming features. A name is chosen on most of the phrases, and kept only if it holds on the others."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csc_array, csr_array

from encdec.features.labels import OR
from encdec.training.features.label_table import FEWEST, FUNCTION_WORD, PIECE, WORD, LabelTable

CHECKING = 4  # every fourth phrase is kept for the check
STRONG = 0.5  # of a feature's fifth greatest strength
MOST_READ = 200  # of its strong phrases
LEAST_SCORE, NEAR = 0.55, 0.12  # a label's score is its precision above chance; those near the best compete
MOST_WORDS, LEAST_SHARE = 3, 0.12  # of a name that offers several, and what each must add
MISS_COST, AIMED_HOLDING = 0.8, 0.85  # in setting a name's threshold: a wrong showing against a right one
LEAST_SHOWN, LEAST_HOLDING = 2, 0.75  # in the check
MOSTLY = 0.75

Label = tuple[int, ...]  # columns of the label table, of which any may be true


@dataclass(frozen=True)
class Naming:
    """As `FeatureSet` has them."""

    names: list[str]
    details: list[str]
    thresholds: np.ndarray
    checks: np.ndarray
    frequencies: np.ndarray
    usual: np.ndarray


def name_features(strengths: csr_array, table: LabelTable) -> Naming:
    """`strengths` is (phrases, features), for the table's first phrases."""
    by_feature, size = strengths.tocsc(), strengths.shape[1]
    naming = Naming(
        [""] * size,
        [""] * size,
        np.zeros(size, np.float32),
        np.zeros((size, 2), np.int32),
        *np.zeros((2, size), np.float32),
    )
    chosen: dict[Label, list[int]] = defaultdict(list)
    for feature in range(size):
        rows, values = _strong(by_feature, feature)
        naming.frequencies[feature] = len(rows) / strengths.shape[0]
        naming.usual[feature] = np.median(values) if len(rows) else 0
        choosing = np.flatnonzero(rows % CHECKING)
        read = choosing[:: len(choosing) // MOST_READ + 1]
        if len(read) >= 4 and (label := _best_label(table, rows[read], values[read])):
            chosen[label].append(feature)
            naming.details[feature] = _detail(table, label, rows[read])
    by_label = table.true.tocsc()
    for label, features in chosen.items():
        is_true = np.zeros(table.true.shape[0], bool)
        for column in label:
            is_true[_column(by_label, column)[0]] = True
        _check(naming, OR.join(table.names[column] for column in label), features, by_feature, is_true)
    naming.details[:] = [
        detail if name else "" for name, detail in zip(naming.names, naming.details, strict=True)
    ]
    return naming


def _column(matrix: csc_array, column: int) -> tuple[np.ndarray, np.ndarray]:
    own = slice(matrix.indptr[column], matrix.indptr[column + 1])
    return matrix.indices[own], matrix.data[own]


def _strong(by_feature: csc_array, feature: int) -> tuple[np.ndarray, np.ndarray]:
    """The phrases in which a feature fires strongly, and its strengths."""
    rows, values = _column(by_feature, feature)
    is_strong = values > STRONG * np.sort(values)[-5:].min(initial=np.inf)
    return rows[is_strong], values[is_strong]


def _best_label(table: LabelTable, rows: np.ndarray, values: np.ndarray) -> Label:
    """Of the labels that these phrases share, the most telling: the rarest, and a whole word before a piece."""
    true, weights = table.true[rows], values**2 / (values**2).sum()
    precision = weights @ true
    scores = (precision - table.shares) / (1.001 - table.shares)
    if several := _several_words(table, true, weights, precision):
        return several
    if not len(scores) or scores.max() < LEAST_SCORE:
        return ()
    near = np.flatnonzero(scores >= max(scores.max() - NEAR, LEAST_SCORE))
    kinds = table.kinds[near]
    return (int(near[np.lexsort((table.shares[near], kinds != PIECE, kinds != WORD))[0]]),)


def _several_words(table: LabelTable, true: csr_array, weights: np.ndarray, precision: np.ndarray) -> Label:
    """Words that stand in for one another, such as "big" and "large", where no one word or piece will do."""
    is_word = (table.kinds == WORD) & (table.shares < MOSTLY / 2)
    if precision[is_word | (table.kinds == PIECE)].max(initial=0) >= MOSTLY:
        return ()
    words: list[int] = []
    while len(words) < MOST_WORDS and (gains := (weights @ true) * is_word).max(initial=0) >= LEAST_SHARE:
        words.append(int(gains.argmax()))
        weights = weights * (true[:, words[-1:]].toarray()[:, 0] == 0)
    if len(words) < 2 or weights.sum() > 1 - MOSTLY or table.shares[words].sum() > MOSTLY / 2:
        return ()
    return tuple(sorted(words, key=lambda column: -table.shares[column]))


def _detail(table: LabelTable, label: Label, rows: np.ndarray) -> str:
    """The place, or the pair of words, in which a word mostly stands in these phrases."""
    if len(label) > 1 or table.kinds[label[0]] not in (WORD, FUNCTION_WORD):
        return ""
    counts: Counter[str] = Counter()
    rows, key = rows[:: len(rows) // 40 + 1], table.keys[label[0]]
    for words in (table.words[row] for row in rows if table.words[row]):
        has = [table.family[word] == key for word in words]
        pairs = zip(pairwise(words), pairwise(has), strict=True)
        counts.update({f"in “{table.spelt(' '.join(pair))}”" for pair, found in pairs if any(found)})
        counts["as the first word"] += has[0]
        counts["as the last word"] += has[-1]
    detail, count = counts.most_common(1)[0]
    return detail if count >= max(MOSTLY * len(rows), FEWEST) else ""


def _check(
    naming: Naming, name: str, features: list[int], by_feature: csc_array, is_true: np.ndarray
) -> None:
    """Set the name's threshold on the phrases that chose it. Give it to its features if it holds on the others."""
    features = [feature for feature in features if _holds_alone(by_feature, feature, is_true)]
    if not features:
        return
    fired, values = map(np.concatenate, zip(*(_column(by_feature, f) for f in features), strict=True))
    rows, places = np.unique(fired, return_inverse=True)
    summed, is_right, is_kept = np.bincount(places, values), is_true[rows], rows % CHECKING == 0
    order = np.argsort(-summed[~is_kept])
    right, count = np.cumsum(is_right[~is_kept][order]), np.arange(1, len(order) + 1)
    gains = (right - MISS_COST * (count - right)) * (right >= AIMED_HOLDING * count)
    last = int(gains.argmax())
    threshold = summed[~is_kept][order][last : last + 2].mean()
    shown = is_right[is_kept & (summed >= threshold)]
    if len(shown) >= LEAST_SHOWN and shown.mean() >= LEAST_HOLDING:
        naming.thresholds[features], naming.checks[features] = threshold, (shown.sum(), len(shown))
        for feature in features:
            naming.names[feature] = name


def _holds_alone(by_feature: csc_array, feature: int, is_true: np.ndarray) -> bool:
    """So that no feature keeps a name by the merit of the others that have it."""
    rows, values = _strong(by_feature, feature)
    is_kept = rows % CHECKING == 0
    return bool(is_kept.any() and np.average(is_true[rows[is_kept]], weights=values[is_kept] ** 2) >= 0.5)
