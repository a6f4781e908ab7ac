"""Walk: c moves along the straight line to another phrase's."""

import numpy as np
from markupsafe import Markup

from encdec.base.text import normalise
from encdec.export import Table
from encdec.plot.chart import shorten
from encdec.plot.pieces import percent

from ... import glossing, settings
from ...markup import button, div, join, note, sets, table
from ...scene import Scene
from . import output
from .editing import MOST_LADDER_TOKENS, TOO_LONG, Change, Edit, Panels, Way, adding, vector_of, warnings

STOPS = settings.slider("stops", "Stops of a walk", 9, 3, 21, 1)


def _walked(scene: Scene, share: float) -> list[Change]:
    """`share` is a percentage of the way."""
    if not share or not normalise(towards := scene["towards"]):
        return []
    start, end = (vector_of(scene.translator, phrase) for phrase in (scene["text"], towards))
    label = f"{share:.0f}% of the way to “{shorten(towards, 28)}”"
    return [adding(label, share / 100 * (end - start), {"walked": 0}, [towards])]


def _stops(scene: Scene, edit: Edit) -> Markup:
    shares = np.linspace(0, 100, scene["stops"]).round(2).tolist()
    edits = [edit.instead("walk", _walked(scene, share)) for share in shares]
    if edits[-1].tokens > MOST_LADDER_TOKENS:
        return note(TOO_LONG)
    best = [result.hypotheses[0] for result in edit.ladder(edits)]
    rows = (
        [
            button(
                f"{share:.0f}%",
                sets(walked=share),
                css="chip",
                aria_pressed=str(share == scene["walked"]).lower(),
            ),
            glossing.sentence(scene, None, h.text, "" if i and h.text == best[i - 1].text else "strong"),
            percent(h.log_prob),
        ]
        for i, (share, h) in enumerate(zip(shares, best, strict=True))
    )
    numbers: Table = {
        "fraction": [share / 100 for share in shares],
        "text": [h.text for h in best],
        "log_prob": [h.log_prob for h in best],
    }
    scene.offer_table("walk-stops", numbers, "What each stop decodes as")
    return div("ladder", table(["Way", "Decoded", "Probability"], rows, numeric=(2,)))


def _draw(scene: Scene, edit: Edit) -> Panels:
    controls = div("fields", scene.control("towards"), scene.control("walked"))
    if not normalise(scene["towards"]):
        return Panels(join([controls, note("Enter a phrase to walk to.")]))
    return Panels(
        join([controls, warnings(scene, scene["towards"]), _stops(scene, edit)]),
        join(
            [
                output.nearest(scene, edit),
                note("The line is straight in c. A stop with new words is in bold."),
            ]
        ),
    )


WAY = Way(
    "walk",
    "Walk",
    "Move c along the line to another phrase's, and read what the decoder writes on the way.",
    lambda scene: _walked(scene, scene["walked"]),
    _draw,
    [
        settings.text("towards", "Walk from your phrase to", phrase=True),
        settings.slider("walked", "Percent of the way", 0, 0, 100, 0.5, live=True),
    ],
)
