"""The Gates tab: z and r over time, one unit close up, and the units' time scales."""

import numpy as np
from markupsafe import Markup

from encdec import InputError
from encdec.base.config import MAX_OUTPUT_TOKENS, NO_GATES
from encdec.plot import gate_charts as figures
from encdec.plot.chart import shorten
from encdec.plot.pieces import label, number
from encdec.survey import SIDES, TimeScales
from encdec.units import Terms, UnitStep, inspect_unit, order_units

from ... import settings
from ...markup import button, card, div, join, note, notice, plain_tokens, sets, span, table, tag
from ...scene import Scene, Tab, View, traces
from . import named_units

ORDERS = {
    "time scale": "Units that keep the most on this phrase are at the top.",
    "variance": "Units whose gates vary the most on this phrase are at the top.",
    "index": "Units are in the order of their numbers.",
}


def over_time(scene: Scene) -> Markup:
    return join([div("stack", scene.run_notice(), named_units.draw(scene)), _heatmaps(scene)])


def _heatmaps(scene: Scene) -> Markup:
    trace, names = scene.trace, ["update", "reset"] + ["hidden", "candidate"] * (scene["show"] == "states")
    size = scene.translator.config.hidden_size
    side, unit = scene["side"], scene["unit"]
    step = min(scene["step"], len(getattr(trace, side).tokens) - 1)
    titles = {
        "encoder": f"Encoder, reading “{shorten(trace.source, 44)}”",
        "decoder": f"Decoder, writing candidate {scene.rank + 1}: “{shorten(trace.target, 36)}”",
    }
    charts, tall = [], scene["rows"] == "tall"
    for name in SIDES:
        seen, cell = getattr(trace, name), (step, unit) if name == side and 0 <= unit < size else None
        order = order_units(seen, scene["order"])
        charts.append(scene.show(figures.gates(trace, name, titles[name], order, names, cell, tall)))
    key = note(
        f"{ORDERS[scene['order']]} Gates are not attention: they say how much a unit remembers, not which source "
        "word it looks at. A decoder column is the step that writes that token.",
        ""
        if tall or size <= figures.COMPACT
        else " At this height a pixel is the mean of several units (for h and h̃, the largest); "
        "Options gives each a row.",
    )
    inspector = Markup()
    if unit >= size:
        inspector = notice(f"There is no unit {unit}: they run from 0 to {size - 1}.", error=True)
    elif unit >= 0:
        inspector = _inspector(scene, inspect_unit(scene.translator, trace, side, step, unit))
    chooser = div(
        "compact", scene.control("side"), scene.control("unit"), note(f"0 to {size - 1}, or click a cell")
    )
    return join([div("pair", *charts), chooser, div("stack", inspector), key])


def _inspector(scene: Scene, at: UnitStep) -> Markup:
    seen, size = getattr(scene.trace, at.side), scene.translator.config.hidden_size
    moves: dict[str, dict[str, int | str]] = {
        "← Step": {"step": max(at.step - 1, 0)},
        "Step →": {"step": min(at.step + 1, len(seen.tokens) - 1)},
        "← Unit": {"unit": (at.unit - 1) % size},
        "Unit →": {"unit": (at.unit + 1) % size},
        "Close": {"unit": -1},
    }
    title = f"{at.side.capitalize()} unit {at.unit}, step {at.step + 1}: “{label(at.token)}”"
    buttons = div("row", *(button(name, sets(**change), data_focus=name) for name, change in moves.items()))
    curves = scene.show(figures.unit_curves(scene.trace, at.side, at.unit, at.step))
    working = div("stack", card(title, _equations(at), buttons), data_reveal=f"{at.side} {at.unit}")
    return div("trio inspector", working, curves, _movers(scene, at))


