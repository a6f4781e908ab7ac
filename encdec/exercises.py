"""Checks of a student's own network, written from the equations in docs/model.md.

Each check makes small networks with random sizes and weights, and compares the student's function with the library
on random inputs. The function gets the weights as `w`, in the form that `Translator.weights` gives.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from encdec.base.config import ModelConfig
from encdec.base.results import Trace
from encdec.engines.pytorch.modules import build
from encdec.engines.pytorch.network import TorchNetwork
from encdec.model import search
from encdec.model.fixed_vocabulary import character_vocabulary
from encdec.model.tokenizer import tokenizers
from encdec.translator import Translator

NETWORKS = 20
TOLERANCE = 1e-3
_SOURCE_LETTERS, _TARGET_LETTERS = "abcdefgh", "wxyz"


@dataclass(frozen=True)
class Verdict:
    """True if the function is right. It prints as what to look at next."""

    fault: str = ""

    def __bool__(self) -> bool:
        return not self.fault

    def __repr__(self) -> str:
        return f"Not yet: {self.fault}." if self.fault else f"Right, on {NETWORKS} random networks."


def check_encoder_step(encoder_step: Callable[..., Any], seed: int | None = None) -> Verdict:
    """`encoder_step(w, x, h)` takes a token's id and the state before it, and returns the next state."""
    for translator, trace in _examples(seed):
        states = pairwise([trace.encoder.initial, *trace.encoder.hidden])
        for x, (h, wanted) in zip(trace.encoder.token_ids, states, strict=True):
            found = encoder_step(translator.weights(), x, h.copy())
            hint = "z is the share that is kept, and each sum has a bias"
            if h.any():  # the first step was right, and U does nothing there
                hint = "z is the share that is kept, and r multiplies h before U does, unlike in nn.GRU"
            if fault := _difference("the new state", found, wanted, hint):
                return Verdict(fault)
    return Verdict()


def check_decoder_step(decoder_step: Callable[..., Any], seed: int | None = None) -> Verdict:
    """`decoder_step(w, y, h, c)` returns the next state, and the log-probability of each token.

    `y` is the id of the token before, or None at the first step.
    """
    for translator, trace in _examples(seed):
        previous = [None, *trace.decoder.token_ids[:-1]]
        states = pairwise([trace.decoder.initial, *trace.decoder.hidden])
        for y, (h, wanted), log_probs in zip(previous, states, trace.log_probs, strict=True):
            found = decoder_step(translator.weights(), y, h.copy(), trace.context.copy())
            if not isinstance(found, tuple | list) or len(found) != 2:
                return Verdict("return two arrays: the new state and the log-probabilities")
            hint = "r multiplies both U' h and C c, and e(y) is zero at the first step"
            if fault := _difference("the new state", found[0], wanted, hint):
                return Verdict(fault)
            hint = "the state is right, and maxout takes the larger of each adjacent pair"
            if fault := _difference("the log-softmax", found[1], log_probs, hint):
                return Verdict(fault)
    return Verdict()


def check_loss(loss: Callable[..., Any], seed: int | None = None) -> Verdict:
    """`loss(w, source, target)` returns −log p(target | source). Both are lists of ids, ending in end-of-sequence."""
    for translator, trace in _examples(seed):
        found = loss(translator.weights(), list(trace.encoder.token_ids), list(trace.decoder.token_ids))
        hint = (
            "add up −log p over every target token, and feed the decoder the right token, not its own guess"
        )
        if fault := _difference("the loss", found, -trace.token_log_probs.sum(), hint):
            return Verdict(fault)
    return Verdict()


def check_beam_search(beam_search: Callable[..., Any], seed: int | None = None) -> Verdict:
    """`beam_search(w, source, beam_size, max_length)` returns `beam_size` lists of ids, the most probable first.

    A path that has ended keeps its place in the beam, so that each later step keeps one path fewer.
    """
    for number, (translator, trace) in enumerate(_examples(seed)):
        source, beam_size, max_length = list(trace.encoder.token_ids), 1 + number % 5, 3 + number % 4
        state, _ = translator.network.begin([source])
        (beam,) = search.beam_search(state, [max_length], beam_size, length_penalty=0)
        wanted = [list(path.ids) for path in beam.paths]
        found = beam_search(translator.weights(), source, beam_size, max_length)
        try:
            paths = [[int(token) for token in path] for path in found]
        except (TypeError, ValueError):
            return Verdict("return a list of paths, each a list of token ids")
        if paths != wanted:
            return Verdict(
                f"with beam_size={beam_size} and max_length={max_length}, the library finds {wanted}, "
                f"and yours {paths!r:.200}"
            )
    return Verdict()


def _examples(seed: int | None) -> Iterator[tuple[Translator, Trace]]:
    """Random networks, each with its run over one random pair."""
    random = np.random.default_rng(seed)
    for _ in range(NETWORKS):
        translator = _random_translator(random)
        source, target = (
            "".join(random.choice(list(letters), random.integers(2, 7)))
            for letters in (_SOURCE_LETTERS, _TARGET_LETTERS)
        )
        yield translator, translator.trace(source, target)


def _random_translator(random: np.random.Generator) -> Translator:
    """Its three sizes differ and no bias is zero, so that a transposed matrix or a missing term shows."""
    E, H, M = random.choice(range(3, 10), 3, replace=False).tolist()
    vocabularies = character_vocabulary([_SOURCE_LETTERS]), character_vocabulary([_TARGET_LETTERS])
    source, target = tokenizers(ModelConfig(E, H, M), *vocabularies)
    blank = Translator(TorchNetwork(build(ModelConfig(E, H, M, len(source), len(target)))), source, target)
    return blank.with_weights({name: random.normal(0, 0.6, x.shape) for name, x in blank.weights().items()})


def _difference(name: str, found: Any, wanted: np.ndarray, hint: str) -> str:
    """What is wrong with the numbers that were found, or "" if nothing is."""
    if hasattr(found, "detach"):  # a tensor
        found = found.detach().cpu().numpy()
    values = np.asarray(found)
    if values.dtype.kind not in "fiu":
        return f"{name} must be made of numbers, and is {found!r:.40}"
    if values.shape != wanted.shape:
        return f"{name} must have the shape {wanted.shape}, and has {values.shape}"
    error = np.abs(values - wanted).max()
    return "" if error < TOLERANCE else f"{name} is off by {error:.2g}: {hint}"
