"""Where the server answers the page's messages and the Web API, each in its turn."""

from collections.abc import Callable
from functools import partial
from typing import Any

from encdec import Translation
from encdec.base.config import MAX_BEAM_SIZE, check_integer

from ..page.lists import Upload
from ..page.messages import Message
from ..page.session import Session
from ..page.shared import Search, Shared
from .workers import MOST_MIDDLING, MOST_QUICK, Job, Workers

ACTION_EFFORT = MOST_MIDDLING + 1


class Host:
    def __init__(self, shared: Shared) -> None:
        self.shared, self.workers = shared, Workers()

    def view(self, message: Any, page: str) -> dict[str, Any] | None:
        """The page as it stands after the message's changes. None if that page has since sent a later one."""
        asked = Message(self.shared, message)
        return self.workers.run(
            Job(asked.draw, asked.session.effort, asked.session.needs, page, asked.number)
        )

    def errand(self, message: Any, page: str) -> dict[str, Any]:
        """A download or an action. Neither draws anything, so no later message replaces it."""
        return Message(self.shared, message).errand(self._download, self._act)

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

    def _download(self, session: Session, name: str) -> bytes:
        light = name.endswith((".csv", ".npz"))  # the numbers of one chart
        effort = session.effort + (MOST_QUICK if light else ACTION_EFFORT)
        return self.workers.run(Job(partial(session.download, name), effort))

    def _act(self, session: Session, name: str, given: Upload | None) -> dict[str, Any]:
        if screen := session.view.screens.get(name):
            self.workers.run(Job(partial(screen, session.scene(), given), MOST_QUICK + 1))
        effort = 0 if name in session.view.light else session.effort + ACTION_EFFORT
        return self.workers.run(Job(partial(session.act, name, given), effort))
