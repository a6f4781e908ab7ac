"""The best path of a beam search, found without following the paths that cannot win.

A path only loses probability as it grows, so one that has fallen below the greedy translation can never pass it
(Meister, Vieira and Cotterell 2020). Leaving it out could still change the result, since it might have finished
and taken a slot from the winner. So the whole beam is followed for as long as the winner needs a second slot.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from encdec.base.config import END
from encdec.model.seam import START, State
from encdec.model.search import EMPTY, Path

ROUNDING = 1e-6


@dataclass(eq=False)
class _Node:
    """A path. Once the decoder has run on it, it has a row in that step's state, and its likeliest continuations."""

    path: Path
    total: float  # its log-probability
    parent_row: int
    row: int = -1
    options: list[tuple[float, int]] = field(default_factory=list)
    children: dict[int, "_Node"] = field(default_factory=dict)

    def child(self, log_prob: float, token: int) -> "_Node":
        if token not in self.children:
            path = Path((*self.path.ids, token), (*self.path.log_probs, log_prob))
            self.children[token] = _Node(path, self.total + log_prob, self.row)
        return self.children[token]


class _Decoder:
    """Runs each path through the network once, however many searches meet it."""

    def __init__(self, state: State, beam_size: int) -> None:
        self.beam_size = beam_size
        self.states = [state]  # by the number of steps that their rows have taken
        self.counts = [0]

    def expand(self, nodes: Sequence[_Node], step: int) -> None:
        new = [node for node in nodes if node.row < 0]
        if not new:
            return
        state = self.states[step].branch(np.array([node.parent_row for node in new]))
        previous = [node.path.ids[-1] if step else START for node in new]
        best = state.advance(np.array([previous]), self.beam_size)
        if step + 1 == len(self.states):
            self.states.append(state)
            self.counts.append(0)
        else:
            self.states[step + 1].extend(state)
        for node, log_probs, tokens in zip(new, best["best_log_probs"], best["best_tokens"], strict=True):
            node.row = self.counts[step + 1]
            node.options = list(zip(log_probs.tolist(), tokens.tolist(), strict=True))
            self.counts[step + 1] += 1


class _Slot(NamedTuple):
    node: _Node
    contested: int  # the last step at which the path was not the most probable one


class _Search:
    """One phrase's beam. After `whole_until` steps it keeps only the paths whose log-probability reaches `floor`."""

    def __init__(
        self, root: _Node, limit: int, width: int, floor: float = -math.inf, whole_until: int = 0
    ) -> None:
        self.limit, self.width, self.floor, self.whole_until = limit, width, floor, whole_until
        self.live, self.finished = [_Slot(root, 0)], list[_Slot]()
        self.crowded = 0  # the last step at which a path above the floor found no slot

    def advance(self, step: int) -> None:
        free = self.width - len(self.finished)
        floor = self.floor if step > self.whole_until else -math.inf
        options = [
            _Option(slot.node.total + log_prob, log_prob, token, slot)
            for slot in self.live
            for log_prob, token in slot.node.options[: free + 1]
            if slot.node.total + log_prob >= floor
        ]
        options.sort(key=attrgetter("total"), reverse=True)
        if len(options) > free:
            self.crowded = step
        self.live = []
        for rank, (total, log_prob, token, parent) in enumerate(options[:free]):
            slot = _Slot(parent.node.child(log_prob, token), step if rank else parent.contested)
            if token == END or step + 1 == self.limit:
                self.finished.append(slot)
            elif step < self.whole_until or total >= self.floor:
                self.live.append(slot)

    def winner(self, length_penalty: float) -> _Slot | None:
        return max(self.finished, key=lambda slot: slot.node.path.score(length_penalty), default=None)


class _Option(NamedTuple):
    total: float
    log_prob: float
    token: int
    parent: _Slot


def _run(decoder: _Decoder, searches: Sequence[_Search]) -> None:
    step = 0
    while searches:
        decoder.expand([slot.node for search in searches for slot in search.live], step)
        for search in searches:
            search.advance(step)
        searches = [search for search in searches if search.live]
        step += 1


def best_paths(state: State, limits: Sequence[int], beam_size: int, length_penalty: float) -> list[Path]:
    """For each row of `state`, the path that `beam_search` would rank first."""
    decoder = _Decoder(state, beam_size)
    roots = [_Node(EMPTY, 0.0, row) for row in range(len(limits))]
    greedy = [_Search(root, limit, 1) for root, limit in zip(roots, limits, strict=True)]
    _run(decoder, greedy)
    to_beat = [search.finished[0].node.path.score(length_penalty) - ROUNDING for search in greedy]
    # No path can be divided by more than the longest length allowed.
    floors = [score * limit**length_penalty for score, limit in zip(to_beat, limits, strict=True)]

    best, undecided = dict[int, Path](), dict.fromkeys(range(len(limits)), 0)
    while undecided:
        searches = {
            i: _Search(roots[i], limits[i], beam_size, floors[i], until) for i, until in undecided.items()
        }
        _run(decoder, list(searches.values()))
        undecided = {}
        for i, search in searches.items():
            winner = search.winner(length_penalty)
            whole = search.whole_until == limits[i]
            if winner is None or (winner.node.path.score(length_penalty) < to_beat[i] and not whole):
                # The greedy path fell out of the beam, so the floor was too high.
                floors[i], undecided[i] = -math.inf, limits[i]
            elif max(winner.contested, search.crowded) > search.whole_until:
                undecided[i] = max(winner.contested, search.crowded)
            else:
                best[i] = winner.node.path
    return [best[i] for i in range(len(limits))]
