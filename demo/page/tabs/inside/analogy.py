"""Analogy: one phrase's vector is subtracted from c, and another's added."""

from encdec.base.text import normalise
from encdec.plot.chart import shorten

from ... import settings
from ...markup import button, div, join, note, sets, span
from ...scene import Scene
from . import output
from .editing import Change, Edit, Panels, Way, adding, vector_of, warnings

PHRASES = ("minus", "plus")


def _is_given(scene: Scene) -> bool:
    return all(normalise(scene[key]) for key in PHRASES)


def _is_applied(scene: Scene) -> bool:
    """The page opens with two phrases in the boxes. Those apply only while they are in sight."""
    are_own = any(scene[key] != scene.shared.examples.defaults.get(key) for key in PHRASES)
    return scene["analogy"] == "on" and _is_given(scene) and (are_own or scene["way"] == "analogy")


def _changes(scene: Scene) -> list[Change]:
    if not _is_applied(scene):
        return []
    minus, plus = phrases = [scene[key] for key in PHRASES]
    shift = vector_of(scene.translator, plus) - vector_of(scene.translator, minus)
    return [adding(f"− c({shorten(minus, 28)}) + c({shorten(plus, 28)})", shift, {"analogy": "off"}, phrases)]


def _draw(scene: Scene, edit: Edit) -> Panels:
    tries = [
        button(example["label"], sets(**example["settings"], analogy="on"), css="chip")
        for example in scene.shared.examples.analogies
    ]
    if not _is_given(scene):
        outcome = note("Enter a phrase to subtract and one to add.")
    elif _is_applied(scene):
        outcome = join([warnings(scene, *(scene[key] for key in PHRASES)), output.runners_up(scene, edit)])
    else:
        outcome = button("Apply these", sets(analogy="on"))
    tool = [
        div("fields", *map(scene.control, PHRASES)),
        outcome,
        div("row tries", span("side", "Try"), *tries) if tries else "",
        note("Nothing trained the network to make this work, and it often does not."),
    ]
    return Panels(join(tool), output.nearest(scene, edit))


WAY = Way(
    "analogy",
    "Analogy",
    "Subtract one phrase's vector from c and add another's, then read what the decoder writes.",
    _changes,
    _draw,
    [
        settings.text("minus", "Your phrase, minus", phrase=True),
        settings.text("plus", "plus", phrase=True),
        settings.choice("analogy", "", {"on": "", "off": ""}, outdated_by=PHRASES),
    ],
)
