"""From interventions, which speak of sentences and their steps, to the patches that a network applies."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from encdec.base.config import NO_GATES, ModelConfig, Side, check_integer
from encdec.base.errors import InputError
from encdec.base.intervention import QUANTITIES, Intervention, Interventions
from encdec.base.results import Array, Trace
from encdec.model.seam import START, Patch
from encdec.model.tokenizer import END_PIECE, WORD_START, Tokenizer
from encdec.translator.intake import Source

Tokens = Sequence[str]


def word_ends(tokens: Tokens) -> list[int]:
    """The step of each word's last token. End-of-sequence counts as a word."""
    following = [*tokens[1:], END_PIECE]
    return [i for i, token in enumerate(following) if token.startswith(WORD_START) or token == END_PIECE]


def same_word_count(tokens: Tokens, donor: Tokens) -> bool:
    """Whether each word of a source has one of the donor's to be aligned with."""
    return len(word_ends(tokens)) == len(word_ends(donor))


def aligned(tokens: Tokens, donor: Tokens) -> list[int | None]:
    """For each step, the donor's: the one as far from the end of the same word.

    Where their numbers of words differ, equally many tokens are matched in order. Otherwise only the ends match.
    """
    if same_word_count(tokens, donor):
        ours, theirs = word_ends(tokens), word_ends(donor)
        return [
            max(theirs[word] - (end - step), [-1, *theirs][word] + 1)
            for word, end in enumerate(ours)
            for step in range([-1, *ours][word] + 1, end + 1)
        ]
    if len(tokens) == len(donor):
        return list(range(len(tokens)))
    return [*[None] * (len(tokens) - 1), len(donor) - 1]


def unaligned(tokens: Tokens, donor: Tokens) -> InputError:
    """The refusal of a step that `aligned` matches with none."""
    ours, theirs = (len(word_ends(each)) - 1 for each in (tokens, donor))
    return InputError(
        f"The source has {ours} words and the donor {theirs}, so their steps cannot be matched. "
        "Give them as many words as each other, or take the end, which is step -1."
    )


