"""Holding a gate, or silencing units: what the settings ask for, and what the network then does."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from encdec import InputError, Intervention, Trace
from encdec.base.config import MAX_OUTPUT_TOKENS, Side
from encdec.experiments import Effect, cosine
from encdec.survey import SIDES

from ... import settings
from ...scene import Scene

GATES = {"z": "update", "r": "reset"}
FIRST_VALUE = {"z": 1.0, "r": 0.0}  # where a gate is put when it is first held: far enough to matter
SETTINGS = [
    settings.choice("change", "", dict.fromkeys(["", "off", *GATES, "silence"], "")),
    settings.choice("where", "", dict.fromkeys(SIDES, "")),
    settings.slider("value", "Held at", 0.5, 0, 1, 0.05, live=True),
    settings.text("units", "Units", "All, or 0-99, 42"),
    settings.text("held_steps", "Steps", "All, or 1-3, 5"),
]
# The open unit, or all the best units for its concept.
SILENCE = settings.choice(
    "silence", "", {"none": "", "unit": "", "best": ""}, outdated_by=("named", "unit", "change")
)
RELEASED: dict[str, Any] = {setting.key: setting.default for setting in (*SETTINGS, SILENCE)}


@dataclass(frozen=True)
class Hold:
    kind: str  # "z", "r" or "silence"
    side: Side
    value: float = 0
    units: Sequence[int] | None = None  # None is all of them
    steps: Sequence[int] | None = None  # from 0

    def intervention(self, length: int) -> Intervention | None:
        """For a run of so many steps on its side. None if that has none of those that are held."""
        steps = self.steps and [step for step in self.steps if step < length]
        if steps == []:
            return None
        held: dict[str, Any] = {GATES[self.kind]: self.value} if self.kind in GATES else {"silence": True}
        return Intervention(self.side, units=self.units, steps=steps, **held)

    @property
    def done(self) -> str:
        """What is done, in a few words."""
        return f"{self.kind} held at {self.value:g}" if self.kind in GATES else "units silenced"


def parse_numbers(written: str, noun: str, first: int, last: int) -> list[int] | None:
    """A list such as "0-99, 512" as numbers; None, meaning all, if it is blank or says so."""
    if written.strip().casefold() in ("all", f"all {noun}s", "*"):
        return None
    numbers: set[int] = set()
    for part in re.sub(r"\s*[-–]\s*", "-", written).replace(",", " ").split():
        match = re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", part)
        if not match or not first <= int(match[1]) <= int(match[2] or match[1]) <= last:
            raise InputError(
                f"“{part[:20]}” is not a {noun} or a range. {noun.capitalize()}s run from {first} to {last}; "
                "write 1-3, 5 or All."
            )
        numbers.update(range(int(match[1]), int(match[2] or match[1]) + 1))
    return sorted(numbers) or None


def kind_asked(scene: Scene) -> str:
    """Empty if nothing is held. A link that names no change but sets what one uses is a link to holding z."""
    if scene["change"]:
        return "" if scene["change"] == "off" else scene["change"]
    return "z" if any(scene[setting.key] != setting.default for setting in SETTINGS) else ""


def asked(scene: Scene) -> Hold | None:
    """What the settings hold, if anything."""
    if not (kind := kind_asked(scene)):
        return None
    units = parse_numbers(scene["units"], "unit", 0, scene.translator.config.hidden_size - 1)
    steps = parse_numbers(scene["held_steps"], "step", 1, MAX_OUTPUT_TOKENS)
    return Hold(kind, scene["where"], scene["value"], units, steps and [step - 1 for step in steps])


def run(scene: Scene, hold: Hold, untouched: Trace) -> tuple[Effect, Trace]:
    """What the hold does to the best translation, whose trace is `untouched`, and the run that it leads to."""
    translator, text, best = scene.translator, scene["text"], scene.tree.translation.hypotheses[0]

    def writing(length: int) -> Intervention | None:
        return hold.intervention(len(untouched.encoder.tokens) if hold.side == "encoder" else length)

    longest = translator.config.output_limit(len(untouched.encoder.tokens))
    changed = translator.translate(
        text, *scene.search_settings, prefix=scene["prefix"], intervention=writing(longest)
    ).hypotheses[0]
    trace = translator.trace(text, changed, writing(len(changed.tokens)))
    if changed.token_ids == best.token_ids:
        replayed = changed
    else:
        replayed = translator.replay(text, best, scene["penalty"], writing(len(best.tokens)))
    return Effect(best, changed, replayed, cosine(untouched.context, trace.context)), trace
