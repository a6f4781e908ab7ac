"""Whether a label can be read from c, or from the encoder's state after each word, beside three controls."""

import math
import re
import warnings
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from encdec.base.display import Shown, Summary
from encdec.base.errors import InputError
from encdec.base.rates import Rate
from encdec.base.results import Array
from encdec.base.text import word_spans
from encdec.model.seam import before_step
from encdec.translator import Translator, intake
from encdec.translator.interventions import word_ends

FOLDS, SHUFFLES, RESAMPLES = 5, 3, 1000
PENALTY = 10  # as a concept's probe has
RIDGE_PENALTIES, INNER_FOLDS = np.logspace(-2, 6, 9), 3
MOST_PHRASES, MOST_WORDS = 20_000, 60
MOST_NUMBERED_CLASSES = 10  # with more different whole numbers, the label is taken as a quantity
FEWEST_FOR_NUMBERS = 2 * FOLDS  # groups
CONTROLS = {
    "untrained": "an untrained network",
    "bag_of_words": "a bag of words",
    "shuffled": "shuffled labels",
    "baseline": "the other encoder",
}


@dataclass(frozen=True, repr=False)
class Probe(Shown):
    """Scores on phrases held out of the fit: accuracies from 0 to 1, or for a numeric label R², which is at most 1."""

    accuracy: float
    untrained: float
    bag_of_words: float
    shuffled: float
    intervals: dict[str, tuple[float, float]]  # of each score, at 95%
    unbeaten: tuple[str, ...]  # the controls that the trained network is not clearly above
    classes: tuple[Hashable, ...]  # none, for a numeric label
    chance: float  # the score of always guessing the commonest label, or the mean
    baseline: float | None = None  # that of another encoder's vectors, if they were given

    @property
    def numeric(self) -> bool:
        return not self.classes

    @property
    def verdict(self) -> str:
        if "shuffled" in self.unbeaten:
            return "The label cannot be read reliably: the probe does no better than on shuffled labels."
        if self.intervals["accuracy"][0] <= self.chance:
            guess = "mean" if self.numeric else "commonest"
            return f"The label cannot be read reliably: the probe does no better than guessing the {guess}."
        if self.unbeaten:
            rivals = " or ".join(CONTROLS[name] for name in self.unbeaten)
            return f"The label can be read, but the trained network does no better than {rivals}."
        if self.baseline is not None:
            return "The trained network does better than the other encoder and all three controls."
        return "The trained network does better than an untrained one, a bag of words and shuffled labels."

    def _summary(self) -> Summary:
        titles, written = (
            {"accuracy": "the trained network"} | CONTROLS,
            "{:.2f}" if self.numeric else "{:.0%}",
        )
        rows = []
        for name, interval in self.intervals.items():
            score = written.format(getattr(self, name)) if self.numeric else getattr(self, name)
            rows.append((titles[name], score, " to ".join(map(written.format, interval))))
        title, measure = ("a number", "R²") if self.numeric else (f"{len(self.classes)} classes", "Accuracy")
        return Summary(title, ("From", measure, "95% interval"), rows, [self.verdict])


def probe(
    translator: Translator,
    phrases: Iterable[str],
    labels: Iterable[Hashable],
    groups: Iterable[Hashable] | None = None,
    *,
    numeric: bool | None = None,
    baseline: ArrayLike | None = None,
) -> Probe:
    """A cross-validated linear model on c. A group, or a repeated phrase, is never on both sides of a split.

    `numeric` says whether the label is a quantity or a class; by default the labels tell.
    `baseline` has another encoder's vector for each phrase, which is probed in the same way.
    """
    task = _Task(translator, phrases, labels, groups, numeric)
    other = None if baseline is None else _checked_vectors(baseline, len(task.texts))
    return task.run(translator.embed(task.texts), translator.untrained.embed(task.texts), task.texts, other)