class Patcher:
    """Serves one call of a translator. `trace` gives donors' traces, for patches to the side that it is told."""

    def __init__(
        self,
        given: Interventions,
        config: ModelConfig,
        tokenizer: Tokenizer,
        trace: Callable[[Sequence[str], Side], list[Trace]],
    ) -> None:
        listed: Any = [] if given is None else [given] if isinstance(given, Intervention) else given
        if not isinstance(listed, Sequence) or not all(isinstance(one, Intervention) for one in listed):
            raise InputError(f"intervention must be an Intervention or a list of them, not {given!r:.40}.")
        if given is not None and not listed:
            raise InputError("The list of interventions is empty, so it changes nothing. Pass None.")
        if not config.gated and any((one.update, one.reset) != (None, None) for one in listed):
            raise InputError(NO_GATES)
        self.interventions: Sequence[Intervention] = listed
        self._size, self._tokenizer = config.hidden_size, tokenizer
        self._donors = [trace(one.donors, one.side) if one.donor else [] for one in listed]

    def __call__(self, read: Sequence[Source], targets: Sequence[Sequence[int]] = ()) -> list[Patch]:
        """For a batch, with its outputs where they are known."""
        sources = [self._tokenizer.pieces(source.ids) for source in read] if self.interventions else []
        lengths = [len(target) for target in targets]
        return [
            patch
            for one, donors in zip(self.interventions, self._donors, strict=True)
            for name, wanted, units in _changes(one)
            for patch in self._patches(one, name, wanted, units, donors, sources, lengths)
        ]

    def check_unread(self) -> None:
        """Before decoding from vectors."""
        if any(
            name != "context"
            for one in self.interventions
            if one.side == "encoder"
            for name, *_ in _changes(one)
        ):
            raise InputError("No source is read here, so of the encoder only its context can be changed.")

    def check_output(self, length: int) -> None:
        """After a search, whose length was not known before it."""
        for one in self.interventions:
            if one.side == "decoder":
                _steps(one, length)

    def _patches(
        self,
        one: Intervention,
        name: str,
        wanted: Any,
        units: Sequence[int] | None,
        donors: list[Trace],
        sources: Sequence[Tokens],
        lengths: Sequence[int],
    ) -> Iterator[Patch]:
        chosen = [check_integer("A unit", unit, 0, self._size - 1) for unit in units or range(self._size)]
        mask = np.isin(np.arange(self._size), chosen)[None]
        whole_c = (one.side, name) == ("encoder", "context")
        recorded = [_recorded(trace, one.side, name) for trace in donors]
        if wanted == "donor" and not whole_c:
            fixed = None
        elif isinstance(wanted, str):
            fixed = np.concatenate(recorded).mean(axis=0, keepdims=True)
        else:
            fixed = self._numbers(name, wanted, chosen)
        if fixed is not None and one.steps is None:
            yield Patch(one.side, name, None, mask, fixed)
            return

        by_step: dict[int, dict[int, Array]] = {}
        for row, tokens in enumerate(sources):
            length = len(tokens) if one.side == "encoder" else lengths[row] if lengths else None
            for step, written in _steps(one, length, min(map(len, recorded), default=0)):
                places = (_donor_step(one, written, tokens, trace) for trace in donors)
                by_step.setdefault(step, {})[row] = (
                    np.mean([x[i] for x, i in zip(recorded, places, strict=True)], axis=0)
                    if fixed is None
                    else fixed[0]
                )
        for step, rows in by_step.items():
            values = np.zeros((len(sources), self._size), np.float32)
            values[list(rows)] = list(rows.values())
            yield Patch(
                one.side, name, step, np.isin(np.arange(len(sources)), list(rows))[:, None] & mask, values
            )
        if (one.side, name, one.steps) == ("decoder", "hidden", None):
            yield Patch(
                one.side, name, START, mask, np.mean([t.decoder.initial for t in donors], axis=0)[None]
            )

    def _numbers(self, name: str, wanted: float | Sequence[float], units: list[int]) -> Array:
        values, given = np.zeros((1, self._size), np.float32), np.array(wanted, np.float32)
        if given.shape not in ((), (self._size,), (len(units),)):
            raise InputError(
                f"{name} has {given.size:,} numbers. Give one, or one for each of {len(units):,} units."
            )
        if given.shape == (len(units),):
            values[0, units] = given
        else:
            values[0] = given
        return values


def _changes(one: Intervention) -> Iterator[tuple[str, Any, Sequence[int] | None]]:
    """Each quantity that is set, to what, and in which units."""
    yield from (
        (name, getattr(one, name), one.units) for name in QUANTITIES if getattr(one, name) is not None
    )
    if one.silence:
        yield "hidden", 0.0, one.units if one.silence is True else one.silence


def _recorded(trace: Trace, side: Side, name: str) -> Array:
    """(steps, H)."""
    if name != "context":
        return getattr(getattr(trace, side), name)
    if side == "encoder":
        return trace.context[None]
    if trace.attention is None:
        return np.tile(trace.context, (len(trace.decoder.tokens), 1))
    return trace.attention @ trace.encoder.hidden


def _steps(one: Intervention, length: int | None, donated: int = 0) -> list[tuple[int, int]]:
    """Each step from 0, and as it was written. With none named, the decoder has as many as its donors."""
    if one.steps is None:
        return [(step, step) for step in range((length or 0) if one.side == "encoder" else donated)]
    if length is None and min(one.steps) < 0:
        raise InputError("A search does not know its last step in advance. Count the decoder's steps from 0.")
    if length and (absent := [step for step in one.steps if not -length <= step < length]):
        what = "source" if one.side == "encoder" else "translation"
        raise InputError(f"There is no step {absent[0]}: the {what} has {length} tokens, counted from 0.")
    return [(step % length if length else step, step) for step in one.steps]


def _donor_step(one: Intervention, step: int, tokens: Tokens, donor: Trace) -> int:
    theirs = getattr(donor, one.side).tokens
    if one.side == "encoder" and (step >= 0 or same_word_count(tokens, theirs)):
        place = aligned(tokens, theirs)[step]
        if place is None:
            raise unaligned(tokens, theirs)
        return place
    if not -len(theirs) <= step < len(theirs):
        raise InputError(f"The donor has no step {step}: its {one.side} has {len(theirs)}, counted from 0.")
    return step
