"""Where the browser's messages are answered. They are client input, so nothing about their form is assumed."""

import base64
import re
from collections.abc import Callable
from functools import partial
from typing import Any

from encdec import InputError, Translation
from encdec.base.config import MAX_BEAM_SIZE, check_integer

from ..page.lists import Upload
from ..page.session import Session
from ..page.shared import Search, Shared
from .workers import MOST_MIDDLING, MOST_QUICK, Job, Workers

MOST_CHANGES = 200
ACTION_EFFORT = MOST_MIDDLING + 1


def _typed(message: Any, key: str, kind: type) -> Any:
    """A field of a message, or an empty one if it is missing or of another kind."""
    value = message.get(key) if isinstance(message, dict) else None
    return value if isinstance(value, kind) else kind()


class Host:
    def __init__(self, shared: Shared) -> None:
        self.shared, self.workers = shared, Workers()

    def view(self, message: Any, page: str) -> dict[str, Any] | None:
        """The page as it stands after the message's changes. None if that page has since sent a later one."""
        session, number = self._session(message), _typed(message, "number", int)
        drawn = self.workers.run(Job(session.draw, session.effort, session.needs, page, number))
        return drawn and drawn | {"number": number}

    def errand(self, message: Any, page: str) -> dict[str, Any]:
        """A download or an action. Neither draws anything, so no later message replaces it."""
        session, reply = self._session(message), dict[str, Any]()
        try:
            if name := _typed(message, "download", str):
                light = name.endswith((".csv", ".npz"))  # the numbers of one chart
                job = Job(
                    partial(session.download, name), session.effort + (MOST_QUICK if light else ACTION_EFFORT)
                )
                content = self.workers.run(job)
                reply["download"] = self.shared.files.publish(name, lambda: content)
            else:
                reply["set"] = self._act(session, _typed(message, "action", str), _given(message))
        except InputError as error:
            reply["fault"] = str(error)
        return reply | {"number": _typed(message, "number", int)}

    def translate(self, text: str, beam_size: int) -> Translation:
        search = Search(text, check_integer("The beam size", beam_size, 1, MAX_BEAM_SIZE))
        effort = len(self.shared.translator.read(text).ids) * max(beam_size / 5, 1)
        if effort > MOST_QUICK:
            return self.workers.run(Job(partial(self.shared.translator.translate, text, beam_size), effort))
        needs = [(self.shared.searches.many, search)]
        return self.workers.run(Job(partial(self.shared.searches, search), effort, needs)).translation

    def compute(self, work: Callable[..., Any], *phrases: str) -> Any:
        """`work(*phrases)`, in its turn."""
        return self.workers.run(Job(partial(work, *phrases), sum(map(self.shared.length, phrases))))

    def warm_up(self, examples: bool) -> None:
        """Draw the opening page, and the examples, before anyone asks. The first packs the weights too."""
        opening = self.workers.submit(Job(Session(self.shared).draw, 0))
        for example in self.shared.examples["examples"] if examples else ():
            job = Job(Session(self.shared, example["settings"]).draw, 10 * ACTION_EFFORT)
            opening.add_done_callback(partial(lambda job, _: self.workers.submit(job), job))

    def _session(self, message: Any) -> Session:
        session = Session(self.shared, _typed(message, "settings", dict))
        for changes in _typed(message, "changes", list)[-MOST_CHANGES:]:
            session.change(changes if isinstance(changes, dict) else {})
        return session

    def _act(self, session: Session, name: str, given: Upload | None) -> dict[str, Any]:
        if screen := session.view.screens.get(name):
            self.workers.run(Job(partial(screen, session.scene(), given), MOST_QUICK + 1))
        effort = 0 if name in session.view.light else session.effort + ACTION_EFFORT
        return self.workers.run(Job(partial(session.act, name, given), effort))


def _given(message: Any) -> Upload | None:
    if not (file := _typed(message, "file", dict)):
        text = _typed(message, "given", str)
        return Upload("", text.encode(errors="replace")) if text else None
    name = re.sub(r"[^\w .()-]", "_", _typed(file, "name", str))[-60:].strip(". ") or "upload"
    try:
        return Upload(name, base64.b64decode(_typed(file, "content", str)))
    except ValueError:
        raise InputError("The file did not arrive whole. Upload it again.") from None
