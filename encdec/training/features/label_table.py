"""Which labels are true of which phrases, as sparse matrices."""

from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise

import numpy as np
from scipy.sparse import csr_array

from encdec.base.text import lower
from encdec.features.labels import Labeller

FEWEST = 10  # phrases that a label must be true of, so that none gives away a single phrase
FUNCTION_WORDS, FUNCTION_SHARE = (
    60,
    0.01,
)  # the commonest words, if at least this share of the phrases has them
ALWAYS_CONTENT = {"not"}  # common, but one part to take out, whatever stands beside it

WORD, FUNCTION_WORD, PAIR, PIECE, GRAMMAR = range(5)


class LabelTable:
    def __init__(
        self, labeller: Labeller, pairs: Sequence[tuple[str, str]], ids: Sequence[list[int]]
    ) -> None:
        """`pairs` are phrases with their translations, and `ids` their tokens."""
        spellings: Counter[str] = Counter()
        known: dict[str, str] = {}  # so that equal words share one string
        self.words: list[list[str]] = []
        for phrase, _ in pairs:
            written = labeller.written(phrase)
            spellings.update(written[1:])
            small = (lower(word, labeller.language) for word in written)
            self.words.append([known.setdefault(word, word) for word in small])
        self._counts = Counter(chain.from_iterable(map(set, self.words)))
        self._spelling = {
            lower(word, labeller.language): word for word, _ in reversed(spellings.most_common())
        }
        self.common = {
            word for word, n in self._counts.most_common(FUNCTION_WORDS) if n >= FUNCTION_SHARE * len(pairs)
        } - ALWAYS_CONTENT
        if len(self.common) > len(self._counts) / 2:  # a language of a few words has no function words
            self.common = set()
        self.family = self._families(labeller)

        def labels(words: list[str], pair: tuple[str, str], tokens: list[int]) -> Iterable[tuple[int, str]]:
            for word in words:
                yield FUNCTION_WORD if word in self.common else WORD, self.family[word]
            yield from (
                (PAIR, f"{a} {b}") for a, b in pairwise(words) if a in self.common and b in self.common
            )
            yield from ((PIECE, piece) for piece in labeller.pieces(tokens))
            yield from ((GRAMMAR, name) for name in labeller.grammar(*pair, len(words)))

        self.true, keys = _matrix(map(labels, self.words, pairs, ids))  # (phrases, labels)
        self.kinds = np.array([kind for kind, _ in keys])
        self.keys = [text for _, text in keys]
        self.names = [
            self.spelt(text) if kind in (WORD, FUNCTION_WORD, PAIR) else text for kind, text in keys
        ]
        self.shares = self.true.sum(axis=0) / len(pairs)

    def spelt(self, words: str) -> str:
        """As they are mostly written inside a phrase."""
        return " ".join(self._spelling.get(word, word) for word in words.split()).replace(" '", "'")

    def commonest_words(self, most: int) -> csr_array:
        """Which phrases have each of the commonest words, as written but for capitals."""
        wanted = {word for word, _ in self._counts.most_common(most)}
        return _matrix((word for word in words if word in wanted) for words in self.words)[0]

    def _families(self, labeller: Labeller) -> dict[str, str]:
        """For each word, the one that stands for all its forms: the plain one, unless that is rare beside another."""
        members: dict[str, list[str]] = {}
        for word, count in self._counts.most_common():
            forms = [word] if word in self.common else labeller.forms(word)
            bases = (
                one for one in forms if one not in self.common and self._counts[one] >= max(count / 20, 1)
            )
            members.setdefault(next(bases, word), []).append(word)
        family: dict[str, str] = {}
        for base, words in members.items():
            is_usual = base in words and 3 * self._counts[base] >= self._counts[words[0]]
            family |= dict.fromkeys(words, base if is_usual else words[0])
        return family


def _matrix(rows: Iterable[Iterable]) -> tuple[csr_array, list]:
    """A 1 for each key of each row, and the keys in the order of the columns. Rare keys are left out."""
    places: dict[object, int] = {}
    columns, starts = array("i"), array("i", [0])
    for keys in rows:
        columns.extend(sorted({places.setdefault(key, len(places)) for key in keys}))
        starts.append(len(columns))
    whole = csr_array((np.ones(len(columns), np.float32), columns, starts), (len(starts) - 1, len(places)))
    kept, keys = np.flatnonzero(whole.sum(axis=0) >= FEWEST), list(places)
    return whole[:, kept], [keys[i] for i in kept]
