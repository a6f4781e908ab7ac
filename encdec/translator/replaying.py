"""Running the network over text that is given, a batch at a time: to encode it, score it or trace it."""

from collections.abc import Sequence

import numpy as np

from encdec.base.errors import InputError
from encdec.base.results import Array, Trace
from encdec.model import search
from encdec.model.seam import Network
from encdec.model.tokenizer import Tokenizer
from encdec.translator import tracing
from encdec.translator.intake import ROWS, TOKENS, Source, by_length
from encdec.translator.interventions import Patcher


def encode(network: Network, sources: Sequence[Source], patcher: Patcher, *names: str) -> Array:
    """The encoder's results of these names, "last" or "context", as (names, N, H)."""
    if any(one.side == "decoder" for one in patcher.interventions):
        raise InputError("The decoder does not run here, so an intervention on it changes nothing.")
    arrays = np.empty((len(names), len(sources), network.config.hidden_size), dtype=np.float32)
    for places in by_length(sources, ROWS):
        chosen = [sources[i] for i in places]
        read = network.read([source.ids for source in chosen], patcher(chosen))
        arrays[:, places] = [read[name] for name in names]
    return arrays


def score(
    network: Network, sources: Sequence[Source], targets: Sequence[list[int]], patcher: Patcher
) -> list[search.Path]:
    """Each source's target, with the log-probability of each of its tokens."""
    paths = dict[int, search.Path]()
    for places in by_length(sources, ROWS, TOKENS if network.config.looks_back else None):
        chosen, wanted = [sources[i] for i in places], [targets[i] for i in places]
        state, _ = network.begin([source.ids for source in chosen], patcher(chosen, wanted))
        paths.update(zip(places, search.score(state, wanted), strict=True))
    return [paths[i] for i in range(len(sources))]


def trace(
    network: Network,
    tokenizers: tuple[Tokenizer, Tokenizer],
    sources: Sequence[Source],
    targets: Sequence[list[int]],
    patcher: Patcher,
) -> list[Trace]:
    """All that the network computes for each source and its target."""
    traces = dict[int, Trace]()
    for places in by_length(sources, ROWS, TOKENS):
        chosen, wanted = [sources[i] for i in places], [targets[i] for i in places]
        found = tracing.traces(network, tokenizers, chosen, wanted, patcher(chosen, wanted))
        traces.update(zip(places, found, strict=True))
    return [traces[i] for i in range(len(sources))]
