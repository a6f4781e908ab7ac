"""In the Gates view: one unit close up, with its arithmetic at one step and the phrases that move it most."""

from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

from encdec import InputError, Trace
from encdec.base.config import Side
from encdec.plot import gate_charts
from encdec.plot.pieces import label, number
from encdec.survey import SIDES
from encdec.units import Terms, UnitStep, inspect_unit

from ... import settings
from ...markup import button, card, counter, div, join, note, plain_tokens, sets, span, table, tag
from ...scene import Scene

SETTINGS = [
    settings.choice("side", "", dict.fromkeys(SIDES, "")),
    settings.whole("step", 0, 0, 10**4, outdated_by=("text",)),
    settings.whole("unit", -1, -1, 10**6, "Unit number", outdated_by=("named",)),
    settings.whole(
        "named", -1, -1, 10**6, outdated_by=("unit",)
    ),  # an encoder unit, opened where it moves most
]


class Cell(NamedTuple):
    side: Side
    unit: int
    step: int


def chosen(scene: Scene, trace: Trace) -> Cell | None:
    """The open unit, if there is one."""
    size, side = scene.translator.config.hidden_size, scene["side"]
    if (asked := max(scene["unit"], scene["named"])) >= size:
        raise InputError(f"There is no unit {asked}: they run from 0 to {size - 1}.")
    if scene["named"] >= 0:
        moves = np.abs(np.diff(trace.encoder.hidden[:, scene["named"]], prepend=0))
        return Cell("encoder", scene["named"], int(moves.argmax()))
    if scene["unit"] < 0:
        return None
    return Cell(side, scene["unit"], min(scene["step"], len(getattr(trace, side).tokens) - 1))


def working(scene: Scene, trace: Trace, cell: Cell) -> Markup:
    """The unit's four equations at its step, with their numbers, and buttons to its neighbours."""
    at = inspect_unit(scene.translator, trace, cell.side, cell.step, cell.unit)
    place: dict[str, Any] = cell._asdict() | {"named": -1}
    steps, size = len(getattr(trace, cell.side).tokens), scene.translator.config.hidden_size
    moves = div(
        "row",
        counter(place, "step", steps - 1, {"← Step": -1, "Step →": 1}),
        counter(place, "unit", size - 1, {"← Unit": -1, "Unit →": 1}),
        button("Silence this unit", sets(silence="unit")),
    )
    title = tag("h3", f"{at.side.capitalize()} unit {at.unit}, step {at.step + 1}: “{label(at.token)}”")
    heading = div("sides", title, button("Close", sets(unit=-1, named=-1)))
    return div("card working", heading, _equations(at), moves, data_reveal=f"{at.side} {at.unit}")


def over_phrases(scene: Scene, trace: Trace, cell: Cell) -> Markup:
    """The unit over this phrase, and over those of the map."""
    curves = scene.show(gate_charts.unit_curves(trace, cell.side, cell.unit, cell.step))
    return div("pair inspector", curves, _movers(scene, cell))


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


def _movers(scene: Scene, at: Cell) -> Markup:
    title = "Phrases that move it most"
    try:
        movers = scene.shared.model.survey.movers(at.side, at.unit)
    except InputError as error:
        return card(title, note(str(error)))
    rows = (
        [
            button(
                plain_tokens(m.tokens, m.step),
                sets(text=m.phrase, side=at.side, unit=at.unit, step=m.step, named=-1),
                css="link",
            ),
            number(m.change, sign=True),
        ]
        for m in movers
    )
    return card(title, table(["At the boxed token", "Δh"], rows, numeric=(1,)))
