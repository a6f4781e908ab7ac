"""The Gates tab: z and r over time, on heatmaps where a unit is opened, a gate held and units silenced."""

from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

from encdec import InputError, Trace
from encdec.experiments import Effect
from encdec.plot import experiment_charts, gate_charts
from encdec.plot.chart import YOURS, shorten
from encdec.plot.gate_charts import Mark
from encdec.survey import SIDES
from encdec.units import order_units

from ... import settings
from ...markup import button, div, join, note, notice, sets
from ...scene import Scene, Tab, View, traces
from . import hold, inspector, named_units, outcome
from .hold import FIRST_VALUE, GATES, RELEASED, Hold
from .inspector import Cell

ORDERS = {
    "time scale": "Units that keep the most on this phrase are at the top.",
    "variance": "Units whose gates vary the most on this phrase are at the top.",
    "index": "Units are in the order of their numbers.",
}
TOOLS = {"": "Look", "z": "Hold z", "r": "Hold r", "silence": "Silence"}


class Shown(NamedTuple):
    """What the view is about."""

    untouched: Trace
    trace: Trace  # the same, unless something is held
    cell: Cell | None
    held: Hold | None
    effect: Effect | None
    faults: list[str]


def _shown(scene: Scene) -> Shown:
    """A refused unit or hold leaves the heatmaps as they would be without it."""
    is_held = hold.kind_asked(scene) or scene["silence"] != "none"
    best = scene.tree.translation.hypotheses[0]
    untouched = scene.shared.results.trace(scene["text"], best) if is_held else scene.trace
    cell, faults = None, []
    try:
        cell = inspector.chosen(scene, untouched) if scene.translator.config.gated else None
    except InputError as error:
        faults.append(str(error))
    try:
        if held := _silenced(scene, cell) or hold.asked(scene):
            effect, trace = hold.run(scene, held, untouched)
            return Shown(untouched, trace, cell, held, effect, faults)
    except InputError as error:
        faults.append(str(error))
    return Shown(untouched, untouched, cell, None, None, faults)


def _silenced(scene: Scene, cell: Cell | None) -> Hold | None:
    if cell is None or scene["silence"] == "none":
        return None
    concept = named_units.concept_of(scene, cell) if scene["silence"] == "best" else None
    return Hold("silence", cell.side, units=concept.units if concept else [cell.unit])


def _holding(kind: str, now: str, side: str) -> dict[str, Any]:
    """The settings that hold something of this kind on this side, while one of the kind `now` is held."""
    changes: dict[str, Any] = {"change": kind, "where": side, "heatmap": side, "silence": "none"}
    if kind in GATES and kind != now:
        changes["value"] = FIRST_VALUE[kind]
    return changes


def _toolbar(scene: Scene, side: str, now: str) -> Markup:
    def pill(name: str, pressed: bool, **changes: Any) -> Markup:
        return button(name, sets(**changes), css="", aria_pressed=str(pressed).lower(), data_focus=name)

    # An open unit follows to the other side, but what is held stays where it is.
    sides = (
        pill(name.capitalize(), name == side, heatmap=name, side=scene["side"] if now else name)
        for name in SIDES
    )
    tools = [pill(TOOLS[""], not now, **RELEASED, heatmap=side)]
    for kind in [*GATES, "silence"] if scene.translator.config.gated else ["silence"]:
        anew = {} if scene["where"] == side else {"held_steps": ""}
        tools.append(pill(TOOLS[kind], kind == now, **_holding(kind, now, side), **anew))
    return div(
        "sides toolbar",
        div("pills", *sides, role="group", aria_label="Side"),
        div("pills", *tools, role="group", aria_label="Tool"),
    )


def _marks(scene: Scene, shown: Shown, side: str) -> list[Mark]:
    marks, length = [], len(getattr(shown.trace, side).tokens)
    if (held := shown.held) and held.side == side:
        steps = [step for step in held.steps or range(length) if step < length]
        mark = Mark(steps, held.units or range(scene.translator.config.hidden_size), YOURS)
        marks.append(mark._replace(names=[GATES[held.kind]]) if held.kind in GATES else mark)
    elif (cell := shown.cell) and cell.side == side and not held:
        marks.append(Mark([cell.step], [cell.unit]))
    return marks


