"""Serving a finished site to this machine alone, to try it."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from encdec import InputError

LOOPBACK = "127.0.0.1"
# Python would ask the system, and Windows often calls a script plain text, which browsers refuse to run.
FILE_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".png": "image/png",
    ".wasm": "application/wasm",
}


class _Handler(SimpleHTTPRequestHandler):
    def guess_type(self, path: Any) -> str:
        return FILE_TYPES.get(Path(path).suffix.lower(), "application/octet-stream")

    def list_directory(self, path: Any) -> None:
        self.send_error(HTTPStatus.NOT_FOUND)

    def handle(self) -> None:
        with suppress(ConnectionError):  # a page that is closed in the middle of a download
            super().handle()

    def log_message(self, *_: Any) -> None:
        pass


def serve_site(folder: Path, port: int, ready: Callable[[str], object]) -> None:
    """Serve until Ctrl-C, on a free port if `port` is 0. `ready` is given the address."""
    try:
        server = ThreadingHTTPServer((LOOPBACK, port), partial(_Handler, directory=str(folder)))
    except OSError as error:
        raise InputError(
            f"Cannot listen on port {port}: it is in use or not allowed. Choose another --port."
        ) from error
    with server, suppress(KeyboardInterrupt):
        ready(f"http://{LOOPBACK}:{server.server_port}/")
        server.serve_forever()
