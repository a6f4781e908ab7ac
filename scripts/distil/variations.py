"""Variations on real English: grammatical, and often so odd that half of one does not give away the rest."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Ints = NDArray[np.int64]

COMMON = 110  # the commonest tokens count as function words
_TOKEN = re.compile(
    r" ?(?:\w+(?:['-]\w+)*|\S)"
)  # with the space before it, so that tokens join back into text
_DETERMINER = re.compile(r" ?(?i:the|an?|my|your|his|her|our|their|this|that)")
_ENDINGS = ("ing", "ed", "ly", "'s", "s", "")
_ARTICLE = re.compile(r"\b([Aa])n? (?=(\w+))")
_VOWEL = re.compile("(?!uni|use|eu|one)[aeiou]|hour|hono|honest|heir|8|1[18]$", re.IGNORECASE)


def _shape(token: str) -> int:
    """Words of one shape can stand in each other's place. It is 0 for what is no word."""
    word = token.strip()
    if not word[:1].isalpha():
        return 0
    return 1 + [*map(word.endswith, _ENDINGS)].index(True) + len(_ENDINGS) * word[0].isupper()


def _hashed(*columns: Ints) -> Ints:
    key = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        key = key * 0x2545F4914F6CDD1D + column
    return key


class _Groups:
    """Places in the text, grouped by a key."""

    def __init__(self, keys: Ints, weights: NDArray[np.float64]) -> None:
        self.order = np.argsort(keys, kind="stable")
        edges = np.flatnonzero(np.diff(keys[self.order], prepend=keys[self.order[0]] + 1))
        self.total = np.concatenate([[0], weights[self.order].cumsum()])
        self.group = np.empty(len(keys), np.int32)
        self.group[self.order] = np.repeat(np.arange(len(edges)), np.diff(edges, append=len(keys)))
        self.bounds = self.total[np.append(edges, len(keys))]

    def like(self, places: Ints, random: Generator) -> Ints:
        """For each place, one with the same key, drawn by weight."""
        drawn = random.uniform(self.bounds[self.group[places]], self.bounds[self.group[places] + 1])
        return self.order[(np.searchsorted(self.total, drawn, "right") - 1).clip(0, len(self.order) - 1)]


class Variations:
    """Each kind makes up to `n` lines, from sentences drawn by their weights."""

    def __init__(self, lines: Sequence[str], weights: Sequence[float]) -> None:
        numbers = defaultdict(count(1).__next__, {"\n": 0})
        self.ids = ids = np.array([numbers[t] for line in lines for t in (*_TOKEN.findall(line), "\n")])
        self.tokens, self.ends = np.array(list(numbers), object), np.flatnonzero(ids == 0)
        self.starts, self.chance = np.append(0, self.ends[:-1] + 1), np.cumsum(weights) / np.sum(weights)
        seen, self.shape = np.bincount(ids), np.array([_shape(token) for token in numbers])
        self.common = seen >= np.sort(seen)[-COMMON:][0]
        self.determiner = np.array([bool(_DETERMINER.fullmatch(token)) for token in numbers])
        before, after = np.roll(ids, 1), np.roll(ids, -1)
        weight = np.repeat(weights, self.ends - self.starts + 1)
        # A function word is tied to more of its sentence than a noun is, so it needs a wider context.
        context = _hashed(before, after, np.where(self.common[ids], np.roll(ids, -2) + 20, self.shape[ids]))
        _, which, times = np.unique(_hashed(context, ids), return_inverse=True, return_counts=True)
        self.context = _Groups(context, weight * times[which] ** -0.4 * np.where(seen[ids] < 4, 0.15, 1))
        self.bigram = _Groups(_hashed(before, ids), weight)

    def mixed(self, n: int, random: Generator) -> list[str]:
        shares = {self.replaced: 0.69, self.spliced: 0.16, self.exchanged: 0.11, self.fragments: 0.04}
        made = (line for kind, share in shares.items() for line in kind(int(1.1 * share * n), random))
        return list(dict.fromkeys(made))

    def replaced(self, n: int, random: Generator) -> list[str]:
        """Some words give way to others that were seen between the same neighbours."""
        starts, ends = self._draw(n, random)
        sizes = ends - starts + 1
        places = np.arange(sizes.sum()) + np.repeat(starts - sizes.cumsum() + sizes, sizes)
        old = self.ids[places]
        wanted = (self.shape[old] > 0) & (random.random(len(old)) < np.where(self.common[old], 0.12, 0.6))
        new = old.copy()
        new[wanted] = self.ids[self.context.like(places[wanted], random)]
        changed = (new != old) & (self.shape[new] > 0)
        changed &= ~np.roll(changed, 1)
        differs = np.add.reduceat(changed, sizes.cumsum() - sizes) > 0
        lines = self._text(np.where(changed, new, old))
        return [line for line, keep in zip(lines, differs, strict=True) if keep]

    def spliced(self, n: int, random: Generator) -> list[str]:
        """The start of one sentence and the end of another, joined at two words that they share."""
        starts, ends = self._draw(n, random)
        starts, ends = starts[ends - starts > 4], ends[ends - starts > 4]
        cuts = random.integers(starts + 2, ends - 2)
        joins = self.bigram.like(cuts, random)
        stops = self.ends[np.searchsorted(self.ends, joins)]
        return [
            "".join(self.tokens[np.append(self.ids[start:cut], self.ids[join:stop])])
            for start, cut, join, stop in zip(starts, cuts, joins, stops, strict=True)
            if cut != join
        ]

    def exchanged(self, n: int, random: Generator) -> list[str]:
        """Two nouns, or two words with capitals, change places."""
        lines = []
        for start, end in zip(*self._draw(5 * n, random), strict=True):
            ids = self.ids[start:end].copy()
            kind = self.shape[ids] * ~self.common[ids]
            kind[1:] *= self.determiner[ids[:-1]] | (kind[1:] > len(_ENDINGS))
            kind[:-1] *= kind[1:] == 0
            kind[0] = 0
            if len(places := np.flatnonzero(kind)) > 1:
                a, b = random.choice(places, 2, replace=False)
                if kind[a] == kind[b] and ids[a] != ids[b]:
                    ids[[a, b]] = ids[[b, a]]
                    text = "".join(self.tokens[ids])
                    lines.append(_ARTICLE.sub(lambda m: m[1] + ("n " if _VOWEL.match(m[2]) else " "), text))
        return lines[:n]

    def fragments(self, n: int, random: Generator) -> list[str]:
        starts, ends = self._draw(3 * n, random)
        firsts = random.integers(starts, ends)
        spans = (
            self.ids[a:b] for a, b in zip(firsts, firsts + random.integers(1, 6, len(firsts)), strict=True)
        )
        whole = (ids for ids in spans if self.shape[ids].all() and not self.common[ids[-1]])
        return ["".join(self.tokens[ids]).strip() for ids in whole][:n]

    def _draw(self, n: int, random: Generator) -> tuple[Ints, Ints]:
        chosen = np.searchsorted(self.chance, random.random(n)).clip(max=len(self.chance) - 1)
        return self.starts[chosen], self.ends[chosen]

    def _text(self, ids: Ints) -> list[str]:
        return "".join(self.tokens[ids]).split("\n")[:-1]
