"""Which words and which units carry the choice between two translations. Every patch is run: nothing is estimated."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from encdec.base.config import check_integer
from encdec.base.display import Shown, Summary, clipped
from encdec.base.errors import InputError
from encdec.base.results import Array, Hypothesis
from encdec.base.text import check_phrase
from encdec.model import search
from encdec.model.seam import Patch
from encdec.translator import Translator, intake
from encdec.translator.interventions import aligned, unaligned

PATCHES_AT_ONCE = 200
NO_EFFECT = 1e-3  # of log-probability; less may be rounding


@dataclass(frozen=True, repr=False)
class Sweep(Shown):
    """Each effect is a change in the margin, log p(right) − log p(wrong). A negative one favours `wrong`."""

    source: str
    donor: str
    tokens: tuple[str, ...]
    donor_tokens: tuple[str, ...]  # the one that each step takes its state from, or "" for none
    step: int  # of `by_unit`, from 0
    margin: float  # with no patch
    by_step: Array  # (S,) when the encoder's whole state at that step is the donor's; NaN if it has none
    by_unit: Array  # (H,) when that one unit is, at `step`
    _effect: Callable[[Sequence[int]], float] = field(compare=False)

    def effect(self, units: Sequence[int]) -> float:
        """Of these units together, at `step`. That is no sum of their own effects, so it is run."""
        return self._effect(units)

    def share(self, units: Sequence[int]) -> float:
        """`effect` as a share of the whole state's."""
        return share_of(self.effect(units), float(self.by_step[self.step]))

    def strongest(self, count: int = 10) -> list[int]:
        """The units that alone do most of what the whole state does."""
        return strongest(self.by_unit, float(self.by_step[self.step]), count)

    def _summary(self) -> Summary:
        rows = [
            (token, theirs, f"{effect:+.2f}")
            for token, theirs, effect in zip(self.tokens, self.donor_tokens, self.by_step, strict=True)
            if theirs
        ]
        best = ", ".join(f"{unit} ({self.by_unit[unit]:+.2f})" for unit in self.strongest(3))
        title = f"{clipped(self.source)!r} from {clipped(self.donor)!r}, margin {self.margin:+.2f}"
        return Summary(
            title, ("Token", "Donor's", "Effect"), rows, [f"Strongest units at step {self.step}: {best}"]
        )


def share_of(part: float, whole: float) -> float:
    if abs(whole) < NO_EFFECT:
        raise InputError(
            "The whole state has no effect at this step, so there is none to share. Choose a later one."
        )
    return part / whole


def strongest(by_unit: Array, whole: float, count: int) -> list[int]:
    order = np.argsort(by_unit if whole < 0 else -by_unit, kind="stable")
    return order[: check_integer("count", count, 1, 10**6)].tolist()


def sweep(
    translator: Translator,
    source: str,
    donor: str,
    right: str | Hypothesis,
    wrong: str | Hypothesis,
    step: int = -1,
) -> Sweep:
    """Put the donor's state in the source's, at each step in turn, and then unit by unit at `step`.

    Where the two cannot be aligned, only the end is swept.
    """
    read, size = translator.read(source), translator.config.hidden_size
    tokens, length = translator.source_tokenizer.pieces(read.ids), len(read.ids)
    step = check_integer("The step", step, -length, length - 1) % length
    targets = [intake.target_ids(translator.target_tokenizer, target) for target in (right, wrong)]
    if targets[0] == targets[1]:
        raise InputError(
            "The right and the wrong translation are the same, so there is no choice to explain."
        )
    theirs = translator.trace(check_phrase(donor, "The donor"), right)
    places = aligned(tokens, theirs.encoder.tokens)
    if places[step] is None:
        raise unaligned(tokens, theirs.encoder.tokens)
    matched = {ours: place for ours, place in enumerate(places) if place is not None}
    states = np.zeros((length, size), np.float32)
    states[list(matched)] = theirs.encoder.hidden[list(matched.values())]
    margins = partial(_margins, translator, read.ids, targets, states)

    margin = float(margins([0], [[]])[0])
    by_step = np.full(length, np.nan, np.float32)
    by_step[list(matched)] = margins(list(matched), [range(size)] * len(matched)) - margin
    by_unit = margins([step] * size, [[unit] for unit in range(size)]) - margin

    def effect(units: Sequence[int]) -> float:
        checked = [check_integer("A unit", unit, 0, size - 1) for unit in intake.as_list(units, "unit")]
        return float(margins([step], [checked])[0]) - margin

    donated = tuple("" if place is None else theirs.encoder.tokens[place] for place in places)
    return Sweep(read.text, theirs.source, tokens, donated, step, margin, by_step, by_unit, effect)


def _margins(
    translator: Translator,
    source: list[int],
    targets: list[list[int]],
    states: Array,
    steps: Sequence[int],
    units: Sequence[Sequence[int]],
) -> Array:
    """For each step and its units, the margin when those take their values from `states`. A row runs each."""
    found = []
    for start in range(0, len(steps), PATCHES_AT_ONCE):
        when = np.array(steps[start : start + PATCHES_AT_ONCE])
        mask = np.zeros((len(when), states.shape[1]), bool)
        for row, chosen in zip(mask, units[start:], strict=False):
            row[list(chosen)] = True
        patches = [
            Patch("encoder", "hidden", step, mask & (when == step)[:, None], states[[step]])
            for step in set(when.tolist())
        ]
        state, _ = translator.network.begin([source] * len(when), patches)
        state.select(np.arange(len(when)).repeat(2))
        log_probs = np.array([sum(path.log_probs) for path in search.score(state, targets * len(when))])
        found.append(log_probs[::2] - log_probs[1::2])
    return np.concatenate(found).astype(np.float32)
