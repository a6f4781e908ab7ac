"""The Time scales view: how long each unit remembers, beside an untrained network's."""

import numpy as np
from markupsafe import Markup

from encdec import InputError
from encdec.base.config import MAX_OUTPUT_TOKENS, NO_GATES
from encdec.plot import gate_charts
from encdec.plot.pieces import number
from encdec.survey import SIDES, TimeScales

from ...markup import card, div, join, note, tag
from ...scene import Scene, View


def _link_to_reset(rho: float) -> str:
    if abs(rho) < 0.2:
        return "hardly related to r"
    tied = "weakly tied" if abs(rho) < 0.5 else "tied"
    return f"{tied} to {'higher' if rho > 0 else 'lower'} r"


def _reading(side: str, trained: TimeScales, control: TimeScales) -> Markup:
    """What the picture shows, in words that follow from its numbers."""
    (low, middle, high), (control_low, control_high) = (
        np.quantile(trained.half_life, [0.05, 0.5, 0.95]),
        np.quantile(control.half_life, [0.05, 0.95]),
    )
    widening, rho = np.log(high / low) / max(np.log(control_high / control_low), 1e-9), trained.correlation
    shift = middle / max(float(np.median(control.half_life)), 1e-9)
    moved = "lengthened" if shift > 1.25 else "shortened" if shift < 0.8 else "hardly moved"
    spread = (
        "and widened the range on this log scale" if widening > 1.5 else "without widening the range much"
    )
    link = _link_to_reset(rho)
    return tag(
        "p",
        tag("b", f"Training {moved} the {side}'s typical memory, {spread}. "),
        f"Nine in ten have a half-life of {low:.2f} to {high:.2f} tokens (median {middle:.2f}), against "
        f"{control_low:.2f} to {control_high:.2f} untrained. Longer memory is {link} (Spearman {number(rho)}).",
    )


def draw(scene: Scene) -> Markup:
    """A chart for each side, with its reading."""
    if not scene.translator.config.gated:
        raise InputError(NO_GATES)
    survey = scene.shared.model.survey
    scales = {side: (survey.time_scales(side), survey.time_scales(side, trained=False)) for side in SIDES}
    lives = np.concatenate([model.half_life for both in scales.values() for model in both])
    extent = (float(lives.min()), float(lives.max()))
    sides = (
        div(
            "stack", scene.show(gate_charts.time_scales(side, *both, extent)), card("", _reading(side, *both))
        )
        for side, both in scales.items()
    )
    method = note(
        f"Measured over {len(survey.phrases):,} phrases of the map and their translations. Half-life is ln ½ ÷ "
        "mean(ln z): how long a unit's own value lasts, leaving aside what other units hand back to it. "
        "The control is a freshly initialised model on the same tokens."
    )
    return join([div("pair", *sides), method])


VIEW = View(
    "time-scales",
    "Time scales",
    "Each dot is a unit to click: further right it remembers longer, and higher it consults old state more.",
    draw,
    most_tokens=MAX_OUTPUT_TOKENS,
)
