"""The answers that a site shows before its model has come: the opening, its views, the examples and the guide."""

from typing import Any

from encdec import InputError

from ..page.masthead import example_settings
from ..page.resources.model import NotStored
from ..page.session import Session
from ..page.shared import BUNDLED_TASKS, Shared
from ..page.tabs import VIEWS
from ..page.tabs.phrase_map import map_tab, map_view

# What a view needs besides the model. A visitor who has seen its stored answer gets these too, for the next visit.
PARTS = {view.key: ["map"] for view in map_tab.TAB.views} | {"architectures": ["trio", "controls"]}
PARTS |= {"study": ["findings"]}
PARTS_OF_WAY = {"": ["features"], "parts": ["features"], "squeeze": ["components"]}  # of Inside c


def parts_behind(settings: dict[str, Any]) -> list[str]:
    if settings["task"] in BUNDLED_TASKS:
        return [settings["task"]]
    if settings["tab"] == "inside" and settings["way"] in PARTS_OF_WAY:
        return PARTS_OF_WAY[settings["way"]]
    return PARTS.get(settings["tab"], [])


def _check_own_guide(shared: Shared) -> None:
    """A site may leave out the model's map, which the guide was checked with."""
    for number, step in enumerate(shared.additions.guide, 1):
        session = Session(shared, {"guide": number})
        try:
            if session.settings["tab"] == "map" and session.settings["layer"] != "own":
                _ = session.shared.model.phrase_map  # the view itself would only say that there is none
            session.view.draw(session.scene())
        except NotStored:
            raise InputError(
                f"The guide's step at line {step.line} needs a phrase map, and this site has none. Remove the "
                "step, build a map of your own phrases with `encdec map`, or pass --with-corpus."
            ) from None
        except InputError:
            continue  # such as a phrase that the visitor is to type


def answers(shared: Shared) -> list[dict[str, Any]]:
    """The opening's is first."""
    _check_own_guide(shared)
    defaults = Session(shared).defaults
    steps = [{"guide": n + 1} for n in range(len(shared.guide))]
    reached = [
        {},
        *({"tab": view} for view in VIEWS),
        *({"tab": "map", "layer": layer} for layer in map_view.LAYERS),
        *(example_settings(example, defaults) for example in shared.examples.chips),
        *steps,
        *(Session(shared, step).settings | {"guide": 0} for step in steps),
    ]
    drawn = (Session(shared).change(changes).draw() for changes in reached)
    return list({answer["link"]: answer for answer in drawn if not answer["unlinked"]}.values())
