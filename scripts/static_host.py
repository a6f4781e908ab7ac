"""A plain file server on loopback, which keeps an account of what it sends: for the site's tests and benchmark."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import quote


class StaticHost(ThreadingHTTPServer):
    def __init__(self, site: Path) -> None:
        """It serves the folder above, so that the site has a path of its own."""
        super().__init__(("127.0.0.1", 0), partial(_Handler, directory=str(site.parent)))
        self.url = f"http://127.0.0.1:{self.server_port}/{quote(site.name)}/"
        self.asked: list[str] = []
        self.sent = 0  # bytes
        self.status = 200  # any other is the answer to every request
        # Given a request's path and its file, what is sent. It may wait, or cut the file short.
        self.meddle: Callable[[str, bytes], bytes] = lambda path, content: content


class _Handler(SimpleHTTPRequestHandler):
    server: StaticHost

    def log_message(self, *_: Any) -> None:
        self.server.asked.append(self.path)

    def do_GET(self) -> None:
        return super().do_GET() if self.server.status == 200 else self.send_error(self.server.status)

    def copyfile(self, source: Any, outputfile: Any) -> None:
        content = self.server.meddle(self.path, source.read())
        self.server.sent += len(content)
        with suppress(ConnectionError):
            outputfile.write(content)


@contextmanager
def static_host(site: Path) -> Iterator[StaticHost]:
    with StaticHost(site) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        try:
            yield host
        finally:
            host.shutdown()
