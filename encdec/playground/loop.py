"""One run of training: a network, its pairs, and Adam."""

import math
from array import array
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from encdec.base.config import ModelConfig, check_integer, check_number
from encdec.base.errors import InputError
from encdec.base.results import Array
from encdec.engines.browser.network import NumpyNetwork
from encdec.engines.browser.operations import NumpyOperations
from encdec.engines.browser.pieces import BytePairs
from encdec.engines.browser.unrolling import Padded, Unrolling
from encdec.model.architectures import PARTS
from encdec.model.tokenizer import tokenizers
from encdec.playground.data import Drawn, Listed, Pair
from encdec.playground.limits import HIGHEST_RATE, LOWEST_RATE, MOST_SEED, MOST_STEPS, MOST_UNITS
from encdec.playground.tasks import find_task
from encdec.store.disk import write_files
from encdec.store.model_files import CONFIG, fingerprint, model_contents
from encdec.translator import Translator

MAXOUT_SIZE = 32
STEADY_STEPS = 60  # after these, the rate falls as 1 / √step
MEAN_DECAY, SQUARE_DECAY = 0.9, 0.99  # Adam's β₁ and β₂


class Scores(NamedTuple):
    """How the network does on some pairs."""

    loss: float  # the mean −log p of their targets' tokens
    right: np.ndarray  # for each, whether the most probable token is the right one at every step
    c: Array  # (pairs, H)