def probe_words(
    translator: Translator,
    phrases: Iterable[str],
    labels: Iterable[Hashable],
    groups: Iterable[Hashable] | None = None,
    *,
    numeric: bool | None = None,
) -> list[Probe]:
    """As `probe`, on the state after the first word, the second, and so on. A phrase that has ended keeps its last."""
    task = _Task(translator, phrases, labels, groups, numeric)
    ends = [word_ends(translator.source_tokenizer.pieces(ids))[:-1] for ids in task.ids]
    if (longest := max(map(len, ends))) > MOST_WORDS:
        raise InputError(f"One phrase has {longest} words, and the limit here is {MOST_WORDS}.")
    found = []
    for word in range(longest):
        starts = [ids[: own[: word + 1][-1] + 1] for ids, own in zip(task.ids, ends, strict=True)]
        trained, control = (_last_states(one, starts) for one in (translator, translator.untrained))
        found.append(task.run(trained, control, translator.source_tokenizer.decode_all(starts)))
    return found


def check_probe(
    translator: Translator,
    phrases: Iterable[str],
    labels: Iterable[Hashable],
    groups: Iterable[Hashable] | None = None,
) -> None:
    """Refuse what `probe` would, without running the network."""
    _Task(translator, phrases, labels, groups, None)


def _last_states(translator: Translator, starts: Sequence[list[int]], at_once: int = 400) -> Array:
    batches = (starts[i : i + at_once] for i in range(0, len(starts), at_once))
    return np.concatenate([translator.network.read(batch)["last"] for batch in batches])


def _numbered(values: Sequence[Hashable], what: str) -> np.ndarray:
    numbers: dict[Hashable, int] = {}
    for place, value in enumerate(values, 1):
        if not isinstance(value, Hashable) or value is None or value != value or value == "":
            raise InputError(f"Phrase {place} has no usable {what}: {value!r:.40}. Give text or a number.")
    return np.array([numbers.setdefault(value, len(numbers)) for value in values])


def _checked_vectors(given: ArrayLike, rows: int) -> np.ndarray:
    wanted = f"baseline needs one vector for each phrase, in an array of shape ({rows}, D)"
    try:
        vectors = np.asarray(given, dtype=float)
    except (TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"{wanted}: {error}") from error
    if vectors.ndim != 2 or len(vectors) != rows or not vectors.size:
        raise InputError(f"{wanted}, and has the shape {vectors.shape}.")
    if not (finite := np.isfinite(vectors).all(axis=1)).all():
        raise InputError(f"The baseline's vector for phrase {finite.argmin() + 1} holds NaN or infinity.")
    return vectors


def _number(label: Any) -> float | None:
    """A label's value, if it is a number or one written out. A spreadsheet's may have a decimal comma."""
    if isinstance(label, str):
        label = label.replace("−", "-").replace(",", ".")
    try:
        value = float(label)
    except (TypeError, ValueError):
        return None
    return value if math.isfinite(value) else None


def _are_quantities(labels: Sequence[Hashable]) -> bool:
    """Whether they are numbers that measure something, and do not merely name classes."""
    different = set(labels)
    values = [value for value in map(_number, different) if value is not None]
    if len(values) <= max(2, len(different) / 2):
        return False
    return len(values) > MOST_NUMBERED_CLASSES or not all(value.is_integer() for value in values)


def _quantities(labels: Sequence[Hashable]) -> np.ndarray:
    with_comma = [label for label in labels if isinstance(label, str) and "," in label]
    if with_comma and all(re.fullmatch(r"[-−]?[1-9]\d{0,2},\d{3}", label) for label in with_comma):
        raise InputError(
            f"Phrase {labels.index(with_comma[0]) + 1} has {with_comma[0]!r}, whose comma could mark thousands "
            "or decimals. Write the labels as 1250 or 1.25."
        )
    values = [_number(label) for label in labels]
    if None in values:
        place = values.index(None)
        raise InputError(
            f"The labels are read as numbers, but phrase {place + 1} has {labels[place]!r:.40}. "
            "Write it as a plain number, such as 1250 or 1.25, or leave that phrase out."
        )
    return np.array(values)


