"""Learning a model's word list from its training pairs."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random

import numpy as np
from numpy.typing import NDArray

from encdec.base.words import folded, split_words
from encdec.corpus import Pair
from encdec.store.word_list import Entry, packed
from encdec.training.data.word_links import Aligner

MOST_PAIRS, LONGEST_SENTENCE, MOST_BYTES = 400_000, 40, 1_000_000
LEAST_LINKS, LEAST_SHARE = 0.3, 0.01  # of a couple, and as a share of all that one of its words has
FUNCTION_SHARE, FUNCTION_LETTERS = 0.001, 6
LISTED_NAME = 20  # uses, before a word that translates to itself is listed

Mask = NDArray[np.bool_]


def learn_word_list(pairs: Sequence[Pair]) -> bytes:
    """The file's content, which is empty if the pairs teach no word."""
    distinct = list(dict.fromkeys(pairs))
    drawn = Random(0).sample(distinct, min(len(distinct), MOST_PAIRS))
    split = [[split_words(side) for side in pair] for pair in drawn]
    if not (split := [pair for pair in split if all(0 < len(side) <= LONGEST_SENTENCE for side in pair)]):
        return b""
    inside = Counter(word for source, _ in split for word in source[1:])
    written = {folded(word): word for word, _ in reversed(inside.most_common())}
    aligner = Aligner(*([[*map(folded, words)] for words in side] for side in zip(*split, strict=True)))
    return _Glossary(aligner, written).fitting()


def _function_words(words: list[str], uses: np.ndarray, unanswered: np.ndarray) -> Mask:
    """Short words that are frequent and sometimes unanswered, and short contractions that are not rare."""
    share, short = uses / uses.sum(), [len(word.replace("'", "")) <= FUNCTION_LETTERS for word in words]
    contraction = (share > FUNCTION_SHARE / 30) & ["'" in word for word in words]
    return (contraction | (share > FUNCTION_SHARE) & (unanswered >= 2)) & short


class _Glossary:
    """Each list of two has the source side and then the target side."""

    def __init__(self, aligner: Aligner, written: dict[str, str]) -> None:
        self._aligner, self._written, links = aligner, written, aligner.counts
        self._sides = aligner.source, aligner.target
        shares = [links / (np.bincount(side, links)[side] + 1e-9) for side in self._sides]
        self._share = np.maximum(*shares)
        self._kept = (links >= LEAST_LINKS) & (self._share >= LEAST_SHARE)
        uses, self._unanswered = self._count_uses(self._kept & (links >= 1.5))
        self._minor = [
            _function_words(*side) for side in zip(aligner.words, uses, self._unanswered, strict=True)
        ]
        for k, side in enumerate(self._sides):
            # An article is linked to every noun now and then, and must answer for none of them.
            self._kept &= (
                ~self._minor[k][side] | (shares[k] >= LEAST_SHARE) | self._minor[1 - k][self._sides[1 - k]]
            )
            self._kept &= self._listable(k, uses[k], shares[k])[side]

    def fitting(self) -> bytes:
        """The couples with the least evidence go, until the list fits."""
        (couples,) = self._kept.nonzero()
        couples = couples[
            np.argsort(-self._aligner.counts[couples] * self._share[couples] ** 0.5, kind="stable")
        ]
        while len(content := self._packed(couples)) > MOST_BYTES:
            couples = couples[: int(len(couples) * 0.99 * MOST_BYTES / len(content))]
        return content if len(couples) else b""

    def _count_uses(self, answers: Mask) -> tuple[list[np.ndarray], list[np.ndarray]]:
        """Each word's uses, and how often in 100 it has no answer that other pairs bear out too.

        A word that is a whole source or target counts as two uses, and says nothing of sentences.
        """
        uses, tried, missed = ([np.zeros(len(words)) for words in self._aligner.words] for _ in range(3))
        for block in self._aligner.blocks:
            for k, ids in enumerate((block.source, block.target)):
                np.add.at(uses[k], ids, 2.0 if 1 in block.couples.shape[1:] else 1.0)
                if block.source.shape[1] > 2:
                    np.add.at(tried[k], ids, 1.0)
                    np.add.at(missed[k], ids, 1.0 - answers[block.couples].any(axis=2 - k))
        return uses, [np.rint(100 * (m + 0.6) / (n + 2)) for m, n in zip(missed, tried, strict=True)]

    def _listable(self, k: int, uses: np.ndarray, share: np.ndarray) -> Mask:
        """A word met once, a rare name and a long number would say more of the corpus than of the language."""
        source, target = self._aligner.words
        listable = (uses > 1) & [
            len(word) < 3 or not any(map(str.isdigit, word)) for word in (source, target)[k]
        ]
        for i in np.flatnonzero((share > 0.5) & (uses[self._sides[k]] < LISTED_NAME)):
            if source[self._aligner.source[i]] == target[self._aligner.target[i]]:
                listable[self._sides[k][i]] = False
        return listable

    def _packed(self, couples: np.ndarray) -> bytes:
        aligner, partners = self._aligner, defaultdict[int, dict[str, int]](dict)
        couples = couples[np.argsort(-aligner.counts[couples], kind="stable")]
        strengths = np.rint(9 + 4 * np.log10(self._share[couples])).astype(int).tolist()
        for i, j, n in zip(aligner.source[couples], aligner.target[couples], strengths, strict=True):
            partners[j][self._written.get(aligner.words[0][i], aligner.words[0][i])] = n

        def entry(k: int, i: int, partners: dict[str, int]) -> Entry:
            return Entry(aligner.words[k][i], int(self._unanswered[k][i]), bool(self._minor[k][i]), partners)

        sources = [entry(0, i, {}) for i in np.unique(aligner.source[couples])]
        return packed({"s": sources, "t": [entry(1, j, own) for j, own in partners.items()]})
