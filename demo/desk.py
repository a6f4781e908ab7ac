"""Where the browser's messages are answered. They are client input, so nothing about their form is assumed."""

import base64
import re
import tempfile
from pathlib import Path
from typing import Any

from encdec import InputError

from .engine import Engine
from .session import Session

MOST_CHANGES = 200


def _typed(message: Any, key: str, kind: type) -> Any:
    """A field of a message, or an empty one if it is missing or of another kind."""
    value = message.get(key) if isinstance(message, dict) else None
    return value if isinstance(value, kind) else kind()


class Desk:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    def view(self, message: Any) -> dict[str, Any]:
        return self._session(message).draw() | {"number": _typed(message, "number", int)}

    def errand(self, message: Any) -> dict[str, Any]:
        """A download or an action. Neither draws anything, so a later view cannot replace it."""
        try:
            reply = self._run(self._session(message), message)
        except InputError as error:
            reply = {"fault": str(error)}
        return reply | {"number": _typed(message, "number", int)}

    def _session(self, message: Any) -> Session:
        session = Session(self.engine, _typed(message, "settings", dict))
        for changes in _typed(message, "changes", list)[-MOST_CHANGES:]:
            session.change(changes if isinstance(changes, dict) else {})
        return session

    def _run(self, session: Session, message: Any) -> dict[str, Any]:
        if name := _typed(message, "download", str):
            content = session.download(name)
            return {"download": self.engine.files.publish(name, lambda: content)}
        action, file = _typed(message, "action", str), _typed(message, "file", dict)
        if not file:
            return {"set": session.act(action, _typed(message, "given", str) or None)}
        with tempfile.TemporaryDirectory() as folder:
            name = re.sub(r"[^\w .()-]", "_", _typed(file, "name", str))[-60:].strip(". ") or "upload"
            try:
                (Path(folder) / name).write_bytes(base64.b64decode(_typed(file, "content", str)))
            except ValueError:
                raise InputError("The file did not arrive whole. Upload it again.") from None
            return {"set": session.act(action, Path(folder) / name)}
