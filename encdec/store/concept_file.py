"""Concepts found in c, and the file that keeps them beside the weights they were found with."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from encdec.base.display import Shown, Summary
from encdec.base.errors import InputError
from encdec.base.results import Array
from encdec.store import arrayfile

FILE = "concepts.safetensors"
AS_GOOD = 0.02  # of AUC: a control within this of the trained network does as well
_ARRAYS = ("direction", "probe")


class Trial(NamedTuple):
    """One sentence that a dial was rated on."""

    source: str
    plain: str  # its translation
    steered: str  # its translation with the dial at 1
    worked: bool


@dataclass(frozen=True, eq=False, repr=False)
class Concept(Shown):
    """What tells two lists of phrases apart. Every AUC is on phrases held out of the fit; 0.5 is chance."""

    name: str
    with_phrases: tuple[str, ...]
    without_phrases: tuple[str, ...]
    direction: Array  # (H,) mean c with the concept, minus mean c without
    strength: float  # a dial at 1 adds this many times the direction
    probe: Array  # (H,) weights of a logistic regression on c
    probe_bias: float
    units: tuple[int, ...]  # encoder units whose last state tells it best, best first
    unit_signs: tuple[int, ...]  # 1 where the unit is higher with the concept, else −1
    auc: float  # the probe's
    untrained_auc: float  # the same probe's on an untrained network
    shuffled_auc: float  # the same probe's on shuffled labels
    unit_auc: float  # the best single unit's
    untrained_unit_auc: float
    fingerprint: str  # of the weights
    trials: tuple[Trial, ...] = ()

    @property
    def rate(self) -> float | None:
        """The share of its trials in which the dial worked. None if it has not been rated."""
        return sum(trial.worked for trial in self.trials) / len(self.trials) if self.trials else None

    @property
    def found(self) -> bool:
        """Whether the probe is useful, and two standard errors above chance for lists of this size."""
        m, n = len(self.with_phrases), len(self.without_phrases)
        return self.auc >= max(0.7, 0.5 + 2 * math.sqrt((m + n + 1) / (12 * m * n)))

    @property
    def verdict(self) -> str:
        """What the scores allow one to say."""
        if not self.found:
            return "The probe does not tell the lists apart reliably. Longer or more alike lists may help."
        if self.untrained_auc >= self.auc - AS_GOOD:
            return "An untrained network does as well: the surface of the words is enough."
        return "Training made this easier to read than it is in an untrained network."

    def read(self, c: ArrayLike) -> Any:
        """The probe's probability that a vector (H,), or each row of (N, H), has the concept."""
        vectors = np.asarray(c)
        if vectors.dtype.kind not in "fiu" or vectors.shape[-1:] != self.probe.shape:
            raise InputError(f"Expected {len(self.probe)} numbers for each vector, as `embed` gives.")
        return 0.5 + 0.5 * np.tanh((vectors.astype(np.float32) @ self.probe + self.probe_bias) / 2)

    def _summary(self) -> Summary:
        rows = [
            ["Probe on c", f"{self.auc:.2f}", f"{self.untrained_auc:.2f}", f"{self.shuffled_auc:.2f}"],
            [f"Best unit ({self.units[0]})", f"{self.unit_auc:.2f}", f"{self.untrained_unit_auc:.2f}", ""],
        ]
        rated = (
            [f"Its dial worked on {self.rate:.0%} of {len(self.trials)} new sentences."]
            if self.trials
            else []
        )
        return Summary(
            self.name, ["Held-out AUC", "Trained", "Untrained", "Shuffled"], rows, [self.verdict, *rated]
        )


def save_concepts(folder: Path | str, concepts: Iterable[Concept]) -> None:
    """Make these the concepts of the model in `folder`, in place of any it has."""
    concepts = list(concepts)
    if len({k.name for k in concepts}) < len(concepts) or len({k.fingerprint for k in concepts}) != 1:
        raise InputError("Give one or more concepts of one model, each with a name of its own.")
    arrays = {name: np.array([getattr(k, name) for k in concepts]) for name in _ARRAYS}
    rest = [{name: x for name, x in vars(k).items() if name not in _ARRAYS} for k in concepts]
    arrayfile.save(Path(folder) / FILE, arrays | {"concepts": rest})


def load_concepts(folder: Path | None, fingerprint: str) -> dict[str, Concept]:
    """By name. Empty if the model has none; those of other weights are never returned."""

    def build(direction: Array, probe: Array, concepts: list[dict[str, Any]]) -> list[Concept]:
        for fields in concepts:
            fields["trials"] = [Trial(*trial) for trial in fields["trials"]]
            fields |= {name: tuple(x) for name, x in fields.items() if isinstance(x, list)}
        return [
            Concept(direction=d, probe=p, **k) for d, p, k in zip(direction, probe, concepts, strict=True)
        ]

    if folder is None or not (folder / FILE).exists():
        return {}
    return {k.name: k for k in arrayfile.read(build, folder / FILE) if k.fingerprint == fingerprint}
