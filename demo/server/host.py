"""Where the server answers the page's messages and the Web API, each as a job for the workers."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any

from encdec import Translation
from encdec.base.config import MAX_BEAM_SIZE, check_integer

from ..page.messages import Message
from ..page.resources.lists import Upload
from ..page.resources.results import Search
from ..page.session import LONG_JOB, Session
from ..page.shared import Shared
from .jobs import Job
from .workers import MOST_MIDDLING, MOST_QUICK, Cancelled, Workers

ACTION_EFFORT = MOST_MIDDLING + 1
MOST_FEEDS = 100  # orders at once, each of which holds one of the web server's threads


class Host:
    """`page` is Gradio's name for one open page or one client of the Web API. Its jobs end when it leaves."""

    def __init__(self, shared: Shared) -> None:
        self.shared, self.workers = shared, Workers()
        self._feeds = threading.Semaphore(MOST_FEEDS)

    def view(self, message: Any, page: str) -> dict[str, Any] | None:
        """The page as it stands after the message's changes. None if that page has sent a later one, or left."""
        asked = Message(self.shared, message)
        session = asked.session
        job = Job(
            asked.draw, session.effort, session.needs, page, asked.number, _cache_key(session), session.typing
        )
        try:
            return self.workers.run(job)
        except Cancelled:
            return None

    def article(self, message: Any, page: str) -> dict[str, Any] | None:
        """The article's numbers. They need only the search and the trace of the phrase on show."""
        asked = Message(self.shared, message)
        effort = asked.session.shared.model.length(asked.session.settings["text"])
        try:
            return self.workers.run(Job(asked.draw_article, effort, page=page))
        except Cancelled:
            return None

    def feed(self, message: Any, page: str) -> dict[str, Any]:
        """A widget's order. It is short, but others follow it, so it takes turns with the slowest jobs."""
        asked = Message(self.shared, message)
        if not self._feeds.acquire(blocking=False):
            return {
                "number": asked.number,
                "fault": "Too many networks are training here. Try again in a minute.",
            }
        try:  # one run's orders go one after another
            return self.workers.run(
                Job(asked.feed, LONG_JOB, cache_key=str(asked.order.get("run") or id(asked)))
            )
        except Cancelled as error:
            return {"number": asked.number, "fault": str(error)}
        finally:
            self._feeds.release()

    def action(self, message: Any, page: str) -> dict[str, Any]:
        """A download or an action. Neither draws anything, so no later message replaces it."""
        return Message(self.shared, message).perform(partial(self._download, page), partial(self._act, page))

    def translate(self, text: str, beam_size: int, page: str = "") -> Translation:
        """For the Web API. A short phrase shares the page's batches and cache."""
        search = Search(text, check_integer("The beam size", beam_size, 1, MAX_BEAM_SIZE))
        effort = len(self.shared.translator.read(text).ids) * max(beam_size / 5, 1)
        if effort > MOST_QUICK:
            work = partial(self.shared.translator.translate, text, beam_size)
            return self.workers.run(Job(work, effort, page=page))
        needs = [(self.shared.results.search_cache.many, search)]
        return self.workers.run(
            Job(partial(self.shared.results.search_cache, search), effort, needs, page)
        ).translation

    def compute(self, work: Callable[..., Any], *phrases: str, page: str = "") -> Any:
        """`work(*phrases)`, in its turn."""
        effort = sum(map(self.shared.model.length, phrases))
        return self.workers.run(Job(partial(work, *phrases), effort, page=page))

    def warm_up(self, examples: bool) -> None:
        """Draw the opening page, and the examples, before anyone asks. The first packs the weights too."""
        opening = self.workers.submit(Job(Session(self.shared).draw, 0))
        if examples:
            opening.add_done_callback(lambda _: self._draw_examples())

    def _draw_examples(self) -> None:
        """They have one key, so that they go one by one and leave the other turns to visitors."""
        for example in self.shared.examples.chips:
            draw = Session(self.shared, example["settings"]).draw
            self.workers.submit(Job(draw, 10 * ACTION_EFFORT, cache_key="examples"))

    def _download(self, page: str, session: Session, name: str) -> bytes:
        light = name.endswith((".csv", ".npz"))  # the numbers of one chart
        effort = session.effort + (MOST_QUICK if light else ACTION_EFFORT)
        return self.workers.run(Job(partial(session.download, name), effort, page=page))

    def _act(self, page: str, session: Session, name: str, given: Upload | None) -> dict[str, Any]:
        if precheck := session.view.prechecks.get(name):
            self.workers.run(Job(partial(precheck, session.scene(), given), MOST_QUICK + 1, page=page))
        effort = 0 if name in session.view.instant_actions else session.effort + ACTION_EFFORT
        return self.workers.run(Job(partial(session.act, name, given), effort, page=page))


def _cache_key(session: Session) -> str:
    """Equal for visitors who wait for the same result, as a class does that follows a guide."""
    scene, view = session.scene(), session.view
    if session.typing:
        return repr(("typing", session.settings))
    if view.has_long_job and view.has_long_job(
        scene
    ):  # its long job depends only on the settings that this has read
        return repr((view.key, session.settings["task"], scene.read))
    return repr(session.settings)
