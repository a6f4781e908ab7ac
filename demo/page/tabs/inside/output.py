"""What all the ways share: the edit as a formula, its translation, and what lies near the edited vector."""

import numpy as np
from markupsafe import Markup

from encdec import InputError
from encdec.export import Table
from encdec.plot.pieces import percent

from ... import glossing
from ...markup import button, card, div, note, sets, span, tag
from ...scene import Scene
from ..phrase_map import map_parts
from .editing import Edit

RUNNERS_UP, NEAREST = 2, 5


def translation(scene: Scene, edit: Edit) -> Markup:
    """The edit, each of whose terms can be taken back, and what the decoder writes."""
    best = edit.result.hypotheses[0]
    terms = [
        button(change.label, sets(**change.undo), css="term", title="Take this back")
        for change in edit.changes
    ]
    undo = {key: value for change in edit.changes for key, value in (change.reset or change.undo).items()}
    same = "the same translation, " if edit.changes and best.text == edit.usual.text else ""
    numbers: Table = {"unit of c": np.arange(len(edit.c)), "c": edit.c, "edited c": edit.vector}
    scene.offer_table("edited-c", numbers, "c and its edit")
    return div(
        "edited",
        div(
            "formula",
            div("terms", tag("b", "c", css="yours"), *terms, "" if terms else span("note", "unedited")),
            span("note chance", same, span("named", "probability "), percent(best.log_prob)),
            button("Reset", sets(**undo), data_focus="reset") if terms else "",
        ),
        glossing.changed(scene, scene["text"], best, edit.usual.text),
        aria_live="polite",
    )


def runners_up(scene: Scene, edit: Edit) -> Markup:
    """The decoder's next best translations of the edited vector."""
    rows = (
        div("row", span("note", f"or, at {percent(h.log_prob)}:"), glossing.sentence(scene, None, h.text, ""))
        for h in edit.result.hypotheses[1 : 1 + RUNNERS_UP]
    )
    return div("row runners", *rows)


def nearest(scene: Scene, edit: Edit) -> Markup:
    """The map's phrases that are most like the edited vector."""
    try:
        cloud = map_parts.fixed_cloud(scene.shared)
    except InputError as error:
        return card("", note(str(error)))
    near = scene.shared.model.phrase_map.nearest(edit.vector, NEAREST)
    listing = map_parts.neighbour_table(cloud, near, tab="map", layer="phrases")
    return card("The map's phrases nearest to this c", div("neighbours", listing))
