"""The page in Chromium, driven as a visitor would: for the tests, the screenshots and the benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import time
from base64 import b64decode
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import numpy as np
from playwright.sync_api import Browser, Locator, sync_playwright
from scipy.spatial import KDTree

DESKTOP, PHONE, SMALL_PHONE = (1280, 800), (390, 844), (360, 740)
_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# Counts answers drawn and actions done, so it rises whenever the server has been heard.
_SERIAL = "((d) => Number(d?.serial || 0) + Number(d?.actionsDone || 0))(document.querySelector('#ed-page')?.dataset)"
DRAWN = f"""(before) => {{
  const {{ state, actions = "0" }} = document.querySelector('#ed-page')?.dataset || {{}};
  return state === 'drawn' && actions === "0" && {_SERIAL} > before;
}}"""
_NUDGE = """async () => {
  document.body.dispatchEvent(new Event('wheel'));
  document.querySelector('.network')?.getAnimations({ subtree: true }).forEach((fade) => fade.cancel());
}"""
# Changes settings as any of the page's own buttons does.
SET = """(set) => {
  const button = document.createElement('button');
  button.dataset.send = JSON.stringify({ set });
  document.querySelector('#ed-page').append(button);
  button.click();
  button.remove();
}"""


def find_chromium() -> str | None:
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=_FLAGS)


@contextmanager
def server(
    command: Sequence[str] = (sys.executable, "-m", "encdec", "demo"), **options: Any
) -> Iterator[tuple[str, "subprocess.Popen[bytes]"]]:
    """Run a command that serves the page on a free loopback port. Yields once the page is served."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    place = {"GRADIO_SERVER_NAME": "127.0.0.1", "GRADIO_SERVER_PORT": str(port)}
    url, deadline = f"http://127.0.0.1:{port}/", time.monotonic() + 180
    with subprocess.Popen(command, env=options.pop("env", os.environ) | place, **options) as process:
        try:
            while True:
                try:
                    build_opener(ProxyHandler({})).open(url).close()
                    break
                except OSError:
                    if process.poll() is not None or time.monotonic() > deadline:
                        raise
                    time.sleep(0.02)
            yield url, process
        finally:
            process.terminate()


