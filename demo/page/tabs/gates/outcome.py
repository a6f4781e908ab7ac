"""Beside the heatmaps: what to try, or what the network writes while something is held."""

from typing import Any

from markupsafe import Markup

from encdec import Trace
from encdec.experiments import Effect
from encdec.plot.chart import shorten
from encdec.plot.gate_charts import runs
from encdec.plot.pieces import labels, number, percent

from ... import glossing
from ...markup import button, card, div, note, sets, span, tag
from ...scene import Scene
from .hold import GATES, RELEASED, Hold

MOST_NAMED_STEPS = 3


def invitation(scene: Scene) -> Markup:
    """While nothing is held."""
    config = scene.translator.config
    tries: dict[str, dict[str, Any]] = {
        "Keep everything: z = 1": {"change": "z", "value": 1.0},
        "Keep nothing: z = 0": {"change": "z", "value": 0.0},
        "Never consult the state: r = 0": {"change": "r", "value": 0.0},
        "Silence half the units": {"change": "silence", "units": f"0-{max(config.hidden_size // 2 - 1, 0)}"},
    }
    chips = (
        button(name, sets(**RELEASED | change, heatmap="encoder"), css="chip")
        for name, change in tries.items()
        if config.gated or change["change"] not in GATES
    )
    return card(
        "What if a gate were stuck?" if config.gated else "What if units were silent?",
        tag(
            "p",
            "Hold a gate or silence units, on the heatmap, and the translation that follows appears here.",
        ),
        span("side", "In the encoder, try"),
        div("row", *chips),
    )


def _where(hold: Hold, trace: Trace, size: int) -> str:
    ticks, units = labels(getattr(trace, hold.side).tokens), hold.units
    if units is None:
        which = f"all {hold.side} units"
    else:
        which = (
            f"{hold.side} unit {units[0]}"
            if len(units) == 1
            else f"{len(units):,} of {size:,} {hold.side} units"
        )
    if hold.steps is None:
        return which
    steps = [step for step in hold.steps if step < len(ticks)]
    if not steps:
        return f"{which}, at steps that this run does not reach"
    if len(steps) <= MOST_NAMED_STEPS and len(runs(steps)) == 1:
        return f"{which}, at “{shorten(' '.join(ticks[step] for step in steps), 40)}”"
    return f"{which}, at {len(steps)} steps"


def changed(scene: Scene, hold: Hold, effect: Effect, trace: Trace) -> Markup:
    """The translation under the hold, and what became of the usual one."""
    size, usual = scene.translator.config.hidden_size, effect.original
    name = "the translation with your forced start" if scene["prefix"] else "the usual translation"
    same = "The translation stands. " if effect.changed.text == usual.text else ""
    return div(
        "card held-outcome",
        div("", tag("h3", f"With {hold.done}"), span("note", f"In {_where(hold, trace, size)}")),
        div("", glossing.changed(scene, scene["text"], effect.changed, usual.text), aria_live="polite"),
        div("compact", scene.control("value")) if hold.kind in GATES else "",
        note(
            f"{same}The probability of {name} goes from {percent(usual.log_prob)} to "
            f"{percent(effect.replayed.log_prob)} (log p {number(effect.log_prob_change, sign=True)}). ",
            "" if same else f"This one has {percent(effect.changed.log_prob)}. ",
            f"The cosine of c, before and after, is {number(effect.cosine, 3)}."
            if hold.side == "encoder"
            else "",
        ),
    )


def narrowing(scene: Scene, kind: str, is_open: bool) -> Markup:
    """How to choose what is held: on the heatmap, or in boxes, which are open if one was refused."""
    one = "a column to hold that token alone" if kind in GATES else "a row to silence that unit alone"
    boxes = div("stack", scene.control("units"), scene.control("held_steps"))
    narrowed = scene["units"].strip() or scene["held_steps"].strip()
    return card(
        "",
        tag("p", f"Choose {one}, or drag over a block."),
        div("stack", button("All units and tokens", sets(units="", held_steps="")) if narrowed else ""),
        tag("details", tag("summary", "Choose by number"), boxes, open="open" if is_open else None),
    )
