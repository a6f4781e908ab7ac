"""The answers that a site shows before its model has come: the opening, its views, the examples and the guide."""

from collections.abc import Iterator, Mapping
from typing import Any

from ..page import guide
from ..page.frame import example_settings
from ..page.session import Session
from ..page.shared import Shared
from ..page.tabs import VIEWS


def answers(shared: Shared) -> list[dict[str, Any]]:
    """The opening's is first."""
    return [session.draw() for session in {tuple(s.settings.values()): s for s in _reached(shared)}.values()]


def _reached(shared: Shared) -> Iterator[Session]:
    def after(session: Session, changes: Mapping[str, Any]) -> Session:
        return Session(shared, session.settings).change(changes)

    yield (start := Session(shared))
    yield from (after(start, {"tab": view}) for view in VIEWS)
    yield from (after(start, example_settings(e, start.defaults)) for e in shared.examples["examples"])
    if guide.starter(shared):
        # A step leaves some settings behind, so the way back is not the way there.
        session, steps = start, range(1, len(guide.STEPS) + 1)
        for number in (*steps, *reversed(steps)):
            yield (session := after(session, guide.opening(shared, number)))
            yield after(session, {"guide": 0})
