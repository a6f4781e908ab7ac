"""A study of minimal pairs: how often the right translation is the likelier, and which units carry that."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import Literal

import numpy as np

from encdec import patching
from encdec.base.display import Shown, Summary
from encdec.base.errors import InputError
from encdec.base.rates import Rate
from encdec.base.results import Array
from encdec.base.text import check_phrase, normalise
from encdec.corpus import MinimalPair, read_minimal_pairs
from encdec.store.disk import bundled
from encdec.translator import Translator, intake
from encdec.translator.interventions import same_word_count, word_ends

BUNDLED = ("agreement", "gender", "negation")
BUNDLED_FOR_PROBES = ("length", "word-content", "word-order")  # after Adi et al. (2017)


@dataclass(frozen=True, repr=False)
class MeanSweep(Shown):
    """The mean of `patching.sweep` over a study's pairs."""

    sweeps: list[patching.Sweep]
    # The whole state's effect after the first word that the donor changes, the next, and so on. It is empty if
    # any donor has another number of words than its source.
    by_word: Array
    by_unit: Array  # (H,)
    whole: float  # the whole state's effect where `by_unit` was taken

    def share(self, units: Sequence[int]) -> float:
        """The mean effect of these units together, as a share of the whole state's."""
        return patching.share_of(float(np.mean([one.effect(units) for one in self.sweeps])), self.whole)

    def strongest(self, count: int = 10) -> list[int]:
        return patching.strongest(self.by_unit, self.whole, count)

    def _summary(self) -> Summary:
        rows = [(str(unit), f"{self.by_unit[unit]:+.2f}") for unit in self.strongest(5)]
        return Summary(
            f"{len(self.sweeps)} pairs, whole state {self.whole:+.2f}", ("Unit", "Effect alone"), rows
        )


@dataclass(frozen=True, repr=False)
class Study(Shown):
    pairs: list[MinimalPair]
    margins: Array  # (N,) log p(right) − log p(wrong)
    conditions: dict[str, Rate]  # of margins above zero, in the sheet's order
    untrained: dict[str, Rate]
    _translator: Translator = field(compare=False)

    def sweep(self, at: Literal["change", "end"] = "change", condition: str | None = None) -> MeanSweep:
        """Sweep every pair, or those of one condition, with units taken at the first changed word or at the end.

        A pair with no donor takes the source of the pair whose right translation is its wrong one.
        """
        if at not in ("change", "end"):
            raise InputError(f"at must be 'change' or 'end', not {at!r:.40}.")
        if condition not in (None, *self.conditions):
            raise InputError(
                f"There is no condition {condition!r:.40}. Choose from: {', '.join(self.conditions)}."
            )
        twins = {pair.right: pair.source for pair in self.pairs}
        places = range(len(self.pairs)) if condition is None else _by_condition(self.pairs)[condition]
        chosen = [self.pairs[place] for place in places]
        chosen = [pair._replace(donor=pair.donor or twins.get(pair.wrong, "")) for pair in chosen]
        # All are checked before any is run.
        ends = [self._ends_from_change(i + 1, pair, at) for i, pair in zip(places, chosen, strict=True)]
        sweeps = [
            patching.sweep(
                self._translator,
                pair.source,
                pair.donor,
                pair.right,
                pair.wrong,
                -1 if at == "end" else own[0],
            )
            for pair, own in zip(chosen, ends, strict=True)
        ]
        by_word = np.zeros(0, np.float32)
        if all(ends):
            effects = (one.by_step[steps] for one, steps in zip(sweeps, ends, strict=True))
            by_word = np.nanmean([*zip_longest(*effects, fillvalue=math.nan)], axis=1, dtype=np.float32)
        return MeanSweep(
            sweeps,
            by_word,
            np.mean([one.by_unit for one in sweeps], axis=0),
            float(np.mean([one.by_step[one.step] for one in sweeps])),
        )

    def _ends_from_change(self, number: int, pair: MinimalPair, at: str) -> list[int]:
        """The last step of each word, from the first that differs from the donor's. Empty if they do not align."""
        if not pair.donor:
            raise InputError(
                f"Pair {number} has no donor, and no other pair has its wrong translation as right."
            )
        ours, theirs = (
            self._translator.source_tokenizer.pieces(self._translator.read(text).ids)
            for text in (pair.source, pair.donor)
        )
        if ours == theirs:
            raise InputError(f"Pair {number}: the network reads its source and its donor alike.")
        if same_word_count(ours, theirs):
            ends = zip(word_ends(ours), word_ends(theirs), strict=True)
            return [end for end, other in ends if ours[: end + 1] != theirs[: other + 1]]
        if at == "end":
            return []
        raise InputError(
            f"Pair {number}: its donor has another number of words than its source, so sweep with at='end'."
        )

    def _summary(self) -> Summary:
        rows = [
            (
                name,
                str(rate.total),
                rate.accuracy,
                "{:.0%} to {:.0%}".format(*rate.interval),
                control.accuracy,
            )
            for (name, rate), control in zip(self.conditions.items(), self.untrained.values(), strict=True)
        ]
        header = ("Condition", "Pairs", "Right is likelier", "95% interval", "Untrained")
        return Summary(f"{len(self.pairs):,} minimal pairs", header, rows)


