"""In Two phrases: the first phrase takes a word's state, or some of its units, from the second."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
from markupsafe import Markup

from encdec import Hypothesis, InputError, Intervention
from encdec.corpus.table import counted
from encdec.experiments import Comparison
from encdec.patching import sweep
from encdec.plot.pieces import percent, piece
from encdec.translator.interventions import aligned, same_word_count, word_ends

from ... import glossing, settings
from ...markup import button, div, join, note, sets, span
from ...scene import Scene

OFFERED = 10  # units
LONGEST_SWEPT = 24  # tokens, of each translation
_OF_THE_PHRASES = ("text", "other")
SETTINGS = [
    settings.whole("swap_step", -1, -1, 10**4, outdated_by=_OF_THE_PHRASES),
    settings.numbers("swap_units", 200, outdated_by=(*_OF_THE_PHRASES, "swap_step")),
    settings.numbers("swap_ranked", OFFERED, outdated_by=(*_OF_THE_PHRASES, "swap_step", "beam", "penalty")),
]


def rank_units(scene: Scene, _: object) -> dict[str, Any]:
    """The action that tries every unit."""
    right, wrong = (
        scene.shared.results.search(scene[key], *scene.search_settings).translation.hypotheses[0]
        for key in _OF_THE_PHRASES
    )
    lengths = (len(right.tokens), len(wrong.tokens), scene.shared.model.length(scene["text"]))
    if max(lengths) > LONGEST_SWEPT:
        raise InputError(f"The page tries every unit only for sentences of up to {LONGEST_SWEPT} tokens.")
    ranked = sweep(
        scene.translator, scene["text"], scene["other"], right, wrong, scene["swap_step"]
    ).strongest(OFFERED)
    return {"swap_ranked": ranked, "swap_units": sorted(ranked)}


def row(scene: Scene, both: Comparison) -> tuple[Markup, Markup]:
    """The words and units to choose from, and the translation after the swap."""
    ours, theirs = both.first.encoder, both.second.encoder
    if same_word_count(ours.tokens, theirs.tokens):
        matched = enumerate(aligned(ours.tokens, theirs.tokens))
        places = {step: place for step, place in matched if place is not None}
        said = "Choose a word: the encoder then goes on from the second phrase's state there."
    else:
        places = {len(ours.tokens) - 1: len(theirs.tokens) - 1}
        said = "The two differ in their number of words, so only the state at the end can be taken."
    step, ends = scene["swap_step"], word_ends(ours.tokens)
    chips = (
        button(
            "".join(map(piece, ours.tokens[start + 1 : end + 1])),
            sets(row="second", swap_step=-1 if end == step else end),
            css="chip",
            aria_pressed=str(start < step <= end).lower(),
            data_focus=f"swap {end}",
        )
        for start, end in zip([-1, *ends], ends, strict=False)
        if end in places
    )
    if step not in places:
        return div("row", *chips), note(said)
    difference = np.abs(ours.hidden[step] - theirs.hidden[places[step]])
    chooser = join([div("row", *chips), _units(scene, both, difference)])
    return chooser, _outcome(scene, both, step, places[step])


def _units(scene: Scene, both: Comparison, difference: np.ndarray) -> Markup:
    if difference.max() < 1e-4:
        return note("The two have read the same so far, so their states are equal.")
    chosen, ranked = scene["swap_units"], scene["swap_ranked"]
    chips = (
        button(
            str(unit),
            sets(swap_units=sorted({*chosen} ^ {unit})),
            css="chip",
            aria_pressed=str(unit in chosen).lower(),
            data_focus=f"swap unit {unit}",
        )
        for unit in dict.fromkeys([*(ranked or np.argsort(-difference)[:OFFERED].tolist()), *chosen])
    )
    rank = button(
        "Try every unit, to find those that matter", json.dumps({"action": "rank"}), data_focus="rank"
    )
    return div(
        "row",
        span("side", "In units"),
        button("All", sets(swap_units=[]), css="chip", aria_pressed=str(not chosen).lower()),
        *chips,
        span("note", "One by one, these move the choice most." if ranked else "These differ most."),
        "" if ranked or both.first.target == both.second.target else rank,
    )


def _word_up_to(tokens: Sequence[str], step: int) -> str:
    start = max((end + 1 for end in word_ends(tokens) if end < step), default=0)
    return "".join(map(piece, tokens[start : step + 1]))


def _move(old: Hypothesis, new: Hypothesis) -> str:
    before, after = percent(old.log_prob), percent(new.log_prob)
    return f"stays at {before}" if before == after else f"goes from {before} to {after}"


def _outcome(scene: Scene, both: Comparison, step: int, donated: int) -> Markup:
    translator, text, units = scene.translator, scene["text"], scene["swap_units"]
    swap = Intervention(donor=scene["other"], steps=[step], units=units or None)
    best = translator.translate(text, *scene.search_settings, intervention=swap).hypotheses[0]
    targets = [both.first.target or ".", both.second.target or "."]
    before, after = (
        translator.replay_batch([text] * 2, targets, intervention=patch) for patch in (None, swap)
    )
    moves = (
        f"{name} {_move(old, new)}"
        for name, old, new in zip(
            ("The probability of the first's translation", "that of the second's"), before, after, strict=True
        )
    )
    ours, theirs = (
        _word_up_to(both.first.encoder.tokens, step),
        _word_up_to(both.second.encoder.tokens, donated),
    )
    what = counted(len(units), "unit") if units else "the whole state"
    return join(
        [
            div("", glossing.changed(scene, text, best, both.first.target), aria_live="polite"),
            note(
                f"After “{ours}”, the first phrase takes {what} from the second after “{theirs}”. ",
                ", and ".join(moves) + ".",
            ),
        ]
    )
