"""Adding a concept's direction to c, and measuring how often the translation follows."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from encdec.base.errors import InputError
from encdec.base.results import Array
from encdec.base.text import searchable
from encdec.store.concept_file import Concept, Trial
from encdec.translator import Translator
from encdec.translator.steering import Dials, turned

STRENGTHS = (1.0, 1.25, 1.5, 1.75, 2.0, 2.5)
STEM = 4  # letters by which two forms of a word are taken for one

Pairs = Sequence[tuple[str, str]]  # a sentence without the concept, and the same with it


def edit(translator: Translator, c: ArrayLike, dials: Dials) -> Array:
    """c, or each row of it, plus amount × strength × direction for every dial."""
    return turned(c, dials, translator.concepts, translator.fingerprint, translator.config.hidden_size)


def concept_axes(concepts: Sequence[Concept], other: Array) -> Array:
    """Two rows that `c @ axes.T` lays phrases out along, such that a dial moves a phrase along its own axis only.

    The first counts in turns of the first concept's dial. The second follows a second concept, or else `other`.
    """
    moves = [k.strength * k.direction for k in concepts]
    return np.linalg.pinv(np.array([*moves, other][:2])).T.astype(np.float32)


@dataclass(frozen=True)
class Judge:
    """Whether a dial worked: the translation gained the concept and lost no content word."""

    shows: str  # a regular expression that a lower-cased translation with the concept matches
    function_words: Collection[str] = ()  # these may come and go

    def __call__(self, plain: str, wanted: str, steered: str) -> bool:
        """`wanted` translates the sentence written with the concept; its content words may stand for `plain`'s."""
        kept = self._stems(steered)
        return self.gained(plain, steered) and (self._stems(plain) <= kept or self._stems(wanted) <= kept)

    def gained(self, plain: str, steered: str) -> bool:
        before, after = ({m[0] for m in re.finditer(self.shows, text.lower())} for text in (plain, steered))
        return bool(after - before)

    def _stems(self, text: str) -> set[str]:
        words = re.findall(r"\w+", text.lower())
        return {searchable(word)[:STEM] for word in words if word not in self.function_words}


def tune_dial(
    translator: Translator,
    concept: Concept,
    pairs: Pairs,
    judge: Judge,
    strengths: Sequence[float] = STRENGTHS,
) -> Concept:
    """The concept with the strength at which its dial works most often; of equals, the middle one."""
    tried = _trials(translator, [replace(concept, strength=s) for s in strengths], pairs, judge)
    worked = np.array([sum(trial.worked for trial in trials) for trials in tried])
    best = np.flatnonzero(worked == worked.max())
    return replace(concept, strength=float(strengths[best[len(best) // 2]]), trials=())


def rate_dial(translator: Translator, concept: Concept, pairs: Pairs, judge: Judge) -> Concept:
    """The concept with its `trials` and `rate` on these sentences, which must be new to it."""
    used = {*concept.with_phrases, *concept.without_phrases}
    if seen := [phrase for pair in pairs for phrase in pair if phrase in used]:
        raise InputError(f"{seen[0]!r:.60} helped to find the concept. Rate it on other sentences.")
    return replace(concept, trials=_trials(translator, [concept], pairs, judge)[0])


def _trials(
    translator: Translator, concepts: Sequence[Concept], pairs: Pairs, judge: Judge
) -> list[tuple[Trial, ...]]:
    if not pairs or any(isinstance(pair, str) or len(pair) != 2 for pair in pairs):
        raise InputError("Give pairs of sentences: one without the concept, and the same with it.")
    sources, written = zip(*pairs, strict=True)
    plain, wanted = (
        [r.text for r in translator.translate_batch(side, n_best=1)] for side in (sources, written)
    )
    c, tried = translator.embed(sources), []
    for concept in concepts:
        steered = translator.decode_batch(edit(translator, c, {concept: 1.0}), sources=sources, n_best=1)
        rows = zip(sources, plain, wanted, (result.text for result in steered), strict=True)
        tried.append(tuple(Trial(source, p, s, judge(p, w, s)) for source, p, w, s in rows))
    return tried
