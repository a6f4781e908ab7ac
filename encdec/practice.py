"""Learning, one pair at a time: feed in the right translation, and step down the gradient of its loss."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np

from encdec.base.config import check_integer, check_number
from encdec.base.display import Shown, Summary, clipped
from encdec.base.results import Array, Hypothesis
from encdec.model.seam import Network
from encdec.translator import Translator, intake

RATE = 0.05
MOST_STEPS = 1000


@dataclass(frozen=True, repr=False)
class Bystander(Shown):
    """A phrase that was not practised, before each step and after the last."""

    source: str
    translations: list[str]
    losses: Array  # per token, of its first translation

    def _summary(self) -> Summary:
        return _by_step(self.source, self.losses, self.translations)


@dataclass(frozen=True, repr=False)
class Practice(Shown):
    source: str
    target: str
    tokens: tuple[str, ...]  # the target's, with end-of-sequence
    token_losses: Array  # (steps + 1, T): −log p of each, before each step and after the last
    translations: list[str]  # steps + 1
    moved: dict[str, Array]  # for each of the weights, (steps + 1,): its distance from where it began
    others: list[Bystander]

    @property
    def losses(self) -> Array:
        """The cross-entropy, which is the mean over tokens. Its exponential is the perplexity."""
        return self.token_losses.mean(axis=1)

    def _summary(self) -> Summary:
        return _by_step(self.source, self.losses, self.translations)


def _by_step(source: str, losses: Array, translations: list[str]) -> Summary:
    rows = [(str(step), f"{losses[step]:.2f}", text) for step, text in enumerate(translations)]
    return Summary(repr(clipped(source)), ("Step", "Loss", "Translation"), rows)


def _distances(translator: Translator, copy: Network) -> dict[str, float]:
    """One weight at a time, since a third copy of them all would take memory."""
    began, scale = translator.network.weights(), np.float32(translator.config.embedding_scale)
    return {
        name: float(np.linalg.norm(weight - (began[name] * scale if "embedding" in name else began[name])))
        for name, weight in copy.weights().items()
    }


def practise(
    translator: Translator,
    source: str,
    target: str | Hypothesis,
    steps: int = 5,
    rate: float = RATE,
    others: Iterable[str] = (),
    beam_size: int = 5,
    length_penalty: float | None = None,
) -> Practice:
    """Take gradient steps on one pair, with a copy of the weights. `others` are only watched."""
    steps, rate = check_integer("steps", steps, 0, MOST_STEPS), check_number("The rate", rate, 0, 100)
    read, wanted = translator.read(source), translator.replay(source, target)
    phrases = [source, *intake.check_phrases(others)]
    first = translator.translate_batch(phrases, beam_size, length_penalty, n_best=1)
    targets = [wanted, *(result.hypotheses[0] for result in first[1:])]
    said, replays, moved = [first], [targets], defaultdict[str, list[float]](lambda: [0.0])
    networks = translator.network.descend(read.ids, wanted.token_ids, rate) if steps else ()
    for network in islice(networks, steps):
        pupil = Translator(network, translator.source_tokenizer, translator.target_tokenizer)
        said.append(pupil.translate_batch(phrases, beam_size, length_penalty, n_best=1))
        replays.append(pupil.replay_batch(phrases, targets))
        for name, distance in _distances(translator, network).items():
            moved[name].append(distance)
    texts = [[result.text for result in results] for results in zip(*said, strict=True)]
    losses = [-np.array([h.token_log_probs for h in own], np.float32) for own in zip(*replays, strict=True)]
    return Practice(
        read.text,
        wanted.text,
        wanted.tokens,
        losses[0],
        texts[0],
        {name: np.array(distances, np.float32) for name, distances in moved.items()},
        [Bystander(first[i].source, texts[i], losses[i].mean(axis=1)) for i in range(1, len(phrases))],
    )
