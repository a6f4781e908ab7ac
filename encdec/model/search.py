"""Batched beam search, sampling and scoring, over token ids."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from encdec.config import END
from encdec.model.seam import START, Arrays, Integers, State

ALTERNATIVES = 5


class Path(NamedTuple):
    """One output sequence. It is finished if its last token is END."""

    ids: tuple[int, ...]
    log_probs: tuple[float, ...]

    def score(self, length_penalty: float) -> float:
        return sum(self.log_probs) / len(self.ids) ** length_penalty


EMPTY = Path((), ())


class Extension(NamedTuple):
    """A path that the search weighed, and whether it won a slot."""

    path: Path
    kept: bool


@dataclass(frozen=True)
class Beam:
    paths: list[Path]  # one per slot, best score first
    weighed: list[Extension]  # step by step, most probable first; empty unless recorded


@torch.inference_mode()
def beam_search(
    state: State,
    limits: Sequence[int],
    beam_size: int,
    length_penalty: float = 1.0,
    prefix: Sequence[int] = (),
    record: bool = False,
) -> list[Beam]:
    """Search from each row of `state`, for at most its `limits` tokens.

    Paths compete on log-probability. A finished one keeps its slot, so the beam narrows until none is free;
    the length penalty only orders the results.
    """
    beams = [Beam([], []) for _ in limits]
    limit, free = np.array(limits), np.full(len(limits), beam_size)
    phrase = np.arange(len(limits))
    token, total, paths = np.full(len(limits), START), np.zeros(len(limits)), [EMPTY] * len(limits)
    weighed = max(beam_size + 1, ALTERNATIVES) if record else beam_size  # a record also shows near misses
    for step in range(max(limits)):
        log_probs = state.advance(token)["log_probs"]
        parent, token, log_prob = _best_tokens(log_probs, weighed, prefix[step : step + 1])
        phrase, total = phrase[parent], total[parent] + log_prob

        order = np.lexsort((-total, phrase))
        rank = np.arange(len(order)) - np.searchsorted(phrase[order], phrase[order])
        kept = rank < free[phrase[order]]
        if record:
            for i, won in zip(order, kept, strict=True):
                path = _extend(paths[parent[i]], token[i], log_prob[i])
                beams[phrase[i]].weighed.append(Extension(path, bool(won)))

        live, extended = [], []
        for i in order[kept]:
            path = _extend(paths[parent[i]], token[i], log_prob[i])
            if token[i] == END or step + 1 == limit[phrase[i]]:
                beams[phrase[i]].paths.append(path)
                free[phrase[i]] -= 1
            else:
                live.append(i)
                extended.append(path)
        if not live:
            break
        state.select(parent[live])
        phrase, token, total, paths = phrase[live], token[live], total[live], extended
    for beam in beams:
        beam.paths.sort(key=lambda path: -path.score(length_penalty))
    return beams


@torch.inference_mode()
def sample(state: State, n: int, limit: int, seed: int, prefix: Sequence[int] = ()) -> list[Path]:
    """Draw `n` outputs for a state of one row, from the model's own distribution after `prefix`."""
    random, paths = np.random.default_rng(seed), [EMPTY] * n
    # Samples that agree so far share a row of the decoder.
    live, row_of, previous = np.arange(n), np.zeros(n, dtype=np.int64), np.array([START])
    for step in range(limit):
        log_probs = state.advance(previous)["log_probs"].cpu().numpy()
        cumulative = np.exp(log_probs, dtype=np.float64).cumsum(axis=1)
        points = random.random(len(live)) * cumulative[row_of, -1]
        token = np.array([cumulative[row].searchsorted(x) for row, x in zip(row_of, points, strict=True)])
        if step < len(prefix):
            token[:] = prefix[step]
        for i, row, chosen in zip(live, row_of, token, strict=True):
            paths[i] = _extend(paths[i], chosen, log_probs[row, chosen])
        going = token != END
        if not going.any():
            break
        live = live[going]
        (parent, previous), row_of = np.unique([row_of[going], token[going]], axis=1, return_inverse=True)
        row_of = row_of.ravel()
        state.select(parent)
    return paths


@torch.inference_mode()
def follow(state: State, targets: Sequence[Sequence[int]]) -> Iterator[tuple[Integers, Arrays]]:
    """Make each row write its target. At each step: the targets still being written, and their arrays."""
    lengths, live = np.array([len(target) for target in targets]), np.arange(len(targets))
    for step in range(lengths.max()):
        going = np.flatnonzero(lengths[live] > step)
        state.select(going)
        live = live[going]
        yield live, state.advance(np.array([targets[i][step - 1] if step else START for i in live]))


def score(state: State, targets: Sequence[Sequence[int]]) -> list[Path]:
    """Each row's target, with the log-probability of each of its tokens."""
    paths = [EMPTY] * len(targets)
    for step, (live, arrays) in enumerate(follow(state, targets)):
        tokens = [targets[i][step] for i in live]
        chosen = arrays["log_probs"][range(len(live)), tokens].tolist()
        for i, token, log_prob in zip(live, tokens, chosen, strict=True):
            paths[i] = _extend(paths[i], token, log_prob)
    return paths


def _best_tokens(log_probs: Tensor, k: int, forced: Sequence[int]) -> tuple[Integers, Integers, np.ndarray]:
    """Each row's k most probable tokens, or its forced one, as flat (row, token, log-probability)."""
    if forced:
        tokens = torch.full((len(log_probs), 1), forced[0], device=log_probs.device)
        values = log_probs.gather(1, tokens)
    else:
        values, tokens = log_probs.topk(min(k, log_probs.shape[1]))
    row = np.arange(len(tokens)).repeat(tokens.shape[1])
    return row, tokens.cpu().numpy().ravel(), values.cpu().numpy().ravel()


def _extend(path: Path, token: int, log_prob: float) -> Path:
    return Path((*path.ids, int(token)), (*path.log_probs, float(log_prob)))
