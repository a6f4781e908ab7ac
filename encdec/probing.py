"""Whether a label can be read from c, or from the encoder's state after each word, beside three controls."""

import warnings
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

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
MOST_PHRASES, MOST_WORDS = 20_000, 60
CONTROLS = {
    "untrained": "an untrained network",
    "bag_of_words": "a bag of words",
    "shuffled": "shuffled labels",
}


@dataclass(frozen=True, repr=False)
class Probe(Shown):
    """Accuracies on phrases held out of the fit, from 0 to 1."""

    accuracy: float
    untrained: float
    bag_of_words: float
    shuffled: float
    intervals: dict[str, tuple[float, float]]  # of each of those four, at 95%
    unbeaten: tuple[str, ...]  # the controls that the trained network is not clearly above
    classes: tuple[Hashable, ...]
    chance: float  # the accuracy of always guessing the commonest label

    @property
    def verdict(self) -> str:
        if "shuffled" in self.unbeaten:
            return "The label cannot be read reliably: the probe does no better than on shuffled labels."
        if self.intervals["accuracy"][0] <= self.chance:
            return "The label cannot be read reliably: the probe does no better than guessing the commonest."
        if self.unbeaten:
            rivals = " or ".join(CONTROLS[name] for name in self.unbeaten)
            return f"The label can be read, but the trained network does no better than {rivals}."
        return "The trained network does better than an untrained one, a bag of words and shuffled labels."

    def _summary(self) -> Summary:
        rows = [
            (title, getattr(self, name), "{:.0%} to {:.0%}".format(*self.intervals[name]))
            for name, title in ({"accuracy": "the trained network"} | CONTROLS).items()
        ]
        return Summary(
            f"{len(self.classes)} classes", ("From", "Accuracy", "95% interval"), rows, [self.verdict]
        )


def probe(
    translator: Translator,
    phrases: Iterable[str],
    labels: Iterable[Hashable],
    groups: Iterable[Hashable] | None = None,
) -> Probe:
    """Cross-validated logistic regression on c. A group, or a repeated phrase, is never on both sides of a split."""
    task = _Task(translator, phrases, labels, groups)
    return task.run(translator.embed(task.texts), translator.untrained.embed(task.texts), task.texts)


def probe_words(
    translator: Translator,
    phrases: Iterable[str],
    labels: Iterable[Hashable],
    groups: Iterable[Hashable] | None = None,
) -> list[Probe]:
    """As `probe`, on the state after the first word, the second, and so on. A phrase that has ended keeps its last."""
    task = _Task(translator, phrases, labels, groups)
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
    _Task(translator, phrases, labels, groups)


def _last_states(translator: Translator, starts: Sequence[list[int]], at_once: int = 400) -> Array:
    batches = (starts[i : i + at_once] for i in range(0, len(starts), at_once))
    return np.concatenate([translator.network.read(batch)["last"] for batch in batches])


def _numbered(values: Sequence[Hashable], what: str) -> np.ndarray:
    numbers: dict[Hashable, int] = {}
    for place, value in enumerate(values, 1):
        if not isinstance(value, Hashable) or value is None or value != value or value == "":
            raise InputError(f"Phrase {place} has no usable {what}: {value!r:.40}. Give text or a number.")
    return np.array([numbers.setdefault(value, len(numbers)) for value in values])


class _Task:
    """Phrases and labels, split once for every kind of feature."""

    def __init__(
        self,
        translator: Translator,
        phrases: Iterable[str],
        labels: Iterable[Hashable],
        groups: Iterable[Hashable] | None,
    ) -> None:
        from sklearn.model_selection import StratifiedGroupKFold

        if len(phrases := intake.as_list(phrases, "phrase")) > MOST_PHRASES:
            raise InputError(f"There are {len(phrases):,} phrases, and the limit is {MOST_PHRASES:,}.")
        read = [translator.read(phrase) for phrase in intake.check_phrases(phrases)]
        self.texts, self.ids = [source.text for source in read], [source.ids for source in read]
        labels = intake.one_each(read, labels, "label")
        self.labels, self.classes = _numbered(labels, "label"), tuple(dict.fromkeys(labels))
        if len(self.classes) < 2:
            raise InputError("A probe needs at least two different labels.")
        self.groups = _numbered([tuple(ids) for ids in self.ids], "group")
        if groups is not None:
            self.groups = _joined(self.groups, _numbered(intake.one_each(read, groups, "group"), "group"))
        spread = [len(set(self.groups[self.labels == k])) for k in range(len(self.classes))]
        if min(spread) < 2:
            lone, what = self.classes[spread.index(1)], "phrase" if groups is None else "group"
            raise InputError(
                f"The label {lone!r:.40} has only one {what}, so none can be held out. Give more, or leave it out."
            )
        folds = StratifiedGroupKFold(min(FOLDS, *spread), shuffle=True, random_state=0)
        self.splits = [split for split in folds.split(self.ids, self.labels, self.groups) if len(split[1])]

    def run(self, trained: Array, control: Array, texts: Sequence[str]) -> Probe:
        from sklearn.feature_extraction.text import CountVectorizer

        random, words = np.random.default_rng(0), CountVectorizer(analyzer=_words).fit_transform(texts)
        trained, control = _scaled(trained), _scaled(control)
        shuffled = [self._hits(trained, self._shuffled(random)) for _ in range(SHUFFLES)]
        hits = {
            "accuracy": self._hits(trained, self.labels),
            "untrained": self._hits(control, self.labels),
            "bag_of_words": self._hits(words, self.labels, penalty=0.1),  # counts have far less variance
            "shuffled": np.mean(shuffled, axis=0),
        }
        # Whole groups are resampled, and the same ones for all four, so that their differences are paired.
        sizes = np.bincount(self.groups)
        counts = random.multinomial(len(sizes), np.full(len(sizes), 1 / len(sizes)), RESAMPLES)
        drawn = {name: counts @ np.bincount(self.groups, x) / (counts @ sizes) for name, x in hits.items()}
        return Probe(
            **{name: float(x.mean()) for name, x in hits.items()},
            intervals={name: _interval(x, hits[name]) for name, x in drawn.items()},
            unbeaten=tuple(
                name for name in CONTROLS if np.quantile(drawn["accuracy"] - drawn[name], 0.025) <= 0
            ),
            classes=self.classes,
            chance=float(np.bincount(self.labels).max() / len(self.labels)),
        )

    def _shuffled(self, random: np.random.Generator) -> np.ndarray:
        """Within each fold. Across them, a fold rich in a label would be trained poor in it, and fall below chance."""
        labels = self.labels.copy()
        for _, held in self.splits:
            labels[held] = random.permutation(labels[held])
        return labels

    def _hits(self, x: Array, labels: np.ndarray, penalty: float = PENALTY) -> np.ndarray:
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


def _interval(resampled: np.ndarray, hits: np.ndarray) -> tuple[float, float]:
    """No narrower than Wilson's, since resampling sees no doubt in a perfect score."""
    (low, high), wilson = (
        np.quantile(resampled, [0.025, 0.975]).tolist(),
        Rate(float(hits.sum()), len(hits)).interval,
    )
    return min(low, wilson[0]), max(high, wilson[1])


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