def _heatmaps(scene: Scene, shown: Shown, side: str, now: str) -> Markup:
    """Its rows keep the order of the untouched run, so that they stay put under a hold."""
    config, trace = scene.translator.config, shown.trace
    if config.gated:
        names = ["update", "reset"] + (["hidden", "candidate"] if scene["show"] == "states" else [])
        order = order_units(getattr(shown.untouched, side), scene["order"])
    else:
        names, order = ["hidden"], np.arange(config.hidden_size)
    title = f"Encoder, reading “{shorten(trace.source, 44)}”"
    if side == "decoder":
        title = f"Decoder, writing “{shorten(trace.target, 44)}”"
    if shown.held:
        title += f" ({shown.held.side}: {shown.held.done})"
    marks = _marks(scene, shown, side)
    chart = gate_charts.gates(trace, side, title, order, names, marks, scene["rows"] == "tall")

    # What a click and a drag do on each. See modules/widgets/heatmaps/picking.js.
    for heatmap in (drawn for drawn in chart.figure["data"] if drawn["type"] == "heatmap"):
        kind = heatmap["name"] if heatmap["name"] in GATES and now != "silence" else "silence"
        heatmap["meta"]["block"] = _holding(kind, now, side)
        if now:
            heatmap["meta"]["tap"] = "column" if kind in GATES else "row"
        elif config.gated:
            heatmap["meta"]["click"] = {"side": side, "heatmap": side, "named": -1}
    return scene.show(chart)


def _aside(scene: Scene, shown: Shown, now: str) -> list[Markup]:
    cell, concept = shown.cell, named_units.concept_of(scene, shown.cell)
    parts = []
    if scene.translator.config.gated and not now:
        number = scene.control("unit", cell.unit if cell else None)
        parts.append(div("card finder", named_units.menu(scene, cell), number))
    parts += [notice(fault, error=True) for fault in shown.faults]
    if shown.held and shown.effect:
        parts.append(outcome.changed(scene, shown.held, shown.effect, shown.trace))
    if now:
        parts.append(outcome.narrowing(scene, now, is_open=shown.held is None))
    if cell and concept:
        parts.append(named_units.reading(shown.trace, cell.unit, concept))
    if not now:
        parts.append(inspector.working(scene, shown.trace, cell) if cell else outcome.invitation(scene))
    return parts


def _below(scene: Scene, shown: Shown) -> Markup:
    if shown.effect:
        return scene.show(experiment_charts.token_probabilities(shown.effect, shown.trace.source))
    return inspector.over_phrases(scene, shown.trace, shown.cell) if shown.cell else Markup()


def _key(scene: Scene) -> Markup:
    config = scene.translator.config
    if not config.gated:
        return note("This model is ungated: it has no z or r, so the heatmap is of its state.")
    shared = " A pixel is the mean of several units (for h and h̃, the largest); Options gives each a row."
    return note(
        f"A curve's band holds the middle half of the units. {ORDERS[scene['order']]} Gates are not attention: they "
        "say how much a unit remembers, not which source word it looks at. A decoder column is the step that writes "
        "that token.",
        shared if scene["rows"] != "tall" and config.hidden_size > gate_charts.COMPACT else "",
    )


def draw(scene: Scene) -> Markup:
    """The heatmaps with their tools, and beside them the open unit or the changed translation."""
    shown = _shown(scene)
    now = shown.held.kind if shown.held else hold.kind_asked(scene)
    about = shown.held or shown.cell
    side = scene["heatmap"] or (about.side if about else scene["side"])
    sides = SIDES if scene["sides"] == "both" else [side]
    charts = div("charts", *(_heatmaps(scene, shown, name, now) for name in sides))
    picture = div("card heatmaps", _toolbar(scene, side, now), charts, data_picture=True)
    return join(
        [
            div("stack", "" if now else scene.run_notice()),
            div("gates", picture, div("stack beside", *_aside(scene, shown, now))),
            div("stack", _below(scene, shown)),
            _key(scene),
        ]
    )


VIEW = View(
    "gates",
    "Gates",
    "Each column is a token and each thin row a unit: open a cell, or hold a gate and see what changes.",
    draw,
    prefetch=[traces],
    options=[
        settings.choice("sides", "Sides", {"one": "One at a time", "both": "Both"}),
        settings.choice("order", "Order the units by", {key: key.capitalize() for key in ORDERS}),
        settings.choice("show", "Heatmaps", {"gates": "z and r", "states": "Also h and h̃"}),
        settings.choice("rows", "Height", {"compact": "Compact", "tall": "A row for every unit"}),
    ],
    hidden=[
        # Empty shows the side of what is held or open.
        settings.choice(
            "heatmap", "", dict.fromkeys(["", *SIDES], ""), outdated_by=("named", "side", "where")
        ),
        *inspector.SETTINGS,
        *hold.SETTINGS,
        hold.SILENCE,
    ],
    sections={"intervene": {}},
)
TAB = Tab("Gates", [VIEW])
