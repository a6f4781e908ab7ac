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
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url = f"{self.origin}/{quote(site.name)}/"
        self.asked: list[str] = []
        self.sent = 0  # bytes
        self.status = 200  # any other is the answer to every request
        # Given a request's path and its file, what is sent. It may wait, or cut the file short.
        self.meddle: Callable[[str, bytes], bytes] = lambda path, content: content
        # The habits of real hosts.
        self.extra_headers: dict[str, str] = {}
        self.types: dict[str, str] = {}  # by suffix, in place of the right ones
        self.fallback = ""  # the path that is sent for a missing file, in place of an error
        self.large_files_from = ""  # the origin to which requests for .bin files are redirected


class _Handler(SimpleHTTPRequestHandler):
    server: StaticHost

    def log_message(self, *_: Any) -> None:
        self.server.asked.append(self.path)

    def do_GET(self) -> None:
        if self.server.status != 200:
            self.send_error(self.server.status)
        elif self.server.large_files_from and self.path.endswith(".bin"):
            self.send_response(302)
            self.send_header("Location", self.server.large_files_from + self.path)
            self.end_headers()
        else:
            if self.server.fallback and not Path(self.translate_path(self.path)).exists():
                self.path = self.server.fallback
            super().do_GET()

    def guess_type(self, path: Any) -> str:
        return self.server.types.get(Path(path).suffix) or super().guess_type(path)

    def end_headers(self) -> None:
        for name, value in self.server.extra_headers.items():
            self.send_header(name, value)
        super().end_headers()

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
