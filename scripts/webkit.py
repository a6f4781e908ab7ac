"""The page in WebKit, which is Safari's engine, through Debian's webkit2gtk-driver and xvfb."""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from base64 import b64decode
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.request import ProxyHandler, Request, build_opener

from .browser import DRAWN, SET

PATIENCE = 180  # seconds


def has_webkit() -> bool:
    """Whether the driver and a screen for it are installed."""
    return all(map(shutil.which, ("WebKitWebDriver", "xvfb-run")))


def _call(url: str, body: object = None, method: str | None = None) -> Any:
    """One request of the W3C WebDriver protocol."""
    data = None if body is None else json.dumps(body).encode()
    request = Request(url, data, {"Content-Type": "application/json"}, method=method)
    try:
        with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE) as response:
            return json.load(response)["value"]
    except HTTPError as error:
        raise RuntimeError(f"WebKit: {error.read().decode()}") from None


class WebKit:
    """One window."""

    def __init__(self, session: str) -> None:
        self._session = session

    def evaluate(self, expression: str) -> Any:
        """The value of a JavaScript expression, or of the promise that it gives."""
        return _call(f"{self._session}/execute/sync", {"script": f"return ({expression})", "args": []})

    def wait_for(self, expression: str) -> None:
        """Until it is true."""
        deadline = time.monotonic() + PATIENCE
        while not self.evaluate(f"Boolean({expression})"):
            if time.monotonic() > deadline:
                raise TimeoutError(f"{expression}\n{self.evaluate('document.body.innerText')}")
            time.sleep(0.1)

    def open(self, url: str) -> None:
        """Load the page, and wait until it is drawn."""
        _call(f"{self._session}/url", {"url": url})
        self.wait_for(f"({DRAWN})(0)")

    def set(self, **settings: Any) -> None:
        """Change settings, and wait until the answer is drawn."""
        before = self.evaluate("Number(document.querySelector('#ed-page').dataset.serial)")
        self.evaluate(f"({SET})({json.dumps(settings)})")
        self.wait_for(f"({DRAWN})({before})")

    def drag(self, start: tuple[int, int], end: tuple[int, int]) -> None:
        """With the mouse, between two points of the window."""
        actions = [
            {"type": "pointerMove", "x": start[0], "y": start[1]},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerMove", "x": (start[0] + end[0]) // 2, "y": (start[1] + end[1]) // 2},
            {"type": "pointerMove", "x": end[0], "y": end[1]},
            {"type": "pointerUp", "button": 0},
        ]
        _call(
            f"{self._session}/actions", {"actions": [{"type": "pointer", "id": "mouse", "actions": actions}]}
        )

    def resize(self, width: int, height: int) -> None:
        """The whole window, with its toolbar."""
        _call(f"{self._session}/window/rect", {"width": width, "height": height})

    def screenshot(self) -> bytes:
        """As PNG."""
        return b64decode(_call(f"{self._session}/screenshot"))


def _wait_until_listening(url: str, driver: "subprocess.Popen[bytes]") -> None:
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            _call(f"{url}/status")
            return
        except URLError:
            if driver.poll() is not None or time.monotonic() > deadline:
                raise
            time.sleep(0.1)


@contextmanager
def webkit() -> Iterator[WebKit]:
    """Start the browser on a screen of its own, and end all of it afterwards."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1400x1000x24"]
    command = [*screen, "WebKitWebDriver", "--host=127.0.0.1", f"--port={port}"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, start_new_session=True) as driver:
        try:
            _wait_until_listening(url, driver)
            wanted = {"capabilities": {"alwaysMatch": {"proxy": {"proxyType": "direct"}}}}
            session = f"{url}/session/{_call(f'{url}/session', wanted)['sessionId']}"
            yield WebKit(session)
        finally:
            os.killpg(driver.pid, signal.SIGTERM)
