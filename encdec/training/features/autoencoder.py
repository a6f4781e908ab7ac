"""A top-k sparse autoencoder of c (Makhzani and Frey 2013; Gao et al. 2024).

Only the choice of features takes a dense product. Decoding and the gradients touch the k chosen rows alone.
Axes: B batch, F features, K features of one vector, H hidden.
"""

from collections.abc import Callable

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor
from torch.nn import functional

from encdec.engines.pytorch.operations import TorchOperations
from encdec.training.features.vectors import product_type

BATCH = 1024
RATE, BIAS_RATE = 1.5e-3, 1.5e-2
WARM_UP, DECAY = 20, 0.6  # steps, and the share of all steps
SAMPLE = 40_000  # vectors that the mean and the covariance are taken from
WHITENING_FLOOR = 0.02  # of the mean variance
WORD_RIDGE = 3.0
FIRST_GAIN, FIRST_BIAS = 0.6, -1.0


class Autoencoder:
    """It works on x = (c − mean) / scale, and its readers on x whitened, which they learn from sooner."""

    def __init__(self, vectors: np.ndarray, words: csr_array, size: int, most: int, seed: int) -> None:
        """`words` (N, fewer than `size`) says which words each phrase has. Some features start as their directions."""
        self._vectors, self._most, self._dtype = torch.from_numpy(vectors), most, product_type()
        self._random = torch.Generator().manual_seed(seed)
        sample = self._vectors[:SAMPLE].float()
        self._mean = sample.mean(dim=0)
        self._scale = (sample - self._mean).square().mean().sqrt().clamp(min=1e-12)
        x = self._standard(sample)
        variances, axes = torch.linalg.eigh(x.T @ x / len(x))
        self._whitening = axes * (variances.clamp(min=0) + WHITENING_FLOOR).rsqrt() @ axes.T
        self._directions = functional.normalize(self._first_directions(words, size), dim=1)
        self._readers = FIRST_GAIN * functional.normalize(self._directions @ self._whitening, dim=1)
        self._biases, self._offset = torch.full((size,), FIRST_BIAS), torch.zeros(vectors.shape[1])

    def _standard(self, c: Tensor) -> Tensor:
        return (c.float() - self._mean) / self._scale

    def _first_directions(self, words: csr_array, size: int) -> Tensor:
        """What each word adds to c, by least squares; and then what the words leave of some phrases."""
        together = torch.from_numpy((words.T @ words).toarray()) + WORD_RIDGE * torch.eye(words.shape[1])
        blocks = (slice(start, start + SAMPLE) for start in range(0, len(self._vectors), SAMPLE))
        sums = sum(words[rows].T @ self._standard(self._vectors[rows]).numpy() for rows in blocks)
        of_words = torch.cholesky_solve(torch.as_tensor(sums), torch.linalg.cholesky(together))
        rows = slice(size - len(of_words))
        left = self._standard(self._vectors[rows]) - torch.from_numpy(words[rows] @ of_words.numpy())
        return torch.cat([of_words, left])

    def train(self, steps: int, done: Callable[[float], object]) -> None:
        """Take so many steps of Adam. `done` hears what share is."""
        groups = [{"params": [self._directions, self._readers, self._offset]}, {"params": [self._biases]}]
        optimiser = torch.optim.Adam(groups, betas=(0.9, 0.995), fused=True)
        order = torch.empty(0, dtype=torch.int64)
        for step in range(steps):
            share = min((step + 1) / WARM_UP, 1, (steps - step) / (DECAY * steps))
            for group, rate in zip(optimiser.param_groups, (RATE, BIAS_RATE), strict=True):
                group["lr"] = share * rate
            if len(order) < BATCH:
                order = torch.randperm(len(self._vectors), generator=self._random)
            rows, order = order[:BATCH], order[BATCH:]
            self._find_gradients(self._standard(self._vectors[rows]))
            optimiser.step()
            self._directions /= self._directions.norm(dim=1, keepdim=True).clamp(min=1e-12)
            done((step + 1) / steps)

    def _find_gradients(self, x: Tensor) -> None:
        """Of half the summed squared error."""
        whitened = x.to(self._dtype) @ self._whitening.to(self._dtype)
        responses = functional.linear(whitened, self._readers.to(self._dtype), self._biases.to(self._dtype))
        values, chosen = TorchOperations().best(responses, self._most)
        a = values.float().relu()
        with torch.enable_grad():
            y = functional.embedding_bag(
                chosen, self._directions, per_sample_weights=a.requires_grad_(), mode="sum"
            )
        error = y.detach() + self._offset - x
        to_a = torch.autograd.grad(y, a, error)[0] * (a > 0)
        # Each feature's gradient is a weighted sum over the rows that chose it, which is another bag of rows.
        features, order = chosen.flatten().sort()
        starts = torch.searchsorted(features, torch.arange(len(self._biases)))

        def by_feature(rows: Tensor, weights: Tensor) -> Tensor:
            weights = weights.detach().flatten()[order]
            return functional.embedding_bag(
                order // self._most, rows, starts, per_sample_weights=weights, mode="sum"
            )

        self._directions.grad = by_feature(error, a)
        self._readers.grad = by_feature(whitened.float(), to_a)
        self._biases.grad = torch.zeros_like(self._biases).index_add_(0, chosen.flatten(), to_a.flatten())
        self._offset.grad = error.sum(dim=0)

    def in_units_of_c(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """The centre, readers, biases and directions, as `FeatureSet` defines them."""
        readers = self._readers @ self._whitening
        centre, biases = (
            self._mean + self._scale * self._offset,
            self._scale * (self._biases + readers @ self._offset),
        )
        return centre.numpy(), readers.numpy(), biases.numpy(), self._directions.numpy()
