"""Learning a model's word list from its training pairs."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from random import Random

import numpy as np
from numpy.typing import NDArray

from encdec.base.words import folded, split_words
from encdec.corpus import Pair
from encdec.store.word_list import JOINER, Entry, Side, packed
from encdec.training.data.word_links import Aligner, Block
from encdec.training.expressions import Expressions, Given

MOST_PAIRS, LONGEST_SENTENCE, MOST_BYTES = 400_000, 40, 1_450_000
LEAST_LINKS, LEAST_SHARE = 0.3, 0.01  # of a couple, and as a share of all that one of its words has
ANSWER_LINKS, PLAIN_SHARE = 1.5, 0.08  # from which a couple is borne out, and from which it gives a gloss
USUAL_SHARE = 0.2  # of a word's links, from which a function word may answer it, as "come" does "viendrait"
FUNCTION_SHARE, FUNCTION_LETTERS = 0.001, 6
PROPER = 20  # in an expression a word keeps its capital if that is so many times as frequent
LISTED_NAME = 20  # uses, before a word that translates to itself is listed

Mask = NDArray[np.bool_]


def learn_word_list(
    pairs: Sequence[Pair],
    set_phrases: Sequence[Pair] = (),
    wholes: Sequence[Pair] = (),
    spellings: Mapping[str, str] | None = None,
) -> bytes:
    """The file's content, which is empty if the pairs teach no word.

    `set_phrases` are more pairs, such as idioms and a dictionary's, which may be quoted and are trusted though met
    once. Each of `wholes` is an entry as it stands. `spellings` gives the standard form of other
    ways to type a source word.
    """
    distinct = list(dict.fromkeys(pairs))
    drawn = Random(0).sample(distinct, min(len(distinct), MOST_PAIRS))
    entered, trusted = _split(wholes), {*set_phrases, *wholes}
    given = entered + _split(sorted(trusted.difference(wholes)))
    split = given + _split([pair for pair in drawn if pair not in trusted])
    if not split:
        return b""
    inside = Counter(word for source, _ in split for word in source[1:])
    aligner = Aligner(*([[*map(folded, words)] for words in side] for side in zip(*split, strict=True)))
    return _Glossary(
        aligner, inside, Given(range(len(given)), range(len(entered))), spellings or {}
    ).fitting()


def _split(pairs: Sequence[Pair]) -> list[list[list[str]]]:
    split = [[split_words(side) for side in pair] for pair in pairs]
    return [pair for pair in split if all(0 < len(side) <= LONGEST_SENTENCE for side in pair)]


def _function_words(words: list[str], uses: np.ndarray, unanswered: np.ndarray) -> Mask:
    """Short words that are very frequent, or frequent and sometimes unanswered, and contractions that are not rare."""
    share, short = uses / uses.sum(), [len(word.replace("'", "")) <= FUNCTION_LETTERS for word in words]
    contraction = (share > FUNCTION_SHARE / 30) & ["'" in word for word in words]
    frequent = ((share > FUNCTION_SHARE) & (unanswered >= 2)) | (share > 3 * FUNCTION_SHARE)
    return (contraction | frequent) & short


class _Glossary:
    """Each list of two has the source side and then the target side."""

    def __init__(
        self, aligner: Aligner, inside: Counter[str], given: Given, spellings: Mapping[str, str]
    ) -> None:
        """`inside` counts the source words as they are written, where they begin no sentence."""
        written = {folded(word): word for word, _ in reversed(inside.most_common())}
        self._spellings, self._set_phrases = spellings, given.set_phrases
        self._aligner, self._written, links = aligner, written, aligner.counts
        self._sides = aligner.source, aligner.target
        shares = [links / (np.bincount(side, links)[side] + 1e-9) for side in self._sides]
        self._share = np.maximum(*shares)
        self._kept = (links >= LEAST_LINKS) & (self._share >= LEAST_SHARE)
        uses, self._unanswered = self._count_uses(self._kept & (links >= ANSWER_LINKS))
        self._minor = [
            _function_words(*side) for side in zip(aligner.words, uses, self._unanswered, strict=True)
        ]
        names = self._rare_names(uses, np.minimum(*shares))
        listable = [self._listable(k, uses[k], names) for k in (0, 1)]
        for k, side in enumerate(self._sides):
            # An article is linked to every noun now and then, and must answer for none of them.
            with_content = self._minor[k][side] & ~self._minor[1 - k][self._sides[1 - k]]
            usual = (shares[k] >= LEAST_SHARE) | ((shares[1 - k] >= USUAL_SHARE) & (links >= ANSWER_LINKS))
            self._kept &= ~with_content | usual
            self._kept &= listable[k][side]
        answers = self._kept & (links >= ANSWER_LINKS)
        self._dropped = self._count_drops(answers)
        plain = self._kept & (self._share >= PLAIN_SHARE)
        found = Expressions(aligner, plain, answers, self._minor, given)
        proper = {key: word for key, word in written.items() if inside[word] > PROPER * inside[key]}
        self._expressions = found.entries(listable, proper)

    def fitting(self) -> bytes:
        """The couples with the least evidence go, until the list fits."""
        (couples,) = self._kept.nonzero()
        couples = couples[
            np.argsort(-self._aligner.counts[couples] * self._share[couples] ** 0.5, kind="stable")
        ]
        while len(content := self._packed(couples)) > MOST_BYTES and len(couples):
            couples = couples[: int(len(couples) * 0.99 * MOST_BYTES / len(content))]
        return content if len(couples) else b""

    def _sentences(self) -> Iterator[Block]:
        """The pairs that show how words are usually translated: no set phrases, and none of two words or fewer."""
        for block in self._aligner.blocks:
            usual = [b for b, row in enumerate(block.rows) if row not in self._set_phrases]
            if usual and block.source.shape[1] > 2:
                yield Block(
                    [block.rows[b] for b in usual],
                    block.source[usual],
                    block.target[usual],
                    block.couples[usual],
                )

    def _count_uses(self, answers: Mask) -> tuple[list[np.ndarray], list[np.ndarray]]:
        """Each word's uses, and how often in 100 it has no answer that other pairs bear out too.

        A word that is a whole source or target counts as two uses.
        """
        uses, tried, missed = ([np.zeros(len(words)) for words in self._aligner.words] for _ in range(3))
        for block in self._aligner.blocks:
            for k, ids in enumerate((block.source, block.target)):
                np.add.at(uses[k], ids, 2.0 if 1 in block.couples.shape[1:] else 1.0)
        for block in self._sentences():
            for k, ids in enumerate((block.source, block.target)):
                np.add.at(tried[k], ids, 1.0)
                np.add.at(missed[k], ids, 1.0 - answers[block.couples].any(axis=2 - k))
        return uses, [np.rint(100 * (m + 0.6) / (n + 2)) for m, n in zip(missed, tried, strict=True)]

    def _count_drops(self, answers: Mask) -> list[np.ndarray]:
        """How often in 100 each word has no answer while every content word of the other side has one."""
        tried, dropped = ([np.zeros(len(words)) for words in self._aligner.words] for _ in range(2))
        for block in self._sentences():
            sides = block.source, block.target
            over = [~answers[block.couples].any(axis=2 - k) for k in (0, 1)]
            for k, ids in enumerate(sides):
                replaced = (over[1 - k] & ~self._minor[1 - k][sides[1 - k]]).any(axis=1, keepdims=True)
                np.add.at(tried[k], ids, 1.0)
                np.add.at(dropped[k], ids, (over[k] & ~replaced).astype(float))
        return [np.rint(100 * (d + 0.1) / (n + 4)) for d, n in zip(dropped, tried, strict=True)]

    def _rare_names(self, uses: list[np.ndarray], share: np.ndarray) -> set[str]:
        """Words that are seldom met and translate to themselves, but for those of the set phrases."""
        aligner = self._aligner
        rare = np.maximum(uses[0][aligner.source], uses[1][aligner.target]) < LISTED_NAME
        for block in aligner.blocks:
            rare[block.couples[[row in self._set_phrases for row in block.rows]]] = False
        sources, targets = aligner.words
        couples = (
            (sources[aligner.source[i]], targets[aligner.target[i]])
            for i in np.flatnonzero(rare & (share > 0.5))
        )
        return {source for source, target in couples if source == target}

    def _listable(self, k: int, uses: np.ndarray, names: set[str]) -> Mask:
        """A word met once, a rare name and a long number would say more of the corpus than of the language."""
        return (uses > 1) & [
            word not in names and (len(word) < 3 or not any(map(str.isdigit, word)))
            for word in self._aligner.words[k]
        ]

    def _packed(self, couples: np.ndarray) -> bytes:
        aligner, partners = self._aligner, defaultdict[int, dict[str, int]](dict)
        couples = couples[np.argsort(-aligner.counts[couples], kind="stable")]
        strengths = np.rint(9 + 4 * np.log10(self._share[couples])).astype(int).tolist()
        for i, j, n in zip(aligner.source[couples], aligner.target[couples], strengths, strict=True):
            partners[j][self._written.get(aligner.words[0][i], aligner.words[0][i])] = n

        def entry(k: int, i: int, partners: dict[str, int]) -> Entry:
            rates = int(self._unanswered[k][i]), int(self._dropped[k][i])
            return Entry(aligner.words[k][i], *rates, bool(self._minor[k][i]), partners)

        sources = [entry(0, i, {}) for i in np.unique(aligner.source[couples])]
        entries: dict[Side, list[Entry]] = {
            "s": _with_spellings(sources, self._spellings),
            "t": [entry(1, j, own) for j, own in partners.items()],
        }
        return packed(entries, self._expressions)


def _with_spellings(sources: list[Entry], spellings: Mapping[str, str]) -> list[Entry]:
    """A spelling is never marked, since the pairs do not say how often it has an answer."""
    entries = {entry.word: entry for entry in sources}
    for typed, standard in spellings.items():
        words = split_words(typed)
        if len(words) == 1 and not typed.isdigit() and folded(typed) != folded(standard):
            key = folded(words[0])
            minor = key in entries and entries[key].minor
            entries[key] = Entry(key, 100, 100, minor, {JOINER.join(split_words(standard)): 9})
    return list(entries.values())
