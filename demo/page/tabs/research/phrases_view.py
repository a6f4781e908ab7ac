"""The Two phrases view: the visitor's phrase above three variations of it, each a row with its translation.

The rows are a second phrase, the first with some of the second's state, and the first without a word. The picture
below is of the open row.
"""

from itertools import zip_longest

from markupsafe import Markup

from encdec import InputError, Trace
from encdec.base.text import check_phrase
from encdec.experiments import Comparison, cosine
from encdec.plot.gate_charts import differences
from encdec.plot.pieces import labels, number
from encdec.survey import SIDES

from ... import glossing, settings
from ...markup import Content, button, div, join, note, notice, sets, span
from ...scene import Scene, View
from . import occlusion, swap

UNFORCED = "These rows do not use the start that you forced: their translations are the network's own."


def _best_trace(scene: Scene, phrase: str) -> Trace:
    results = scene.shared.results
    return results.trace(phrase, results.search(phrase, *scene.search_settings).translation.hypotheses[0])


def _row(name: Content, given: Content, *written: Content, is_open: bool = False) -> Markup:
    css = "variation open" if is_open else "variation"
    return div(css, div("name", name), div("given", given), div("written", *written))


def _opener(scene: Scene, name: str, row: str) -> Markup:
    return button(name, sets(row=row), css="side", aria_pressed=str(scene["row"] == row).lower())


def _second(scene: Scene, first: Trace) -> tuple[Comparison | None, Markup]:
    """The two phrases' runs, unless the second is refused, and its row."""
    both, written = None, []
    try:
        other = check_phrase(scene["other"], "The second phrase")
        second = _best_trace(scene, other)
        both = Comparison(first, second, cosine(first.context, second.context))
        written.append(glossing.sentence(scene, second.source, second.target))
        written.append(span("note", f"cosine of the two c: {number(both.cosine, 3)}"))
        written += map(notice, scene.translator.read(other).warnings)
    except InputError as error:
        written = [
            notice(str(error), error=True) if scene["other"].strip() else note("Type a second phrase.")
        ]
    name = _opener(scene, "Second", "second")
    return both, _row(name, scene.control("other"), *written, is_open=scene["row"] == "second")


def _differences(scene: Scene, both: Comparison | None) -> Markup:
    if both is None or not scene.translator.config.gated:
        return Markup()
    drawn, uneven, sources = [], False, f"{both.first.source} → {both.second.source}"
    for side in SIDES:
        first, second = (labels(getattr(trace, side).tokens) for trace in (both.first, both.second))
        ticks = [a if a == b else f"{a}\n{b}" for a, b in zip_longest(first, second) if a and b]
        uneven |= len(first) != len(second)
        change = {gate: both.difference(side, gate) for gate in ("update", "reset")}
        keys = ("swap_step", "swap_units") if side == "encoder" else None
        title = f"Where the {side}'s gates differ"
        drawn.append(scene.show(differences(side, title, ticks, change, sources, keys)))
    key = note(
        "Click a cell of the encoder to swap that unit there. Steps are drawn by position, not by meaning. Units are "
        "ordered by their change in z, and where several share a pixel it shows the largest change.",
        " The two differ in length, so only the steps that both have are drawn." if uneven else "",
    )
    return join([div("pair", *drawn), key])


def draw(scene: Scene) -> Markup:
    """The rows, and the picture of the open one."""
    first = _best_trace(scene, scene["text"])
    both, second = _second(scene, first)
    rows = [
        _row(span("side", "Yours"), first.source, glossing.sentence(scene, first.source, first.target)),
        second,
    ]
    if both:
        rows.append(_row(span("side", "Swap after"), *swap.row(scene, both)))
    is_dropping = scene["row"] == "without"
    rows.append(_row(_opener(scene, "Without", "without"), *occlusion.row(scene), is_open=is_dropping))
    picture = occlusion.picture(scene) if is_dropping else _differences(scene, both)
    return join(
        [
            div("stack", notice(UNFORCED) if scene["prefix"] else ""),
            div("card variations", *rows, data_picture=True),
            div("stack", picture),
        ]
    )


VIEW = View(
    "compare",
    "Two phrases",
    "Each row varies your phrase: say another, swap in part of its state, or leave out a word.",
    draw,
    hidden=[
        settings.text("other", "Compare your phrase with", phrase=True),
        settings.choice("row", "", {"second": "", "without": ""}),
        *swap.SETTINGS,
        occlusion.DROPPED,
    ],
    sections={"occlusion": {"row": "without"}},
    actions={"rank": swap.rank_units},
    slow=lambda scene: scene["row"] == "without",
)
