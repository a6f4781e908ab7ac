"""The answers that a site shows before its model has come: the opening, its views, the examples and the guide."""

from typing import Any

from ..page.frame import example_settings
from ..page.session import DIGITS, Session
from ..page.shared import Shared
from ..page.tabs import VIEWS, compare_tab, map_tab, study_views

# What a view needs besides the model. A visitor who has seen its stored answer gets these too, for the next visit.
PARTS = {
    view.key: [part] for tab, part in ((map_tab, "map"), (compare_tab, "trio")) for view in tab.TAB.views
}
PARTS |= {view.key: ["findings"] for view in (study_views.STUDY, study_views.PROBE)}
PARTS |= {"components": ["components"]}


def parts_behind(settings: dict[str, Any]) -> list[str]:
    return [DIGITS] if settings["task"] == DIGITS else PARTS.get(settings["tab"], [])


def answers(shared: Shared) -> list[dict[str, Any]]:
    """The opening's is first."""
    defaults = Session(shared).defaults
    steps = [{"guide": n + 1} for n in range(len(shared.guide))]
    reached = [
        {},
        *({"tab": view} for view in VIEWS),
        *(example_settings(example, defaults) for example in shared.examples["examples"]),
        *steps,
        *(Session(shared, step).settings | {"guide": 0} for step in steps),
    ]
    drawn = (Session(shared).change(changes).draw() for changes in reached)
    return list({answer["link"]: answer for answer in drawn if not answer["unlinked"]}.values())
