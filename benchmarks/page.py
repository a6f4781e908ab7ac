"""The page in Chromium beside a Gradio page that only echoes; launch time; and the server's memory."""

import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import Locator

from demo.page.tabs import VIEWS
from scripts.browser import DRAWN, Visitor, chromium, server

from .inputs import sources
from .memory import resident
from .report import Rows, seconds, target

# Enter sends the text by the page's own kind of event, and the reply is put on the screen.
ECHO = """
import gradio as gr
from starlette.middleware import Middleware
from demo.server.scripts import WithModules
from demo.server.wiring import TRANSPORT, add_line

HEAD = f'''<script type="module">
const {{ ask }} = await {TRANSPORT};
addEventListener("keydown", async ({{ key, target }}) => {{
  if (key !== "Enter") return;
  document.querySelector("#echo").textContent = (await ask("echo", {{ text: target.value }})).text;
}});
</script>'''
with gr.Blocks(analytics_enabled=False) as page:
    gr.HTML('<input id="text"><p id="echo"></p>')
    add_line("echo", lambda message, page: message, 1)
app = {"middleware": [Middleware(WithModules)]}
page.queue().launch(quiet=True, ssr_mode=False, run_history=False, head=HEAD, app_kwargs=app)
"""
ECHOED = "(text) => document.querySelector('#echo').textContent === text"
# Timed inside the page, from the key to the end of the first frame in which the answer is there.
STOPWATCH = """(box, value) => {
  window.stopwatch = new Promise((resolve) => box.addEventListener("keydown", () => {
    const start = performance.now();
    const stop = () => resolve(performance.now() - start);
    const look = () => ((CONDITION)(value) ? setTimeout(stop) : requestAnimationFrame(look));
    requestAnimationFrame(look);
  }, { once: true, capture: true }));
}"""
_TYPE_AND_ENTER = """(box, phrase) => {
  box.value = phrase;
  box.dispatchEvent(new InputEvent("input", { bubbles: true }));
  box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true, cancelable: true }));
}"""
TARGETS = {
    "candidates": ("Candidates", 2),
    "network": ("Network", 3),
    "gates": ("Gates", 3),
    "map": ("the map", 3),
}
ROUNDS, LAUNCHES = 20, 3


def enter(box: Locator, phrase: str, condition: str, value: object) -> float:
    """Milliseconds from Enter until `condition` holds of `value`. No preview comes before it."""
    box.focus()
    box.page.wait_for_timeout(250)  # for both pages to come to rest
    box.evaluate(STOPWATCH.replace("CONDITION", condition), value)
    box.evaluate(_TYPE_AND_ENTER, phrase)
    return box.page.evaluate("stopwatch")


def _launch() -> float:
    start = time.perf_counter()
    with server(stdout=subprocess.DEVNULL):
        return time.perf_counter() - start


def measure(data: Path) -> Rows:
    imports = partial(
        subprocess.run, [sys.executable, "-c", "import os, torch, gradio; os._exit(0)"], check=True
    )
    launch, importing = map(
        median, zip(*((_launch(), seconds(imports)) for _ in range(LAUNCHES)), strict=True)
    )
    rows, phrases = [["What", "encdec", "Reference", "Ratio", "Target"]], sources(data, len(TARGETS) * ROUNDS)
    with (
        server(stdout=subprocess.DEVNULL) as (url, process),
        server([sys.executable, "-c", ECHO]) as (echo_url, _),
        chromium() as browser,
    ):
        visitor, echo = Visitor(browser, url), browser.new_page()
        echo.goto(echo_url)
        for view in VIEWS:
            visitor.open(tab=view, projection="pca")
        for view, (name, most) in TARGETS.items():
            visitor.open(tab=view)
            times = [
                (
                    enter(visitor.box, text, DRAWN, visitor.serial),
                    enter(echo.locator("#text"), text, ECHOED, text),
                )
                for text in (phrases.pop() for _ in range(ROUNDS))
            ]
            ours, theirs = map(median, zip(*times, strict=True))
            ratio = ours / theirs
            rows.append(
                [
                    f"Enter to {name} drawn",
                    f"{ours:.0f} ms",
                    f"echo: {theirs:.0f} ms",
                    f"{ratio:.1f}×",
                    target(ratio, at_most=most),
                ]
            )
        peak = resident(process.pid, peak=True) / 1e9
    ratio = launch / importing
    return [
        *rows,
        [
            "Launch to first page served",
            f"{launch:.1f} s",
            f"imports: {importing:.1f} s",
            f"{ratio:.2f}×",
            target(ratio, at_most=1.5),
        ],
        ["Peak memory, after every view", f"{peak:.2f} GB", "", "", target(peak, at_most=1.2, unit=" GB")],
    ]
