"""Every unit measured over a collection of phrases: its time scale, and the phrases that move it most."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from encdec.config import NO_GATES, SIDES, Side, check_integer
from encdec.errors import InputError
from encdec.model.architectures import build
from encdec.model.batch import Batch
from encdec.model.cho import Encoder, EncoderDecoder, Step
from encdec.results import Array, Encoded, Translation
from encdec.store import arrayfile
from encdec.translator import Translator
from encdec.units import half_life, log_retention

FILE = "units.safetensors"
MOVERS = 5
_BATCH = 128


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


def untrained(translator: Translator) -> EncoderDecoder:
    """A model of the same size as training would start it."""
    return build(translator.config).initialise(seed=0).to(translator.model.device).eval()


_CONTROLS: WeakKeyDictionary[Translator, Encoder] = WeakKeyDictionary()  # making one takes a second or two


@torch.inference_mode()
def encode_untrained(translator: Translator, phrases: Sequence[str]) -> Encoded:
    """As `translator.encode`, by the encoder of the untrained control."""
    if translator not in _CONTROLS:
        _CONTROLS[translator] = untrained(translator).encoder
    encoder, sources, states = _CONTROLS[translator], [translator.read(p).ids for p in phrases], []
    for start in range(0, len(sources), _BATCH):
        source = Batch.of(sources[start : start + _BATCH], translator.model.device)
        states.append(encoder.states(source)[source.last])
    h = torch.cat(states)
    return Encoded(h.cpu().numpy(), encoder.summarise(h).cpu().numpy())


def survey_units(translator: Translator, translations: Sequence[Translation]) -> UnitSurvey:
    """Replay each phrase with its best translation. Pass the results of `translate_batch`."""
    if not translator.config.gated:
        raise InputError(NO_GATES)
    if not translations:
        raise InputError("There are no phrases to survey. Pass at least one.")
    sources = [translator.source_tokenizer.encode(result.source) for result in translations]
    targets = [result.hypotheses[0].token_ids for result in translations]
    trained, control = (
        _tally(model, sources, targets) for model in (translator.model, untrained(translator))
    )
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
            [tally.places for tally in trained], dtype=np.int16 if len(sources) < 2**15 else np.int32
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

    def add(self, batch: Batch, steps: list[Step], h: Tensor, first_phrase: int) -> None:
        """`h` is the state before the first step, longest sequence first, as the steps are."""
        largest, when = np.zeros(h.shape), np.zeros(h.shape, dtype=int)
        for t, step in enumerate(steps):
            n = len(step.hidden)
            change, h = (step.hidden - h[:n]).cpu().numpy(), step.hidden
            if t >= self.skip:
                self.steps += n
                self.log_update += log_retention(step.update.cpu().numpy()).sum(axis=0)
                self.reset += step.reset.sum(dim=0).cpu().numpy()
            larger = np.abs(change) > np.abs(largest[:n])
            largest[:n][larger], when[:n][larger] = change[larger], t
        phrase = np.broadcast_to(batch.rows[: len(when), None].cpu().numpy() + first_phrase, when.shape)
        changes = np.concatenate([self.changes, largest])
        places = np.concatenate([self.places, np.stack([phrase, when], axis=-1)])
        best = np.argsort(-np.abs(changes), axis=0, kind="stable")[:MOVERS]
        self.changes, self.places = (
            np.take_along_axis(changes, best, 0),
            np.take_along_axis(places, best[..., None], 0),
        )

    def scales(self) -> TimeScales:
        return TimeScales(
            half_life(self.log_update / self.steps), (self.reset / self.steps).astype(np.float32)
        )


@torch.inference_mode()
def _tally(
    model: EncoderDecoder, sources: Sequence[Sequence[int]], targets: Sequence[Sequence[int]]
) -> list[_Tally]:
    # The encoder starts from zero, so at its first step the gates have no memory to keep or reset.
    encoder, decoder = _Tally(model.config.hidden_size, skip=1), _Tally(model.config.hidden_size, skip=0)
    for start in range(0, len(sources), _BATCH):
        source, target = (Batch.of(side[start : start + _BATCH], model.device) for side in (sources, targets))
        reading = list(model.encoder.steps(source))
        hidden = torch.cat([step.hidden for step in reading])
        c = model.encoder.summarise(hidden[source.last])
        encoder.add(source, reading, torch.zeros_like(c), start)
        decoder.add(
            target,
            model.write(hidden, source, target)[1],
            model.decoder.start(c[target.rows[: len(c)]]),
            start,
        )
    return [encoder, decoder]