def bundled_sheet(name: str) -> Path:
    """Each has a label and an item for every sentence, for a probe."""
    return bundled("assets") / "studies" / f"{name}.tsv"


def study(translator: Translator, sheet: str | Path | Iterable[Sequence[str]]) -> Study:
    """`sheet` is a bundled study's name, a file, or rows in the order of `MinimalPair`."""
    if isinstance(sheet, str | Path):
        sheet = read_minimal_pairs(bundled_sheet(str(sheet)) if sheet in BUNDLED else sheet)
    pairs = check_pairs(translator, sheet)
    trained, control = (_margins(one, pairs) for one in (translator, translator.untrained))
    return Study(pairs, trained, _rates(pairs, trained), _rates(pairs, control), translator)


def check_pairs(translator: Translator, rows: Iterable[Sequence[str]]) -> list[MinimalPair]:
    """The rows as pairs. It refuses what `study` would, without running the network."""
    pairs = [_checked(translator, number, row) for number, row in enumerate(intake.as_list(rows, "pair"), 1)]
    if not pairs:
        raise InputError("A study needs at least one pair.")
    return pairs


def _checked(translator: Translator, number: int, row: Sequence[str]) -> MinimalPair:
    if isinstance(row, str) or not isinstance(row, Sequence) or not 3 <= len(row) <= 5:
        raise InputError(
            f"Pair {number} must be (source, right, wrong), and may add a condition and a donor."
        )
    pair = MinimalPair(*row)
    for name in MinimalPair._fields[:3]:
        check_phrase(getattr(pair, name), f"The {name} of pair {number}")
    if translator.target_tokenizer.encode(pair.right) == translator.target_tokenizer.encode(pair.wrong):
        raise InputError(f"The network reads the right and the wrong translation of pair {number} alike.")
    return pair._replace(condition=_cell(pair.condition), donor=_cell(pair.donor))


def _cell(value: object) -> str:
    """None and NaN are how a data frame gives an empty cell."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    return normalise(str(value))


def _margins(translator: Translator, pairs: Sequence[MinimalPair]) -> Array:
    sources, right, wrong, *_ = zip(*pairs, strict=True)
    log_probs = np.array(
        [h.log_prob for h in translator.replay_batch(sources * 2, right + wrong)], np.float32
    )
    return log_probs[: len(pairs)] - log_probs[len(pairs) :]


def _by_condition(pairs: Sequence[MinimalPair]) -> dict[str, list[int]]:
    """The places of each condition's pairs. If a pair has no condition, "all" follows, which holds every pair."""
    places: dict[str, list[int]] = {}
    for place, pair in enumerate(pairs):
        places.setdefault(pair.condition, []).append(place)
    if "" in places:
        del places[""]
        places["all pairs" if "all" in places else "all"] = list(range(len(pairs)))
    return places


def _rates(pairs: Sequence[MinimalPair], margins: Array) -> dict[str, Rate]:
    return {
        name: Rate(int((margins[places] > 0).sum()), len(places))
        for name, places in _by_condition(pairs).items()
    }