class Visitor:
    def __init__(
        self,
        browser: Browser,
        url: str,
        size: tuple[int, int] = DESKTOP,
        dark: bool = False,
        touch: bool = False,
    ) -> None:
        self.url = url
        self.page = browser.new_page(
            viewport={"width": size[0], "height": size[1]},
            color_scheme="dark" if dark else "light",
            has_touch=touch,
        )
        self.page.set_default_timeout(120_000)
        self.requests: list[str] = []
        self.errors: list[str] = []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))

    @property
    def panel(self) -> Locator:
        return self.page.locator("#ed-view")

    @property
    def box(self) -> Locator:
        return self.page.locator("#ed-source")

    @property
    def serial(self) -> int:
        """That of the answer on screen."""
        return self.page.evaluate(_SERIAL)

    @property
    def translation(self) -> str:
        return self.page.locator("#ed-answer .translation").inner_text()

    @contextmanager
    def redrawn(self) -> Iterator[None]:
        """Wait, after the block, until the server's next answer is on screen with its charts."""
        before = self.serial
        yield
        self.page.wait_for_function(DRAWN, arg=before)

    def arrive(self, **settings: Any) -> "Visitor":
        """Follow a link, and touch nothing."""
        self.page.goto(f"{self.url}?{urlencode(settings)}")
        self.page.wait_for_function(DRAWN, arg=0)
        return self

    def open(self, **settings: Any) -> "Visitor":
        """As `arrive`, and then a nudge of the wheel, which ends the Network view's playing."""
        self.arrive(**settings).page.evaluate(_NUDGE)
        return self

    def reload(self) -> None:
        self.page.reload()
        self.page.wait_for_function(DRAWN, arg=0)

    def set(self, **settings: Any) -> None:
        """Change settings without loading the page again."""
        with self.redrawn():
            self.request(**settings)

    def request(self, **settings: Any) -> None:
        """As `set`, without waiting for the answer."""
        self.page.evaluate(SET, settings)

    def type(self, text: str, label: str = "", key: str = "Enter") -> None:
        box = self.page.get_by_label(label).and_(self.page.locator("input, textarea")) if label else self.box
        box.fill(text)
        with self.redrawn():
            box.press(key)

    def press(self, name: str, role: Any = "button") -> None:
        """An example is also found in the menu of further ones."""
        control = self.page.get_by_role(role, name=name, exact=True)
        more = self.page.locator("#ed-chips .menu", has=self.page.get_by_label(name, exact=True))
        if more.count() and not control.count():
            more.locator("summary").click()
        with self.redrawn():
            control.first.click()

    def share(self, name: str) -> None:
        """Press a button of the Share menu."""
        self.panel.locator(".share > summary").click()
        self.panel.locator(".share").get_by_role("button", name=name, exact=True).first.click()

    def upload(self, path: Path, button: str = "Upload a file") -> None:
        with self.redrawn():
            with self.page.expect_file_chooser() as chooser:
                self.page.get_by_role("button", name=button).click()
            chooser.value.set_files(path)

    def download(self, name: str, kind: str = "") -> Path:
        """A file from the Share menu: by its name, or a chart's picture by the chart's name and `kind`."""
        self.panel.locator(".share > summary").click()
        wanted = f'[data-of="{name}"][data-image="{kind}"]' if kind else f"[data-send*='\"{name}\"']"
        with self.page.expect_download() as pending:
            self.panel.locator(f".share {wanted}").click()
        return pending.value.path()

    def chart(self, name: str) -> Locator:
        return self.panel.locator(f'.chart[data-name="{name}"]')

    def drawn(self, chart: str, trace: str, key: str) -> Any:
        """The values that a chart holds for one trace."""
        found = self.chart(chart).evaluate(
            "(plot, [name, key]) => plot.data.find((t) => t.name === name)[key]", [trace, key]
        )
        if not isinstance(found, dict):
            return found
        return np.frombuffer(b64decode(found["bdata"]), "f4").reshape([*map(int, found["shape"].split(","))])

    def on_map(self, name: str, expression: str) -> Any:
        """The value of an expression over what a map shows, once it is at rest. See `shown` in map/widget.js."""
        drawn = self.chart(name).element_handle()
        self.page.wait_for_function("(map) => map.shown && !map.shown.moving", arg=drawn)
        return drawn.evaluate(f"({{ shown: {{ view, cloud, marks, labels, lit, lasso }} }}) => {expression}")

    def loneliest(self) -> int:
        """Of the map's dots that no label covers, since a click there chooses the label."""
        boxes = np.array(self.on_map("map", "labels.map(({ box }) => box)"))
        places = np.array(
            self.on_map("map", "cloud.all.map((i) => [view.x(cloud.x[i]), view.y(cloud.y[i])])")
        )
        covered = ((boxes[:, :2] - 1 <= places[:, None]) & (places[:, None] <= boxes[:, 2:] + 1)).all(axis=2)
        return int(np.argmax(KDTree(places).query(places, 2)[0][:, 1] * ~covered.any(axis=1)))

    def pixel(self, chart: str, x: float, y: float, axis: str = "yaxis") -> tuple[float, float]:
        if self.chart(chart).get_attribute("data-widget") == "map":
            self.chart(chart).evaluate(
                "(map) => map.scrollIntoView({ block: 'nearest', behavior: 'instant' })"
            )
            box = self.chart(chart).evaluate("(map) => map.getBoundingClientRect().toJSON()")
            across, down = self.on_map(chart, f"[view.x({x}), view.y({y})]")
            return box["x"] + across, box["y"] + down
        left, top = self.chart(chart).evaluate(
            """(plot, [x, y, axis]) => {
              const { xaxis, [axis]: yaxis } = plot._fullLayout;
              const [left, top] = [xaxis._offset + xaxis.d2p(x), yaxis._offset + yaxis.d2p(y)];
              plot.parentElement.scrollLeft = left - 100;
              plot.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
              const box = plot.getBoundingClientRect();
              return [box.left + left, box.top + top];
            }""",
            [float(x), float(y), axis],
        )
        return left, top

    def click_point(self, chart: str, x: float, y: float, axis: str = "yaxis") -> None:
        self.page.mouse.move(*self.pixel(chart, x, y, axis), steps=2)
        self.page.wait_for_timeout(600)  # Plotly reports a click on whatever it has hovered
        with self.redrawn():
            self.page.mouse.down()
            self.page.mouse.up()