def _equations(at: UnitStep) -> Markup:
    def n(value: float) -> str:
        return number(value, 3)

    def plus(value: float) -> str:
        return f" {'−' if value < 0 else '+'} {n(abs(value))}"

    def line(symbol: Markup, formula: str, filled: str, result: float) -> Markup:
        return join(
            [
                span("math", symbol, " ="),
                span("", span("math", Markup(formula)), div("filled", f"{filled} = ", tag("b", n(result)))),
            ]
        )

    def total(terms: Terms) -> str:
        return n(terms.input) + plus(terms.state) + (plus(terms.context) if at.side == "decoder" else "")

    new = at.candidate_terms
    if at.side == "encoder":
        gate = "σ(W<sub>{0}</sub> e + U<sub>{0}</sub> h<sub>old</sub>)"
        proposal = ("tanh(W e + U (r ⊙ h<sub>old</sub>))", f"tanh({total(new)})")
    else:
        gate = "σ(W′<sub>{0}</sub> e + U′<sub>{0}</sub> h<sub>old</sub> + C<sub>{0}</sub> c)"
        proposal = (
            "tanh(W′ e + r (U′ h<sub>old</sub> + C c))",
            f"tanh({n(new.input)} + {n(at.reset)} × ({n(new.state)}{plus(new.context)}))",
        )
    mix = f"{n(at.update)} × {n(at.previous)} + {n(1 - at.update)} × {n(at.candidate)}"
    lines = [
        line(span("z", "z"), gate.format("z"), f"σ({total(at.update_terms)})", at.update),
        line(span("r", "r"), gate.format("r"), f"σ({total(at.reset_terms)})", at.reset),
        line(span("", "h̃"), *proposal, at.candidate),
        line(span("", "h"), "z h<sub>old</sub> + (1 − z) h̃", mix, at.hidden),
    ]
    return join([div("equations", *lines), note("Each bias is counted in its W e term.")])


def _movers(scene: Scene, at: UnitStep) -> Markup:
    title = "Phrases that move it most"
    try:
        movers = scene.shared.model.survey.movers(at.side, at.unit)
    except InputError as error:
        return card(title, note(str(error)))
    rows = (
        [
            button(
                plain_tokens(m.tokens, m.step),
                sets(text=m.phrase, side=at.side, unit=at.unit, step=m.step),
                css="link",
            ),
            number(m.change, sign=True),
        ]
        for m in movers
    )
    return card(title, table(["At the boxed token", "Δh"], rows, numeric=(1,)))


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
    link = (
        "hardly related to r"
        if abs(rho) < 0.2
        else f"{'weakly ' * (abs(rho) < 0.5)}tied to {'higher' if rho > 0 else 'lower'} r"
    )
    return tag(
        "p",
        tag("b", f"Training {moved} the {side}'s typical memory, {spread}. "),
        f"Nine in ten have a half-life of {low:.2f} to {high:.2f} tokens (median {middle:.2f}), against "
        f"{control_low:.2f} to {control_high:.2f} untrained. Longer memory is {link} (Spearman {number(rho)}).",
    )


def time_scales(scene: Scene) -> Markup:
    if not scene.translator.config.gated:
        raise InputError(NO_GATES)
    survey = scene.shared.model.survey
    scales = {side: (survey.time_scales(side), survey.time_scales(side, trained=False)) for side in SIDES}
    lives = np.concatenate([model.half_life for both in scales.values() for model in both])
    span_ = (float(lives.min()), float(lives.max()))
    return join(
        [
            div(
                "pair",
                *(scene.show(figures.time_scales(side, *both, span_)) for side, both in scales.items()),
            ),
            div("pair", *(card("", _reading(side, *both)) for side, both in scales.items())),
            note(
                f"Measured over {len(survey.phrases):,} phrases of the map and their translations. Half-life is ln ½ ÷ "
                "mean(ln z): how long a unit's own value lasts, leaving aside what other units hand back to it. "
                "The control is a freshly initialised model on the same tokens."
            ),
        ]
    )


TAB = Tab(
    "Gates",
    [
        View(
            "gates",
            "Over time",
            "Each column is a token and each thin row a unit, with strong colour for a gate near 1: click to open one.",
            over_time,
            prefetch=[traces],
            options=[
                settings.choice("order", "Order the units by", {key: key.capitalize() for key in ORDERS}),
                settings.choice("show", "Heatmaps", {"gates": "z and r", "states": "Also h and h̃"}),
                settings.choice("rows", "Height", {"compact": "Compact", "tall": "A row for every unit"}),
            ],
            hidden=[
                *named_units.SETTINGS,
                settings.choice("side", "Inspect", {side: side.capitalize() for side in SIDES}),
                settings.whole("step", 0, 0, 10**4, outdated_by=("text",)),
                settings.whole("unit", -1, -1, 10**6, "Unit number"),
            ],
        ),
        View(
            "time-scales",
            "Time scales",
            "Each dot is a unit to click: further right it remembers longer, and higher it consults old state more.",
            time_scales,
            most_tokens=MAX_OUTPUT_TOKENS,
        ),
    ],
)
