"""Every unit measured over a collection of phrases: its time scale, and the phrases that move it most."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from encdec.base.config import NO_GATES, SIDES, Side, check_integer
from encdec.base.errors import InputError
from encdec.base.results import Activations, Array, Translation
from encdec.store import arrayfile
from encdec.translator import Translator
from encdec.units import half_life, log_retention

FILE = "units.safetensors"
MOVERS = 5
_BATCH = 64


class TimeScales(NamedTuple):
    half_life: Array  # (H,) in tokens
    mean_reset: Array  # (H,)

    @property
    def correlation(self) -> float:
        """Spearman's, between half-life and mean r."""
        return statistics.correlation(*(values.argsort().argsort().tolist() for values in self))


class Mover(NamedTuple):
    phrase: str
    tokens: list[str]  # the phrase's for the encoder, its translation's for the decoder
    step: int
    change: float  # h_t − h_{t-1}


@dataclass(frozen=True, eq=False)
class UnitSurvey:
    phrases: list[str]
    tokens: list[list[list[str]]]  # side, phrase, step; empty for a phrase that moves no unit most
    scales: Array  # (trained or control, side, half-life or mean r, H)
    mover_places: NDArray[np.integer]  # (side, MOVERS, H, phrase or step)
    mover_changes: Array  # (side, MOVERS, H)
    fingerprint: str

    def __repr__(self) -> str:
        return f"<UnitSurvey: {self.scales.shape[-1]:,} units a side, over {len(self.phrases):,} phrases>"

    def time_scales(self, side: Side, trained: bool = True) -> TimeScales:
        """With `trained=False`, those of an untrained model of the same size on the same tokens."""
        return TimeScales(*self.scales[0 if trained else 1, SIDES.index(side)])

    def movers(self, side: Side, unit: int) -> list[Mover]:
        """The phrases in which one step changes this unit's state the most."""
        s, unit = SIDES.index(side), check_integer("The unit", unit, 0, self.scales.shape[-1] - 1)
        places, changes = self.mover_places[s, :, unit].tolist(), self.mover_changes[s, :, unit].tolist()
        return [
            Mover(self.phrases[phrase], self.tokens[s][phrase], step, change)
            for (phrase, step), change in zip(places, changes, strict=True)
        ]

    def save(self, folder: Path | str) -> None:
        arrayfile.save(Path(folder) / FILE, vars(self))

    @classmethod
    def load(
        cls, folder: Path | str, fingerprint: str | None = None, model: Path | str = "MODEL"
    ) -> "UnitSurvey":
        return arrayfile.load(cls, Path(folder) / FILE, "survey of its units", fingerprint, model)


def survey_units(translator: Translator, translations: Sequence[Translation]) -> UnitSurvey:
    """Replay each phrase with its best translation. Pass the results of `translate_batch`."""
    if not translator.config.gated:
        raise InputError(NO_GATES)
    if not translations:
        raise InputError("There are no phrases to survey. Pass at least one.")
    trained, control = (_tally(each, translations) for each in (translator, translator.untrained))
    tokens = [r.source_tokens for r in translations], [r.hypotheses[0].tokens for r in translations]
    movers = [set(tally.places[..., 0].flat) for tally in trained]
    return UnitSurvey(
        phrases=[result.source for result in translations],
        tokens=[
            [list(pieces) if i in wanted else [] for i, pieces in enumerate(side)]
            for side, wanted in zip(tokens, movers, strict=True)
        ],
        scales=np.array(
            [[tally.scales() for tally in model] for model in (trained, control)], dtype=np.float32
        ),
        mover_places=np.array(
            [tally.places for tally in trained], dtype=np.int16 if len(translations) < 2**15 else np.int32
        ),
        mover_changes=np.array([tally.changes for tally in trained], dtype=np.float32),
        fingerprint=translator.fingerprint,
    )


class _Tally:
    """Running totals for one side. Steps before `skip` are left out."""

    def __init__(self, size: int, skip: int) -> None:
        self.skip, self.steps = skip, 0
        self.log_update, self.reset = np.zeros(size), np.zeros(size)
        self.changes, self.places = np.zeros((0, size)), np.zeros((0, size, 2), dtype=int)

    def add(self, sides: Sequence[Activations], first_phrase: int) -> None:
        largest, where = [], []
        for phrase, seen in enumerate(sides, first_phrase):
            self.steps += len(seen.tokens) - self.skip
            self.log_update += log_retention(seen.update[self.skip :]).sum(axis=0)
            self.reset += seen.reset[self.skip :].sum(axis=0)
            change = np.diff(seen.hidden, axis=0, prepend=seen.initial[None])
            when = np.abs(change).argmax(axis=0)
            largest.append(change[when, np.arange(len(when))])
            where.append(np.column_stack([np.full_like(when, phrase), when]))
        changes, places = np.concatenate([self.changes, largest]), np.concatenate([self.places, where])
        best = np.argsort(-np.abs(changes), axis=0, kind="stable")[:MOVERS]
        self.changes, self.places = (
            np.take_along_axis(changes, best, 0),
            np.take_along_axis(places, best[..., None], 0),
        )

    def scales(self) -> TimeScales:
        return TimeScales(
            half_life(self.log_update / self.steps), (self.reset / self.steps).astype(np.float32)
        )


def _tally(translator: Translator, translations: Sequence[Translation]) -> list[_Tally]:
    # The encoder starts from zero, so at its first step the gates have no memory to keep or reset.
    encoder, decoder = (_Tally(translator.config.hidden_size, skip) for skip in (1, 0))
    for start in range(0, len(translations), _BATCH):
        batch = translations[start : start + _BATCH]
        traces = translator.trace_batch([r.source for r in batch], [r.hypotheses[0] for r in batch])
        encoder.add([trace.encoder for trace in traces], start)
        decoder.add([trace.decoder for trace in traces], start)
    return [encoder, decoder]
