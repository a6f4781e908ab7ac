"""Measuring whether a model recites: whether it answers made-up input with sentences of its corpus."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from encdec.base.text import match_key, word_spans
from encdec.corpus import Pair
from encdec.publishing.privacy import SMALL_CORPUS
from encdec.translator import Translator

JUMBLES, HALVES = 500, 200
MOST_CHARACTERS = 120  # of an input
# A model that translates well writes a few short sentences of a large corpus by chance, and no more than this share.
CHANCE = 0.05
FEWEST = 3  # even an untrained model may hit on a word or two
TINY_CORPUS = 500  # pairs


class Recitation(NamedTuple):
    inputs: int
    sentences: int  # different targets of the corpus that were among the candidates
    recites: bool


class Targets:
    """The targets of a corpus, ignoring case and punctuation."""

    def __init__(self, pairs: Sequence[Pair]) -> None:
        self._sources: dict[str, list[str]] = {}
        for source, target in pairs:
            self._sources.setdefault(match_key(target), []).append(source)

    def is_recited(self, source: str, output: str) -> bool:
        """Whether the output is one of them, and the corpus does not give it as the translation of this source."""
        sources = self._sources.get(match_key(output), [])
        return bool(sources) and match_key(source) not in map(match_key, sources)


def measure_recitation(translator: Translator, pairs: Sequence[Pair]) -> Recitation:
    """Translate jumbles of the corpus's words, and halves of its sources.

    A model that translates makes a jumble of a jumble, and half a sentence of a half. One that has learnt its pairs
    by heart writes a whole target. Every candidate counts, since the page shows them all.
    """
    random, targets = Random(0), Targets(pairs)
    sources = [source for source, _ in random.choices(pairs, k=JUMBLES)]
    words = [word for source in sources for word in _words(source)]
    # Each input, with the one target that counts for it, if only one does.
    inputs: dict[str, str | None] = {_jumble(source, words, random): None for source in sources}
    for source, target in random.sample(pairs, min(len(pairs), HALVES)):
        inputs[_first_half(source)] = target  # half a source is often a short sentence of the corpus itself
    readable = {text[:MOST_CHARACTERS]: only for text, only in inputs.items()}

    drawn = {}
    for result, only in zip(translator.translate_batch(readable), readable.values(), strict=True):
        for candidate in result.hypotheses:
            key = match_key(candidate.text)
            if targets.is_recited(result.source, candidate.text) and (only is None or key == match_key(only)):
                drawn[key] = candidate.text
    return Recitation(len(readable), len(drawn), _is_beyond_chance(list(drawn.values()), len(pairs)))


def _is_beyond_chance(drawn: list[str], pairs: int) -> bool:
    """Many sentences are, and so is a single one that is long for the size of the corpus."""
    if len(drawn) >= max(FEWEST, CHANCE * min(pairs, JUMBLES)):
        return True
    longest = max((len(_words(sentence)) for sentence in drawn), default=0)
    if pairs < TINY_CORPUS:
        return longest >= 3
    return pairs < SMALL_CORPUS and longest >= 5


def _jumble(source: str, words: Sequence[str], random: Random) -> str:
    """The source with a random word in place of each of its own. Spaces and punctuation stay."""
    for start, end in reversed(word_spans(source)):
        source = source[:start] + random.choice(words) + source[end:]
    return source


def _words(text: str) -> list[str]:
    return [text[start:end] for start, end in word_spans(text)] or [text]


def _first_half(text: str) -> str:
    spans = word_spans(text)
    if len(spans) < 2:
        return text[: max(len(text) // 2, 1)]
    return text[: spans[len(spans) // 2 - 1][1]]
