"""What the page's script sends to either host. It is client input, so nothing about its form is assumed."""

import base64
import re
from collections.abc import Callable
from typing import Any

from encdec import InputError

from .article import page as article
from .resources.lists import Upload
from .session import Session
from .shared import Shared

MOST_CHANGES = 200


def _typed(sent: Any, key: str, kind: type) -> Any:
    """A field of a message, or an empty one if it is missing or of another kind."""
    value = sent.get(key) if isinstance(sent, dict) else None
    return value if isinstance(value, kind) else kind()


class Message:
    def __init__(self, shared: Shared, sent: Any) -> None:
        self._sent, self.number = sent, _typed(sent, "number", int)
        self.has_file = bool(_typed(sent, "file", dict))
        self.wants_workbook = _typed(sent, "download", str).endswith(".xlsx")
        self.session = Session(shared, _typed(sent, "settings", dict), _typed(sent, "typing", bool))
        for changes in _typed(sent, "changes", list)[-MOST_CHANGES:]:
            self.session.change(changes if isinstance(changes, dict) else {})

    def draw(self) -> dict[str, Any]:
        return self.session.draw() | {"number": self.number}

    def draw_article(self) -> dict[str, Any]:
        """The article for these settings, at the steps that the visitor has chosen in it."""
        steps = _typed(self._sent, "steps", dict)
        chosen = {verb: _typed(steps, verb, int) for verb in ("read", "write") if verb in steps}
        return {"html": article.draw(self.session.scene(), **chosen), "number": self.number}

    @property
    def order(self) -> dict[str, Any]:
        """What a widget asks of its view's `feed`."""
        return _typed(self._sent, "order", dict)

    def feed(self) -> dict[str, Any]:
        """The reply to a widget's order."""
        view, reply = self.session.view, {"number": self.number}
        try:
            if self.session.faults or view.feed is None:
                raise InputError("That order does not fit the page's settings. Reload the page.")
            return reply | view.feed(self.session.scene(), self.order)
        except InputError as error:
            return reply | {"fault": str(error)}

    def perform(
        self,
        download: Callable[[Session, str], bytes] = Session.download,
        act: Callable[[Session, str, Upload | None], dict[str, Any]] = Session.act,
    ) -> dict[str, Any]:
        """The reply to a download or an action. A host may bring its own way of running each."""
        reply: dict[str, Any] = {"number": self.number}
        try:
            if name := _typed(self._sent, "download", str):
                content = download(self.session, name)
                reply["download"] = self.session.shared.files.publish(name, lambda: content)
            else:
                reply["set"] = act(self.session, _typed(self._sent, "action", str), self._given())
        except InputError as error:
            reply["fault"] = str(error)
        return reply

    def _given(self) -> Upload | None:
        if not (file := _typed(self._sent, "file", dict)):
            text = _typed(self._sent, "given", str)
            return Upload("", text.encode(errors="replace")) if text else None
        name = re.sub(r"[^\w .()-]", "_", _typed(file, "name", str))[-60:].strip(". ") or "upload"
        try:
            return Upload(name, base64.b64decode(_typed(file, "content", str)))
        except ValueError:
            raise InputError("The file did not arrive whole. Upload it again.") from None
