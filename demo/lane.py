"""A way past Gradio's queue for a typed phrase, open only while nobody else is being answered.

A queued event costs the browser more time than translating does. On a busy server the phrase joins the queue like
any other action, so its limits still hold. See static/lane.js.
"""

import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from weakref import WeakValueDictionary

from .scene import Visit


class Lane:
    def __init__(self) -> None:
        self._visits: WeakValueDictionary[str, Visit] = WeakValueDictionary()  # Gradio's state owns them
        self._lock, self._answering = threading.Lock(), 0

    def ticket(self, visit: Visit) -> str:
        """What a browser shows to be recognised."""
        visit.ticket = visit.ticket or secrets.token_urlsafe(16)
        self._visits[visit.ticket] = visit
        return visit.ticket

    @contextmanager
    def answering(self) -> Iterator[bool]:
        """Count an answer while it is made. Yields whether it is the only one."""
        with self._lock:
            self._answering += 1
            alone = self._answering == 1
        try:
            yield alone
        finally:
            with self._lock:
                self._answering -= 1

    def entrance(self, answer: Callable[[Visit, object], str]) -> Callable[[object], str]:
        """The function that the browser calls. An empty reply sends it to the queue."""

        def typed(message: object) -> str:
            if not isinstance(message, dict) or not (visit := self._visits.get(str(message.get("ticket")))):
                return ""
            with self.answering() as alone:
                return answer(visit, message.get("text")) if alone else ""

        return typed