class Playground:
    """A network that starts from random weights. What is left as None is the task's own setting.

    `task` is "sort", "copy", "reverse", "add" or "dates", or a list of pairs of texts. The same settings and seed
    give the same run, however its steps are divided between calls.
    """

    def __init__(
        self,
        task: str | Iterable[tuple[str, str]] = "sort",
        hidden_size: int | None = None,
        architecture: str = "cho",
        longest: int | None = None,
        seed: int = 0,
        rate: float | None = None,
    ) -> None:
        if longest is not None and not isinstance(task, str):
            raise InputError("Your own pairs have their own lengths. Leave out the length.")
        self.data = Drawn(find_task(task), longest) if isinstance(task, str) else Listed(task)
        units = self.data.usual.hidden_size if hidden_size is None else hidden_size
        rate = self.data.usual.rate if rate is None else rate
        self.rate = check_number("The learning rate", rate, LOWEST_RATE, HIGHEST_RATE)
        self.seed = check_integer("The seed", seed, 0, MOST_SEED)
        self.config = self._configure(
            check_integer("The number of units", units, 1, MOST_UNITS), architecture
        )
        self._unrolling = Unrolling(self.config)
        self._tokenizers = tokenizers(self.config, *self._vocabulary_files(), BytePairs)
        self._weights = self._first_weights()
        self._mean, self._square = np.zeros_like(self._weights), np.zeros_like(self._weights)
        self._losses = array("f")

    def __repr__(self) -> str:
        config = self.config
        task = " to ".join(config.languages)
        return (
            f"<Playground: {task}, {config.architecture}, {config.hidden_size} units, {self.steps:,} steps>"
        )

    @property
    def steps(self) -> int:
        """How many have been taken."""
        return len(self._losses)

    @property
    def losses(self) -> Array:
        """One for each step: the mean −log p of its batch's tokens, before the weights moved."""
        return np.array(self._losses, np.float32)

    @property
    def exact(self) -> float:
        """The share of unseen inputs whose answer is wholly right. NaN if too few pairs were given to keep any."""
        return float(self.score(self.data.unseen).right.mean()) if self.data.unseen else math.nan

    def train(self, steps: int = 100) -> "Playground":
        """Go on from where it stands. A step that is interrupted leaves no trace."""
        for _ in range(check_integer("steps", steps, 0, MOST_STEPS - self.steps)):
            batch = self.data.batch(Random(self.seed * MOST_STEPS + self.steps), self.data.usual.batch)
            loss, gradient = self._unrolling.gradient(self._weights, *self._padded(batch))
            self._move(gradient, self.steps + 1)
            self._losses.append(loss)
        return self

    def score(self, pairs: Sequence[Pair]) -> Scores:
        """On `data.unseen`, or other pairs of its task. A greedy search gets just the same ones right."""
        sources, targets = self._padded(pairs)
        loss, logits, c = self._unrolling.run(self._weights, sources, targets)
        agrees = logits.argmax(axis=1).reshape(targets.tokens.shape) == targets.tokens
        return Scores(float(loss), (agrees | targets.padding).all(axis=0), c)

    def translator(self) -> Translator:
        """The network as it stands. Further training leaves it as it is."""
        arrays = self._unrolling.arrays(self._weights)
        network = NumpyNetwork(self.config, arrays, NumpyOperations(), self._untrained)
        return Translator(network, *self._tokenizers, fingerprint(arrays))

    def files(self) -> dict[str, bytes]:
        """What `save` writes, by name."""
        return model_contents(self.config, self._unrolling.arrays(self._weights), *self._vocabulary_files())

    def save(self, folder: Path | str, overwrite: bool = False) -> None:
        """As a model's folder, which `encdec.load` opens."""
        folder = Path(folder).expanduser()
        if (folder / CONFIG).exists() and not overwrite:
            raise InputError(
                f"{folder} already holds a model. Choose another folder, or pass overwrite=True."
            )
        write_files(folder, self.files())

    def _configure(self, units: int, architecture: str) -> ModelConfig:
        sources, targets = self._padded([*self.data.seen, *self.data.unseen])
        return ModelConfig(
            embedding_size=self.data.usual.embedding_size,
            hidden_size=units,
            maxout_size=MAXOUT_SIZE,
            source_vocabulary_size=len(self.data.vocabularies[0]),
            target_vocabulary_size=len(self.data.vocabularies[1]),
            languages=self.data.languages,
            trained_length=len(sources.tokens),
            architecture=architecture,
            output_ratio=max(float(np.ceil(targets.lengths / sources.lengths).max()), 1.0),
            length_penalty=0.0,
        )

    def _vocabulary_files(self) -> tuple[bytes, bytes]:
        source, target = self.data.vocabularies
        return source.to_file(), target.to_file()

    def _padded(self, pairs: Sequence[Pair]) -> tuple[Padded, Padded]:
        source, target = self.data.vocabularies
        return (
            Padded.of([source.encode(pair.source) for pair in pairs]),
            Padded.of([target.encode(pair.target) for pair in pairs]),
        )

    def _first_weights(self) -> Array:
        """As `encdec train` draws them: orthogonal recurrent blocks, and an encoder that keeps most of its state."""
        random, weights = np.random.default_rng(self.seed), np.zeros(self._unrolling.size, np.float32)
        for name, block in (
            PARTS[self.config.architecture].blocks(self._unrolling.arrays(weights).__getitem__).items()
        ):
            if block.ndim == 1:
                block[:] = 1.0 if name == "b_z" else 0.0
            elif name.startswith("U"):
                block[:] = np.linalg.qr(random.standard_normal(block.shape))[0]
            else:
                block[:] = random.standard_normal(block.shape) / math.sqrt(block.shape[1])
        return weights

    def _untrained(self) -> NumpyNetwork:
        return NumpyNetwork(self.config, self._unrolling.arrays(self._first_weights()), NumpyOperations())

    def _move(self, gradient: Array, step: int) -> None:
        """Adam: each weight goes against its gradient's running mean, divided by that gradient's usual size."""
        self._mean += (1 - MEAN_DECAY) * (gradient - self._mean)
        self._square += (1 - SQUARE_DECAY) * (gradient * gradient - self._square)
        mean, square = self._mean / (1 - MEAN_DECAY**step), self._square / (1 - SQUARE_DECAY**step)
        rate = self.rate * min(1.0, math.sqrt(STEADY_STEPS / step))
        self._weights = self._weights - rate * mean / (np.sqrt(square) + 1e-8)
