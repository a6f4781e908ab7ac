"""Gradio fetches addresses that a visitor names. These refuse such a request before any of Gradio's code sees it."""

import json
import re
from typing import Any

from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_RELAYED = re.compile(r"(?i)/(?:proxy=|file[=/]\s*https?:)")


class NoRelay:
    """Gradio's file route fetches any address that it is given, and streams it back."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and _RELAYED.search(scope["path"]):
            await PlainTextResponse("encdec serves only its own files.", 403)(scope, receive, send)
        else:
            await self.app(scope, receive, send)


class NoFiles:
    """Gradio takes any object with a "path" for a file, and fetches it. So a body must be JSON that has none."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        try:
            body = await Request(scope, receive).body()
        except ClientDisconnect:
            return
        if body and not _is_json_without_files(body):
            await JSONResponse({"error": "encdec takes text, not files."}, 400)(scope, receive, send)
        else:
            await self.app(scope, _replaying(body, receive), send)


def _is_json_without_files(body: bytes) -> bool:
    try:
        json.loads(body, object_hook=_refuse_file)
    except (ValueError, RecursionError):
        return False
    return True


def _refuse_file(fields: dict[str, Any]) -> None:
    if "path" in fields:
        raise ValueError("It is shaped like a file.")


def _replaying(body: bytes, receive: Receive) -> Receive:
    """A `receive` that first gives the body, which has been read already."""
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def receive_again() -> Message:
        if unread:
            return unread.pop()
        return await receive()

    return receive_again