class _Task:
    """Phrases and labels, split once for every kind of feature."""

    def __init__(
        self,
        translator: Translator,
        phrases: Iterable[str],
        labels: Iterable[Hashable],
        groups: Iterable[Hashable] | None,
        numeric: bool | None,
    ) -> None:
        if len(phrases := intake.as_list(phrases, "phrase")) > MOST_PHRASES:
            raise InputError(f"There are {len(phrases):,} phrases, and the limit is {MOST_PHRASES:,}.")
        read = [translator.read(phrase) for phrase in intake.check_phrases(phrases)]
        self.texts, self.ids = [source.text for source in read], [source.ids for source in read]
        labels = intake.one_each(read, labels, "label")
        self.labels, self.classes = _numbered(labels, "label"), tuple(dict.fromkeys(labels))
        self.numeric = _are_quantities(labels) if numeric is None else numeric
        if self.numeric:
            self.labels, self.classes = _quantities(labels), ()
        if len(np.unique(self.labels)) < 2:
            raise InputError("A probe needs at least two different labels.")
        self.groups = _numbered([tuple(ids) for ids in self.ids], "group")
        if groups is not None:
            self.groups = _joined(self.groups, _numbered(intake.one_each(read, groups, "group"), "group"))
        split = self._split_numbers if self.numeric else self._split_classes
        self.splits = split("phrase" if groups is None else "group")

    def _split_classes(self, unit: str) -> list[tuple[np.ndarray, np.ndarray]]:
        from sklearn.model_selection import StratifiedGroupKFold

        spread = [len(set(self.groups[self.labels == k])) for k in range(len(self.classes))]
        if min(spread) < 2:
            lone = self.classes[spread.index(1)]
            raise InputError(
                f"The label {lone!r:.40} has only one {unit}, so none can be held out. Give more, or leave it out."
            )
        folds = StratifiedGroupKFold(min(FOLDS, *spread), shuffle=True, random_state=0)
        return [split for split in folds.split(self.ids, self.labels, self.groups) if len(split[1])]

    def _split_numbers(self, unit: str) -> list[tuple[np.ndarray, np.ndarray]]:
        if (count := len(set(self.groups))) < FEWEST_FOR_NUMBERS:
            raise InputError(
                f"A numeric label needs {FEWEST_FOR_NUMBERS} different {unit}s, and there are {count}."
            )
        return _folds(self.groups, FOLDS)

    def run(self, trained: Array, control: Array, texts: Sequence[str], other: Array | None = None) -> Probe:
        from sklearn.feature_extraction.text import CountVectorizer

        random, words = np.random.default_rng(0), CountVectorizer(analyzer=_words).fit_transform(texts)
        trained = _scaled(trained)
        shuffled = [self._scores(trained, self._shuffled(random)) for _ in range(SHUFFLES)]
        scores = {
            "accuracy": self._scores(trained, self.labels),
            "untrained": self._scores(_scaled(control), self.labels),
            "bag_of_words": self._scores(words, self.labels, penalty=0.1),  # counts have far less variance
            "shuffled": np.mean(shuffled, axis=0),
        }
        if other is not None:
            scores["baseline"] = self._scores(_scaled(other), self.labels)
        # Whole groups are resampled, and the same ones for all scores, so that their differences are paired.
        sizes = np.bincount(self.groups)
        counts = random.multinomial(len(sizes), np.full(len(sizes), 1 / len(sizes)), RESAMPLES)
        drawn = {name: counts @ np.bincount(self.groups, x) / (counts @ sizes) for name, x in scores.items()}
        leads = {name: drawn["accuracy"] - x for name, x in drawn.items() if name in CONTROLS}
        return Probe(
            **{name: float(x.mean()) for name, x in scores.items()},
            intervals={name: self._interval(x, scores[name]) for name, x in drawn.items()},
            unbeaten=tuple(name for name, lead in leads.items() if np.quantile(lead, 0.025) <= 0),
            classes=self.classes,
            chance=0.0 if self.numeric else float(np.bincount(self.labels).max() / len(self.labels)),
        )

    def _shuffled(self, random: np.random.Generator) -> np.ndarray:
        """Within each fold. Across them, a fold rich in a label would be trained poor in it, and fall below chance."""
        labels = self.labels.copy()
        for _, held in self.splits:
            labels[held] = random.permutation(labels[held])
        return labels

    def _scores(self, x: Array, labels: np.ndarray, penalty: float = PENALTY) -> np.ndarray:
        """One for each phrase. Their mean is the accuracy, or R². `penalty` is a classifier's."""
        return self._explained(x, labels) if self.numeric else self._hits(x, labels, penalty)

    def _explained(self, x: Array, values: np.ndarray) -> np.ndarray:
        """Each fold's penalty is chosen within its training part, since a fixed one would overfit a noisy label."""
        values, errors = (values - values.mean()) / values.std(), np.zeros(len(values))
        for seen, held in self.splits:
            inner = [
                _ridge_errors(x, values, seen[fitted], seen[tried], RIDGE_PENALTIES)
                for fitted, tried in _folds(self.groups[seen], INNER_FOLDS)
            ]
            best = RIDGE_PENALTIES[[np.concatenate(inner).mean(axis=0).argmin()]]
            errors[held] = _ridge_errors(x, values, seen, held, best)[:, 0]
        return 1 - errors

    def _hits(self, x: Array, labels: np.ndarray, penalty: float) -> np.ndarray:
        from sklearn.dummy import DummyClassifier
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import LogisticRegression

        hits = np.zeros(len(labels))
        for seen, held in self.splits:
            before_step.get()()  # with many labels, the fits take far longer than the network
            model = LogisticRegression(C=1 / penalty) if np.ptp(labels[seen]) else DummyClassifier()
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                hits[held] = model.fit(x[seen], labels[seen]).predict(x[held]) == labels[held]
        return hits

    def _interval(self, resampled: np.ndarray, scores: np.ndarray) -> tuple[float, float]:
        """An accuracy's is no narrower than Wilson's, since resampling sees no doubt in a perfect score."""
        low, high = np.quantile(resampled, [0.025, 0.975]).tolist()
        if self.numeric:
            return low, high
        wilson = Rate(float(scores.sum()), len(scores)).interval
        return min(low, wilson[0]), max(high, wilson[1])


