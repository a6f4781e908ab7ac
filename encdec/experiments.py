"""Experiments on one or two phrases: change the gates, the words or the vector, and see what follows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from encdec.base.config import check_integer
from encdec.base.display import Shown, Summary, clipped
from encdec.base.errors import InputError
from encdec.base.intervention import Interventions
from encdec.base.lazy import lazy
from encdec.base.results import Array, Hypothesis, Trace, Translation
from encdec.base.text import word_spans
from encdec.store.phrase_map import unit_length
from encdec.translator import Translator

MAX_OCCLUDED_WORDS = 40
MAX_PATH_POINTS = 40


@dataclass(frozen=True, repr=False)
class Effect(Shown):
    original: Hypothesis
    changed: Hypothesis  # the best translation under the intervention
    replayed: Hypothesis  # the original translation, scored under the intervention
    cosine: float  # between c before and after

    @property
    def log_prob_change(self) -> float:
        return self.replayed.log_prob - self.original.log_prob

    def _summary(self) -> Summary:
        named = {"original": self.original, "replayed": self.replayed, "changed": self.changed}
        rows = [(name, h.probability, h.text) for name, h in named.items()]
        title = f"log-probability {self.log_prob_change:+.2f}, cosine {self.cosine:.3f}"
        return Summary(title, ("", "Probability", "Translation"), rows)


@dataclass(frozen=True, repr=False)
class Comparison(Shown):
    first: Trace
    second: Trace
    cosine: float

    def difference(self, side: str, gate: str) -> Array:
        """Second minus first, (steps, H), step by step over the steps that both have."""
        one, other = (getattr(getattr(trace, side), gate) for trace in (self.first, self.second))
        steps = min(len(one), len(other))
        return other[:steps] - one[:steps]

    def _summary(self) -> Summary:
        rows = [(trace.source, trace.target) for trace in (self.first, self.second)]
        return Summary(f"cosine {self.cosine:.3f}", ("Source", "Translation"), rows)


@dataclass(frozen=True, repr=False)
class Occlusion(Shown):
    words: list[str]
    target: Hypothesis
    change: Array  # (words, target tokens): a token's log-probability without that word, minus with it
    shortened: list[str]  # the phrase without each word
    _translate: Callable[[], list[Translation]]

    @lazy
    def translations(self) -> list[str]:
        """The best translation without each word. They cost several times the rest, so are made when first read."""
        return [result.text for result in self._translate()]

    def _summary(self) -> Summary:
        tokens, changes = self.target.tokens, zip(self.words, self.change, strict=True)
        rows = [(word, f"{change.sum():+.2f}", tokens[change.argmin()]) for word, change in changes]
        return Summary(repr(clipped(self.target.text)), ("Without", "Log-probability", "Loses most"), rows)


class Stop(NamedTuple):
    fraction: float  # of the way from the first phrase to the second
    vector: Array
    translation: Translation

    def __repr__(self) -> str:
        return f"<Stop at {self.fraction:.0%}: {clipped(self.translation.text)!r}>"


class Analogy(NamedTuple):
    vector: Array
    translation: Translation

    def __repr__(self) -> str:
        return f"<Analogy: {clipped(self.translation.text)!r}>"


def cosine(a: Array, b: Array) -> float:
    return float(np.clip(unit_length(a) @ unit_length(b), -1, 1))


def intervene(
    translator: Translator,
    source: str,
    intervention: Interventions,
    beam_size: int = 5,
    length_penalty: float | None = None,
    original: Hypothesis | None = None,
    prefix: str | Sequence[int] = "",
) -> Effect:
    """`original` is the translation to compare with; by default the best one without the intervention."""
    translate = partial(translator.translate, source, beam_size, length_penalty, prefix=prefix)
    best, changed = original or translate().hypotheses[0], translate(intervention=intervention).hypotheses[0]
    # Both are replays, so that no rounding difference between search and replay shows as an effect.
    before, after = (translator.trace(source, best, i) for i in (None, intervention))

    def rescored(trace: Trace) -> Hypothesis:
        log_probs = tuple(trace.token_log_probs.tolist())
        score = sum(log_probs) / len(log_probs) ** translator.config.penalty(length_penalty)
        return replace(best, token_log_probs=log_probs, log_prob=sum(log_probs), score=score)

    return Effect(rescored(before), changed, rescored(after), cosine(before.context, after.context))


def compare(
    translator: Translator, first: str, second: str, beam_size: int = 5, length_penalty: float | None = None
) -> Comparison:
    results = translator.translate_batch([first, second], beam_size, length_penalty, n_best=1)
    one, other = (translator.trace(result.source, result.hypotheses[0]) for result in results)
    return Comparison(one, other, cosine(one.context, other.context))


def without_each_word(text: str) -> list[str]:
    """The phrases that `occlude` reads in place of this one."""
    spans = word_spans(text)
    if not 2 <= len(spans) <= MAX_OCCLUDED_WORDS:
        raise InputError(
            f"Dropping words needs a phrase of 2 to {MAX_OCCLUDED_WORDS} words; this has {len(spans)}."
        )
    return [_without(text, start, end) for start, end in spans]


def occlude(
    translator: Translator,
    source: str,
    target: str | Hypothesis | None = None,
    beam_size: int = 5,
    length_penalty: float | None = None,
) -> Occlusion:
    """Drop each source word in turn and score the same target again. This is not attention."""
    text = translator.read(source).text
    spans, shortened = word_spans(text), without_each_word(text)
    if target is None:
        target = translator.translate(source, beam_size, length_penalty).hypotheses[0]
    whole, *rest = translator.replay_batch([text, *shortened], [target] * (len(spans) + 1), length_penalty)
    change = np.array([hypothesis.token_log_probs for hypothesis in rest]) - whole.token_log_probs
    translate = partial(translator.translate_batch, shortened, beam_size, length_penalty, n_best=1)
    return Occlusion(
        [text[start:end] for start, end in spans], whole, change.astype(np.float32), shortened, translate
    )


def reading_path(translator: Translator, source: str) -> tuple[list[str], Array]:
    """Each word prefix of a phrase and its c, ending with the whole. A long phrase gives evenly spaced ones."""
    text = translator.read(source).text
    prefixes = [text[:end] for _, end in word_spans(text)[:-1]] + [text]
    if len(prefixes) > MAX_PATH_POINTS:
        prefixes = [prefixes[round(i)] for i in np.linspace(0, len(prefixes) - 1, MAX_PATH_POINTS)]
    return prefixes, translator.embed(prefixes)


def walk(
    translator: Translator,
    first: str,
    second: str,
    steps: int = 9,
    beam_size: int = 5,
    length_penalty: float | None = None,
    *,
    n_best: int | None = None,
) -> list[Stop]:
    """Decode evenly spaced points on the straight line between two phrases' vectors, both ends included."""
    a, b = translator.embed([first, second])
    fractions = np.linspace(0, 1, check_integer("steps", steps, 2, 101)).tolist()
    limit = _limit(translator, first, second)
    vectors = [(1 - fraction) * a + fraction * b for fraction in fractions]
    decoded = translator.decode_batch(vectors, beam_size, length_penalty, max_length=limit, n_best=n_best)
    return list(map(Stop, fractions, vectors, decoded))


def analogy(
    translator: Translator, a: str, b: str, d: str, beam_size: int = 5, length_penalty: float | None = None
) -> Analogy:
    """Decode c(a) − c(b) + c(d)."""
    c_a, c_b, c_d = translator.embed([a, b, d])
    vector = c_a - c_b + c_d
    return Analogy(
        vector, translator.decode(vector, beam_size, length_penalty, max_length=_limit(translator, a, b, d))
    )


def _limit(translator: Translator, *phrases: str) -> int:
    return translator.config.output_limit(max(len(translator.read(phrase).ids) for phrase in phrases))


def _without(text: str, start: int, end: int) -> str:
    before, after = text[:start], text[end:]
    return (before if after[:1].isalnum() else before.rstrip()) + after
