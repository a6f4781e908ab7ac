"""Telling when a visitor has left, so that what they asked for is not computed.

A page posts each request to Gradio's queue, and keeps one stream open until all its answers have come. Closing or
reloading the page cuts that stream. Gradio's `unload` event would tell the same, but holds a connection for as long as
a page is open, and a browser allows only six to one server.
"""

import json
from contextlib import suppress

from starlette.datastructures import QueryParams
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .workers import Workers


class Departures:
    """Middleware that tells the workers of each page that comes or leaves."""

    def __init__(self, app: ASGIApp, workers: Workers) -> None:
        self.app, self.workers = app, workers

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "")
        if path.endswith("/queue/join"):
            await self._watch_request(scope, receive, send)
        elif path.endswith("/queue/data"):
            await self._watch_stream(scope, receive, send)
        else:
            await self.app(scope, receive, send)

    async def _watch_request(self, scope: Scope, receive: Receive, send: Send) -> None:
        body = bytearray()

        async def receive_and_read() -> Message:
            message = await receive()
            body.extend(message.get("body", b""))
            if message["type"] == "http.request" and not message.get("more_body"):
                with suppress(ValueError, LookupError, TypeError):  # Gradio will refuse it
                    self.workers.page_came(json.loads(body)["session_hash"])
            return message

        await self.app(scope, receive_and_read, send)

    async def _watch_stream(self, scope: Scope, receive: Receive, send: Send) -> None:
        page = QueryParams(scope["query_string"]).get("session_hash")
        ended = False  # by the server, after which a disconnection is the usual thing

        async def send_and_watch(message: Message) -> None:
            nonlocal ended
            if message["type"] == "http.response.body" and not message.get("more_body"):
                ended = True
            await send(message)

        async def receive_and_watch() -> Message:
            message = await receive()
            if page and message["type"] == "http.disconnect" and not ended:
                self.workers.page_left(page)
            return message

        await self.app(scope, receive_and_watch, send_and_watch)
