"""Batched beam search, sampling and scoring, over token ids."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from encdec.base.config import END
from encdec.model.seam import START, Arrays, Integers, State

ALTERNATIVES = 5
_FOLLOWED = 400  # tokens scored at once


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


class _Live(NamedTuple):
    phrase: int
    total: float  # the path's log-probability
    path: Path


@dataclass(frozen=True)
class Beam:
    paths: list[Path]  # one per slot, best score first
    weighed: list[Extension]  # step by step, most probable first; empty unless recorded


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
    live = [_Live(phrase, 0.0, EMPTY) for phrase in range(len(limits))]
    previous = [START] * len(limits)
    weighed = max(beam_size + 1, ALTERNATIVES) if record else beam_size  # a record also shows near misses
    for step in range(max(limits)):
        values, tokens = _options(state, np.array([previous]), weighed, prefix[step : step + 1])
        parents, going = [], []
        for phrase, rows in groupby(range(len(live)), lambda row: live[row].phrase):
            beam, free = beams[phrase], beam_size - len(beams[phrase].paths)
            options = [(live[row].total + x, row, i) for row in rows for i, x in enumerate(values[row])]
            options.sort(key=itemgetter(0), reverse=True)
            for rank, (total, row, i) in enumerate(options if record else options[:free]):
                path = _extend(live[row].path, tokens[row][i], values[row][i])
                if record:
                    beam.weighed.append(Extension(path, rank < free))
                if rank < free and (path.ids[-1] == END or step + 1 == limits[phrase]):
                    beam.paths.append(path)
                elif rank < free:
                    parents.append(row)
                    going.append(_Live(phrase, total, path))
        if not going:
            break
        state.select(np.array(parents))
        live[:], previous = going, [path.ids[-1] for _, _, path in going]
    for beam in beams:
        beam.paths.sort(key=lambda path: -path.score(length_penalty))
    return beams


def sample(
    state: State,
    n: int,
    limit: int,
    seed: int,
    prefix: Sequence[int] = (),
    temperature: float = 1.0,
    top_k: int | None = None,
) -> list[Path]:
    """Draw `n` outputs for a state of one row, after `prefix`. Their log-probabilities are the model's own."""
    random, paths = np.random.default_rng(seed), [EMPTY] * n
    # Samples that agree so far share a row of the decoder.
    live, row_of, previous = np.arange(n), np.zeros(n, dtype=np.int64), np.array([START])
    for step in range(limit):
        log_probs = state.advance(previous[None])["log_probs"]
        cumulative = _odds(log_probs, temperature, top_k).cumsum(axis=1)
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


def _odds(log_probs: np.ndarray, temperature: float, top_k: int | None) -> np.ndarray:
    odds = np.exp((log_probs - log_probs.max(axis=1, keepdims=True)).astype(np.float64) / temperature)
    if top_k and top_k < odds.shape[1]:
        np.put_along_axis(odds, np.argpartition(-log_probs, top_k, axis=1)[:, top_k:], 0, axis=1)
    return odds


def follow(
    state: State, targets: Sequence[Sequence[int]], best: int = 0
) -> Iterator[tuple[Integers, Integers, Arrays]]:
    """Make each row write its target, some steps at a time. Gives the target and token of each row of the arrays."""
    lengths, live, step = np.array([len(target) for target in targets]), np.arange(len(targets)), 0
    while len(going := np.flatnonzero(lengths[live] > step)):
        state.select(going)
        live = live[going]
        stop = min(lengths[live].min(), step + max(1, _FOLLOWED // len(live)))
        tokens = np.array([[START, *targets[i]][step : stop + 1] for i in live.tolist()]).T
        yield np.tile(live, stop - step), tokens[1:].ravel(), state.advance(tokens[:-1], best)
        step = stop


def score(state: State, targets: Sequence[Sequence[int]]) -> list[Path]:
    """Each row's target, with the log-probability of each of its tokens."""
    log_probs: list[list[float]] = [[] for _ in targets]
    for owners, tokens, arrays in follow(state, targets):
        for i, log_prob in zip(
            owners, arrays["log_probs"][np.arange(len(tokens)), tokens].tolist(), strict=True
        ):
            log_probs[i].append(log_prob)
    return [Path(tuple(ids), tuple(values)) for ids, values in zip(targets, log_probs, strict=True)]


def _options(
    state: State, previous: Integers, k: int, forced: Sequence[int]
) -> tuple[list[list[float]], list[list[int]]]:
    """The log-probabilities and ids of each row's k most probable next tokens, or of its forced one."""
    if forced:
        return state.advance(previous)["log_probs"][:, list(forced)].tolist(), [list(forced)] * previous.size
    best = state.advance(previous, k)
    return best["best_log_probs"].tolist(), best["best_tokens"].tolist()


def _extend(path: Path, token: int, log_prob: float) -> Path:
    return Path((*path.ids, int(token)), (*path.log_probs, float(log_prob)))
