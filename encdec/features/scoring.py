"""How well some features do on phrases that they were not fitted on."""

from collections.abc import Callable, Sequence

import numpy as np

from encdec.features.labels import Labeller
from encdec.features.splitting import shown_names
from encdec.store.feature_file import FeatureSet, Scores


def score(
    features: FeatureSet,
    labeller: Labeller,
    pairs: Sequence[tuple[str, str]],
    vectors: np.ndarray,
    is_content: Callable[[str], bool],
) -> Scores:
    """`pairs` are phrases with their translations, and `vectors` their c. `is_content` judges a lower-cased word."""
    c = vectors.astype(np.float32)
    code = features.encode(c)
    unexplained = np.square(c - features.decode(code)).sum() / np.square(c - c.mean(axis=0)).sum()
    with_part, holding = [], []
    for row, (phrase, translation) in enumerate(pairs):
        names = shown_names(features, code, row)
        holding += [labeller.holds(name, phrase, translation) for name in names]
        content = filter(is_content, dict.fromkeys(labeller.words(phrase)))
        with_part += [any(labeller.is_about(name, word) for name in names) for word in content]
    shares = (sum(found) / max(len(found), 1) for found in (with_part, holding))
    return Scores(
        1 - float(unexplained),
        next(shares),
        next(shares),
        sum(map(bool, features.names)),
        len(features.by_name),
    )


def score_table(features: FeatureSet) -> list[list[str]]:
    """The fit's own scores beside its control's, under a header."""
    rows = {
        "Variance of c explained": "{0.explained:.0%}",
        "Content words with a feature": "{0.words_with_part:.0%}",
        "Shown names that are true": "{0.names_holding:.0%}",
        f"Features with a name, of {len(features):,}": "{0.named:,}",
        "Different names": "{0.names:,}",
    }
    both = features.scores, features.untrained_scores
    cells = ([what, *(form.format(one) if one else "" for one in both)] for what, form in rows.items())
    return [["On held-out phrases", "Trained", "Untrained"], *cells]
