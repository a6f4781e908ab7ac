"""Learning the entries of several words: what "pomme de terre" answers to, and that "en train de" needs no answer."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from encdec.store.word_list import JOINER, Expression, Side
from encdec.training.data.word_links import Aligner

LONGEST, LONGEST_SET_PHRASE = 4, 5  # words on one side
SHORTEST_STRETCH = 3
LEAST_USES = 4  # so that no entry quotes a single pair
LINKED = 0.2  # the chance, by both directions together, from which two words of a pair are linked
LEAST_SHARES = (0.015, 0.25)  # of the uses of a couple's more frequent side, and of its rarer side
ABSORBED = 0.8  # a couple gives way to a longer one that has this share of its uses
BELONGS = 0.4  # a function word belongs at the edge of a couple if it is there in this share of its uses
FREER = 20  # an expression is listed for that alone if a word goes unanswered in it so much more often in 100

Mask = NDArray[np.bool_]
Words = tuple[int, ...]
Couple = tuple[Words, Words]


class Given(NamedTuple):
    """The rows of pairs that are trusted though met once."""

    set_phrases: Collection[int]  # each is an entry if it cannot be read word by word
    wholes: Collection[int]  # each is an entry


class Sentence(NamedTuple):
    """One side of a pair. `linked` and `unanswered` hold places in `words`."""

    words: Words
    linked: Collection[int]  # plainly, to one word of the other side
    plain: bool  # each content word has a plain answer
    unanswered: list[int]  # content words that no word of the other side is known to answer


class Expressions:
    """Each list of two has the source side and then the target side.

    `plain` and `answers` say which of the aligner's couples give a gloss, and which are an answer at all.
    """

    def __init__(self, aligner: Aligner, plain: Mask, answers: Mask, minor: list[Mask], given: Given) -> None:
        self._vocabularies = aligner.words
        self._minor = minor
        self._couples = Counter[Couple]()
        self._given = dict[Couple, None]()
        sentences: list[list[Sentence]] = [[], []]
        self._idioms = [set[Words](), set[Words]()]
        free = [Counter[Words](), Counter[Words]()]
        for row, pair, links in _linked_pairs(aligner, plain, answers, minor):
            self._couples.update(_grown_couples(pair, links))
            for k, sentence in enumerate(pair):
                sentences[k].append(sentence)
                free[k].update(_around_unanswered(sentence))
                if row in given.set_phrases and sentence.unanswered:
                    self._idioms[k].add(_unanswered_stretch(sentence))
            if row in given.wholes or (row in given.set_phrases and _is_one_expression(pair)):
                self._given[pair[0].words, pair[1].words] = None
        frequent = [couple for couple, count in self._couples.items() if count >= LEAST_USES]
        self._free = [{words for words, count in side.items() if count >= LEAST_USES} for side in free]
        self._counts = []
        for k in (0, 1):
            singles = {(word,) for words in self._free[k] for word in words}
            wanted = (
                self._free[k]
                | self._idioms[k]
                | singles
                | {couple[k] for couple in [*frequent, *self._given]}
            )
            self._counts.append(_count(sentences[k], wanted))
        self._learnt = self._telling(frequent)

    def entries(self, listable: list[Mask], capitals: Mapping[str, str]) -> dict[Side, list[Expression]]:
        """Those that were learnt hold only `listable` words. `capitals` has the source words that take one."""
        learnt = [one for one in self._learnt if all(listable[k][list(one[k])].all() for k in (0, 1))]
        partners = defaultdict[Words, dict[str, int]](dict)
        for source, target in [*sorted(learnt, key=self._couples.__getitem__, reverse=True), *self._given]:
            keys = [self._vocabularies[0][word] for word in source]
            text = JOINER.join(capitals.get(key, key) for key in keys)
            share = max(self._couples[source, target], 1) / (self._counts[1].uses[target] + 2)
            partners[target].setdefault(text, max(round(9 + 4 * np.log10(share)), 1))
        sources, targets = (
            {words for words in self._freeing(k) if listable[k][list(words)].all()} for k in (0, 1)
        )
        return {
            "s": [self._entry(0, words, {}) for words in sources],
            "t": [self._entry(1, words, partners.get(words, {})) for words in targets | partners.keys()],
        }

    def _entry(self, k: int, words: Words, partners: dict[str, int]) -> Expression:
        """A rate that changes little is left at 0, which packs smaller."""
        rates = [rate if rate >= FREER and len(words) > 1 else 0 for rate in self._counts[k].rates(words)]
        return Expression(tuple(self._vocabularies[k][word] for word in words), tuple(rates), partners)

    def _freeing(self, k: int) -> Iterator[Words]:
        """The expressions in which a word often needs no answer."""
        yield from (words for words in self._free[k] if self._frees_a_word(k, words))
        for words in self._idioms[k]:
            if len(words) > 1 and max(self._counts[k].rates(words)) >= FREER:
                yield words

    def _frees_a_word(self, k: int, words: Words) -> bool:
        """Whether one of its words goes unanswered much more often in it than elsewhere."""
        uses, unanswered = counts = self._counts[k]
        for place, rate in enumerate(counts.rates(words)):
            word = (words[place],)
            elsewhere = (unanswered[word, 0] - unanswered[words, place]) / (uses[word] - uses[words] + 1)
            if rate >= 100 * elsewhere + FREER:
                return True
        return False

    def _telling(self, couples: list[Couple]) -> list[Couple]:
        """Those of several words that are usual for them, and are no piece of a longer one."""
        usual = [
            one for one in couples if sum(map(len, one)) > 2 and self._is_usual(one) and self._is_trim(one)
        ]
        pieces = {
            shorter
            for couple in usual
            for _, _, shorter in _shortened(couple)
            if self._couples[couple] >= ABSORBED * self._couples[shorter]
        }
        return [couple for couple in usual if couple not in pieces]

    def _is_usual(self, couple: Couple) -> bool:
        shares = sorted(self._couples[couple] / self._counts[k].uses[couple[k]] for k in (0, 1))
        return shares[0] >= LEAST_SHARES[0] and shares[1] >= LEAST_SHARES[1]

    def _is_trim(self, couple: Couple) -> bool:
        """Whether it has no function word at an edge by chance, as "accord de" has for "agreement"."""
        return all(
            self._couples[couple] >= BELONGS * self._couples[shorter]
            for k, word, shorter in _shortened(couple)
            if self._minor[k][word]
        )


class _Counts(NamedTuple):
    uses: Counter[Words]
    unanswered: Counter[tuple[Words, int]]  # by the place in the expression

    def rates(self, words: Words) -> list[int]:
        return [
            round(100 * self.unanswered[words, place] / (self.uses[words] + 1)) for place in range(len(words))
        ]


def _count(sentences: list[Sentence], wanted: set[Words]) -> _Counts:
    starts = {words[:end] for words in wanted for end in range(1, len(words) + 1)}
    counts = _Counts(Counter(), Counter())
    for sentence in sentences:
        for start, end in _known_spans(sentence.words, starts):
            found = sentence.words[start:end]
            counts.uses[found] += 1
            for place in sentence.unanswered:
                if start <= place < end:
                    counts.unanswered[found, place - start] += 1
    return counts


def _linked_pairs(
    aligner: Aligner, plain: Mask, answers: Mask, minor: list[Mask]
) -> Iterator[tuple[int, list[Sentence], list[tuple[int, int]]]]:
    """Each pair's row, its two sentences, and the links between words that are each other's likeliest."""
    for block, forward, backward in aligner.chances():
        chance = forward * backward
        best = (chance == chance.max(axis=1, keepdims=True)) & (chance == chance.max(axis=2, keepdims=True))
        linked = best & (chance >= LINKED) & plain[block.couples]
        sides = block.source, block.target
        unanswered = [~answers[block.couples].any(axis=2 - k) & ~minor[k][sides[k]] for k in (0, 1)]
        is_plain = [
            np.all(np.any(plain[block.couples], axis=2 - k) | minor[k][sides[k]], axis=1).tolist()
            for k in (0, 1)
        ]
        for b, row in enumerate(block.rows):
            places = [side.tolist() for side in linked[b].nonzero()]
            pair = [
                Sentence(
                    tuple(sides[k][b].tolist()),
                    places[k],
                    is_plain[k][b],
                    unanswered[k][b].nonzero()[0].tolist(),
                )
                for k in (0, 1)
            ]
            yield row, pair, list(zip(*places, strict=True))


def _grown_couples(pair: list[Sentence], links: Iterable[tuple[int, int]]) -> Iterator[Couple]:
    """Each link, alone and with any of the unlinked words beside it."""
    for i, j in links:
        yield from product(_grown(pair[0], i), _grown(pair[1], j))


def _grown(sentence: Sentence, place: int) -> list[Words]:
    first = last = place
    while first > 0 and first - 1 not in sentence.linked:
        first -= 1
    while last + 1 < len(sentence.words) and last + 1 not in sentence.linked:
        last += 1
    return [
        sentence.words[start : end + 1]
        for start in range(max(first, place + 1 - LONGEST), place + 1)
        for end in range(place, min(last + 1, start + LONGEST))
    ]


def _shortened(couple: Couple) -> Iterator[tuple[int, int, Couple]]:
    """The couple without each word at its edges, after that word's side and the word."""
    source, target = couple
    if len(source) > 1:
        yield 0, source[0], (source[1:], target)
        yield 0, source[-1], (source[:-1], target)
    if len(target) > 1:
        yield 1, target[0], (source, target[1:])
        yield 1, target[-1], (source, target[:-1])


def _around_unanswered(sentence: Sentence) -> set[Words]:
    """Each unanswered word with the word before it, and with the word after it."""
    starts = {start for place in sentence.unanswered for start in (place - 1, place)}
    return {sentence.words[start : start + 2] for start in starts if 0 <= start < len(sentence.words) - 1}


def _unanswered_stretch(sentence: Sentence) -> Words:
    """From the first unanswered word to the last, and enough beside them to tell the idiom from the plain sense."""
    end = sentence.unanswered[-1] + 1
    start = max(min(sentence.unanswered[0], end - SHORTEST_STRETCH), 0)
    return sentence.words[start : max(end, start + SHORTEST_STRETCH)]


def _is_one_expression(pair: list[Sentence]) -> bool:
    """Whether a pair is short, and cannot be read word by word."""
    lengths = [len(sentence.words) for sentence in pair]
    return 1 < max(lengths) <= LONGEST_SET_PHRASE and not all(sentence.plain for sentence in pair)


def _known_spans(words: Words, starts: set[Words]) -> Iterator[tuple[int, int]]:
    for start in range(len(words)):
        end = start + 1
        while end <= len(words) and words[start:end] in starts:
            yield start, end
            end += 1
