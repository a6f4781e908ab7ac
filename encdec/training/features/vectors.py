"""The c of many phrases, and their features, as fast as a processor gives them."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
import torch
from scipy.sparse import csr_array

from encdec.engines.pytorch.devices import has_bfloat16
from encdec.engines.pytorch.modules import assemble
from encdec.store.feature_file import Dictionary
from encdec.translator import Translator

ROWS = 512
_PADDING = -1


def product_type() -> torch.dtype:
    """Bfloat16 where the processor multiplies it by itself, which is then over twice as fast."""
    return torch.bfloat16 if has_bfloat16("cpu") else torch.float32


@torch.no_grad()
def encode_all(
    translator: Translator, sources: Sequence[list[int]], done: Callable[[float], object]
) -> np.ndarray:
    """As `embed` of these token ids, in float16. `done` hears what share is."""
    config, network, dtype = translator.config, translator.network, product_type()
    arrays = {path: network.stored(path).copy() for path in network.parts.letters.values()}  # type: ignore[attr-defined]
    encoder = assemble(config, arrays).eval().encoder
    from_input = encoder.project(torch.arange(config.source_vocabulary_size))[0].to(dtype)
    cell = encoder.to(dtype).cell()
    order = sorted(range(len(sources)), key=lambda i: len(sources[i]))
    vectors = np.empty((len(sources), config.hidden_size), np.float16)
    # Every batch has as many rows at every step, since each new shape of product is compiled afresh.
    for start in range(0, len(order), ROWS):
        rows = order[start : start + ROWS]
        longest = len(sources[rows[-1]])
        padded = torch.tensor([[_PADDING] * (longest - len(sources[i])) + sources[i] for i in rows])
        h = torch.zeros(len(rows), config.hidden_size, dtype=dtype)
        for tokens in padded.T:
            h = cell(from_input[tokens], h).hidden
            if tokens[0] == _PADDING:
                h[tokens == _PADDING] = 0
        vectors[rows] = encoder.summarise(h).half().numpy()
        done((start + len(rows)) / len(order))
    return vectors


class _QuickDictionary(Dictionary):
    @cached_property
    def _readers(self) -> torch.Tensor:
        return torch.from_numpy(self.readers.rows()).to(product_type())

    def product(self, x: np.ndarray, matrix: str) -> np.ndarray:
        assert matrix == "readers"
        return (torch.from_numpy(x).to(product_type()) @ self._readers.T).float().numpy()


def strengths_in(dictionary: Dictionary, vectors: np.ndarray, done: Callable[[float], object]) -> csr_array:
    """Of every feature in every vector, (N, F). `done` hears what share is."""
    quick, codes = _QuickDictionary(**vars(dictionary)), []
    for start in range(0, len(vectors), 8 * ROWS):
        codes.append(quick.encode(vectors[start : start + 8 * ROWS]))
        done(min(start + 8 * ROWS, len(vectors)) / len(vectors))
    features, strengths = (np.concatenate(side).ravel() for side in zip(*codes, strict=True))
    starts = np.arange(0, len(features) + 1, dictionary.most)
    return csr_array((strengths, features, starts), (len(vectors), len(dictionary.biases)))
