"""Which word of a sentence answers to which of its translation, learned from the pairs alone.

A hidden Markov model runs in each direction, and the two count only what they agree on (Liang et al. 2006).
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from encdec.base.results import Array

Ids = NDArray[np.int32]
Sentences = Sequence[Sequence[str]]

ROUNDS = (4, 4)  # with no regard to order, and then with it
UNLINKED = 0.15  # the prior chance that a word answers to nothing
SMOOTHING = 0.002  # for each word of the other language, so that a rare word does not take all around it
REACH = 8  # longer jumps share one weight
CELLS = 1 << 20  # in one block


class Block(NamedTuple):
    """Pairs of one shape: B of them, with S and T words."""

    rows: list[int]
    source: Ids  # (B, S)
    target: Ids  # (B, T)
    couples: Ids  # (B, S, T) the place of each source word with each target word, among all that ever meet


class _Direction:
    """Writes each word of one side from one word of the other, or from none."""

    def __init__(self, given: Ids, written: Ids) -> None:
        self._given, self._size = given, written.max() + 1
        self.lexicon = np.full(len(given), 1 / self._size, np.float32)
        self.alone = np.full(self._size, 1 / self._size, np.float32)
        self.jumps = np.exp(-0.5 * np.abs(np.arange(-REACH, REACH + 1) - 1))
        self._alone, self._jumps = np.zeros(self._size), np.zeros_like(self.jumps)

    def chances(self, couples: Ids, written: Ids, ordered: bool) -> Array:
        """(B, written, given): that a word comes from each given one. What it meets is counted for `learn`."""
        linked, alone = self.lexicon[couples] * (1 - UNLINKED), self.alone[written][..., None] * UNLINKED
        if ordered:
            found = self._forward_backward(linked.swapaxes(0, 1), alone.swapaxes(0, 1)).swapaxes(0, 1)
        else:
            found = linked / (linked.sum(axis=2, keepdims=True) + alone * couples.shape[2])
        np.add.at(self._alone, written, np.maximum(1 - found.sum(axis=2, dtype=float), 0))
        return found

    def learn(self, counts: NDArray[np.float64]) -> None:
        totals = np.bincount(self._given, counts)[self._given]
        self.lexicon = ((counts + 1e-6) / (totals + SMOOTHING * self._size)).astype(np.float32)
        self.alone = ((self._alone + 1e-3) / (self._alone + 1e-3).sum()).astype(np.float32)
        if self._jumps.any():
            self.jumps = self._jumps / self._jumps.sum() + 1e-3
        self._alone[:] = self._jumps[:] = 0

    def _forward_backward(self, linked: np.ndarray, alone: np.ndarray) -> Array:
        """Steps come first. The state is the last word that was used, which a word from none leaves as it is."""
        steps, count, size = linked.shape
        kind = (np.arange(size) - np.arange(-1, size)[:, None]).clip(-REACH, REACH) + REACH
        move = self.jumps[kind] / np.array([np.bincount(row)[row] for row in kind])
        move = (move / move.sum(axis=1, keepdims=True)).astype(np.float32)
        states = np.zeros((steps + 1, count, size + 1), np.float32)  # the first is "before the sentence"
        states[0, :, 0], found, scales = 1, np.empty_like(linked), np.empty_like(alone)
        for t in range(steps):
            found[t] = states[t] @ move * linked[t]
            states[t + 1] = states[t] * alone[t]
            states[t + 1, :, 1:] += found[t]
            scales[t] = states[t + 1].sum(axis=1, keepdims=True)
            states[t + 1] /= scales[t]
        rest, moves = np.ones((count, size + 1), np.float32), np.zeros_like(move)
        for t in reversed(range(steps)):
            rest /= scales[t]
            found[t] *= rest[:, 1:]
            onwards = rest[:, 1:] * linked[t]
            moves += states[t].T @ onwards
            rest = onwards @ move.T + rest * alone[t]
        self._jumps += np.bincount(kind.ravel(), (moves * move).ravel(), len(self._jumps))
        return found


class Aligner:
    """Learns as it is made. No sentence may be empty. The same pairs always give the same links."""

    def __init__(self, sources: Sentences, targets: Sentences) -> None:
        self.words = [sorted({word for sentence in side for word in sentence}) for side in (sources, targets)]
        shapes, size = list(self._shapes(sources, targets)), np.int64(len(self.words[1]))

        def keys(source: Ids, target: Ids) -> NDArray[np.int64]:
            return source[:, :, None] * size + target[:, None, :]

        met = np.unique(np.concatenate([np.unique(keys(source, target)) for _, source, target in shapes]))
        self.blocks = [
            Block(rows, s, t, met.searchsorted(keys(s, t)).astype(np.int32)) for rows, s, t in shapes
        ]
        self.source, self.target = (side.astype(np.int32) for side in np.divmod(met, size))  # of each couple
        self._directions = _Direction(self.source, self.target), _Direction(self.target, self.source)
        for ordered in [False] * ROUNDS[0] + [True] * ROUNDS[1]:
            self.counts = np.zeros(len(met))  # how often each couple is linked
            for block, forward, backward in self.chances(ordered):
                np.add.at(self.counts, block.couples.ravel(), (forward * backward).ravel().astype(float))
            for direction in self._directions:
                direction.learn(self.counts)

    def chances(self, ordered: bool = True) -> Iterator[tuple[Block, Array, Array]]:
        """Of each link, (B, S, T), by the direction that writes targets and by the one that writes sources."""
        forward, backward = self._directions
        for block in self.blocks:
            writing = forward.chances(block.couples.swapaxes(1, 2), block.target, ordered).swapaxes(1, 2)
            yield block, writing, backward.chances(block.couples, block.source, ordered)

    def _shapes(self, sources: Sentences, targets: Sentences) -> Iterator[tuple[list[int], Ids, Ids]]:
        numbers = [{word: i for i, word in enumerate(words)} for words in self.words]
        alike = defaultdict(list)
        for row, (source, target) in enumerate(zip(sources, targets, strict=True)):
            alike[len(source), len(target)].append(row)
        for (s, t), all_rows in alike.items():
            for start in range(0, len(all_rows), most := max(1, CELLS // (s * t))):
                rows = all_rows[start : start + most]
                source_ids, target_ids = (
                    np.array([[number[word] for word in side[row]] for row in rows], np.int32)
                    for side, number in zip((sources, targets), numbers, strict=True)
                )
                yield rows, source_ids, target_ids