def _folds(groups: np.ndarray, count: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """The rows to fit and the rows to test, for each fold. Whole groups are dealt out at random."""
    names, group = np.unique(groups, return_inverse=True)
    fold = np.random.default_rng(0).permutation(len(names))[group] % count
    return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(count)]


def _ridge_errors(
    x: Array, values: np.ndarray, seen: np.ndarray, held: np.ndarray, penalties: np.ndarray
) -> np.ndarray:
    """The squared errors on the `held` rows of a ridge regression on the `seen` ones, in a column for each penalty."""
    from sklearn.linear_model import Ridge

    before_step.get()()
    targets = np.tile(values[seen, None], len(penalties))
    guesses = Ridge(alpha=penalties).fit(x[seen].astype(float), targets).predict(x[held])
    return (guesses.reshape(len(held), -1) - values[held, None]) ** 2


def _joined(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Groups such that rows which share one in either numbering share one here."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = coo_array((np.ones(len(first)), (first, second))).tocsr()
    return connected_components(links.T @ links, directed=False)[1][second]


def _words(text: str) -> list[str]:
    """With each mark of punctuation, which the network reads too."""
    spans = word_spans(text)
    between = "".join(
        text[a:b] for (_, a), (b, _) in zip([(0, 0), *spans], [*spans, (len(text), 0)], strict=True)
    )
    return [*(text[start:end].lower() for start, end in spans), *"".join(between.split())]


def _scaled(x: Array) -> Array:
    """One scale for all units, so that the penalty means the same to a control whose values are far smaller."""
    centred = x - x.mean(axis=0)
    return centred / max(float(centred.std()), 1e-6)
