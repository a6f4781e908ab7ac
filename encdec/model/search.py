"""Batched beam search and sampling, over token ids."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from encdec.config import END
from encdec.model.cho import FREE, START, Clamp, Decoder

Integers = NDArray[np.int64]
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


class _Rows:
    """The decoder's state for each live path. C c and O_c c are computed once per phrase, U' h once per parent."""

    def __init__(self, decoder: Decoder, c: Tensor, clamp: Clamp) -> None:
        self.decoder, self.cell = decoder, decoder.cell(clamp)
        self.from_context = decoder.C(c), decoder.O_c(c)
        self.h = decoder.start(c, clamp)

    def advance(self, phrase: Integers, parent: Integers, previous: Integers) -> Tensor:
        """Log-probabilities of the next token for paths that extend row `parent` by token `previous`."""
        indices = (phrase, parent, previous, *np.unique(parent, return_inverse=True))
        phrases, parents, tokens, distinct, where = (torch.from_numpy(x).to(self.h.device) for x in indices)
        decoder = self.decoder
        from_input, from_previous = decoder.project(tokens)
        into_cell, into_output = (x if len(x) == 1 else x.index_select(0, phrases) for x in self.from_context)
        from_state = self.cell.U(self.h.index_select(0, distinct)).index_select(0, where)
        cell = replace(self.cell, U=lambda h: from_state)
        self.h = cell(from_input, into_cell, self.h.index_select(0, parents)).hidden
        logits = decoder.G(decoder.maxout(self.h, from_previous, into_output))
        return torch.log_softmax(logits, -1, out=logits)


@torch.inference_mode()
def beam_search(
    decoder: Decoder,
    c: Tensor,
    limits: Sequence[int],
    beam_size: int,
    length_penalty: float = 1.0,
    prefix: Sequence[int] = (),
    clamp: Clamp = FREE,
    record: bool = False,
) -> list[Beam]:
    """Search from each row of `c`, for at most its `limits` tokens.

    Paths compete on log-probability. A finished one keeps its slot, so the beam narrows until none is free;
    the length penalty only orders the results.
    """
    rows = _Rows(decoder, c, clamp)
    beams = [Beam([], []) for _ in limits]
    limit, free = np.array(limits), np.full(len(limits), beam_size)
    phrase = parent = np.arange(len(limits))
    token, total, paths = np.full(len(limits), START), np.zeros(len(limits)), [EMPTY] * len(limits)
    weighed = max(beam_size + 1, ALTERNATIVES) if record else beam_size  # a record also shows near misses
    for step in range(max(limits)):
        log_probs = rows.advance(phrase, parent, token)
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
        phrase, parent, token, total, paths = phrase[live], parent[live], token[live], total[live], extended
    for beam in beams:
        beam.paths.sort(key=lambda path: -path.score(length_penalty))
    return beams


@torch.inference_mode()
def sample(decoder: Decoder, c: Tensor, n: int, limit: int, seed: int) -> list[Path]:
    """Draw `n` outputs for one context vector, (1, H), from the model's own distribution."""
    random = np.random.default_rng(seed)
    rows, paths = _Rows(decoder, c, FREE), [EMPTY] * n
    # Samples that agree so far share a row of the decoder.
    live, row_of = np.arange(n), np.zeros(n, dtype=np.int64)
    parent, previous = np.array([0]), np.array([START])
    for _ in range(limit):
        log_probs = rows.advance(np.zeros_like(parent), parent, previous).cpu().numpy()
        cumulative = np.exp(log_probs, dtype=np.float64).cumsum(axis=1)
        points = random.random(len(live)) * cumulative[row_of, -1]
        token = np.array([cumulative[row].searchsorted(x) for row, x in zip(row_of, points, strict=True)])
        for i, row, chosen in zip(live, row_of, token, strict=True):
            paths[i] = _extend(paths[i], chosen, log_probs[row, chosen])
        going = token != END
        if not going.any():
            break
        live = live[going]
        (parent, previous), row_of = np.unique([row_of[going], token[going]], axis=1, return_inverse=True)
        row_of = row_of.ravel()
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
