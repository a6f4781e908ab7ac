"""The page in Chromium beside a Gradio page that only echoes; launch time; and the server's memory."""

import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import Locator

from demo.tabs import VIEWS
from scripts.browser import DRAWN, Visitor, chromium, server

from .inputs import sources
from .memory import resident
from .report import Rows, seconds

ECHO = """
import gradio as gr
with gr.Blocks(analytics_enabled=False) as page:
    text, button, echo = gr.Textbox(elem_id="text"), gr.Button(elem_id="go"), gr.Textbox(elem_id="echo")
    button.click(lambda text: text, text, echo)
page.queue().launch(quiet=True, ssr_mode=False)
"""
# Timed inside the page, from the event to the first frame in which the answer is there.
STOPWATCH = """(element, [event, value]) => {
  window.stopwatch = new Promise((resolve) => element.addEventListener(event, () => {
    const start = performance.now();
    const look = () => ((CONDITION)(value) ? resolve(performance.now() - start) : requestAnimationFrame(look));
    look();
  }, { once: true, capture: true }));
}"""
TABS = {"candidates": "Candidates", "gates": "Gates", "map": "Phrase map", "intervene": "Experiments"}
ROUNDS = 20


def _arm(element: Locator, event: str, condition: str, value: object) -> None:
    element.page.wait_for_timeout(300)
    element.evaluate(STOPWATCH.replace("CONDITION", condition), [event, value])


def _launch() -> float:
    start = time.perf_counter()
    with server(stdout=subprocess.DEVNULL):
        return time.perf_counter() - start


def measure(data: Path) -> Rows:
    imports = partial(
        subprocess.run, [sys.executable, "-c", "import os, torch, gradio; os._exit(0)"], check=True
    )
    launch, importing = map(median, zip(*((_launch(), seconds(imports)) for _ in range(5)), strict=True))
    rows, phrases = [["What", "encdec", "Reference", "Ratio", "Target"]], sources(data, 200)
    with (
        server(stdout=subprocess.DEVNULL) as (url, process),
        server([sys.executable, "-c", ECHO]) as (echo_url, _),
        chromium() as browser,
    ):
        visitor, echo = Visitor(browser, url), browser.new_page()
        echo.goto(echo_url)
        for view, name in TABS.items():
            box, times = visitor.open(tab=view).box, []
            for phrase in (phrases.pop() for _ in range(ROUNDS)):
                box.fill(phrase)
                _arm(box, "keydown", DRAWN, visitor.serial)
                box.press("Enter")
                ours = visitor.page.evaluate("stopwatch")
                echo.locator("#text textarea").fill(phrase)
                _arm(
                    echo.locator("#go"),
                    "click",
                    "(v) => document.querySelector('#echo textarea').value === v",
                    phrase,
                )
                echo.locator("#go").click()
                times.append((ours, echo.evaluate("stopwatch")))
            ours, theirs = map(median, zip(*times, strict=True))
            ratio = f"{ours / theirs:.1f}×"
            rows.append(
                [f"Enter to {name} drawn", f"{ours:.0f} ms", f"echo: {theirs:.0f} ms", ratio, "at most 2.5×"]
            )
        for view in VIEWS:
            visitor.open(tab=view, projection="pca")
        peak = resident(process.pid, peak=True)
    ratio = f"{launch / importing:.2f}×"
    return [
        *rows,
        [
            "Launch to first page served",
            f"{launch:.1f} s",
            f"imports: {importing:.1f} s",
            ratio,
            "at most 1.5×",
        ],
        ["Peak memory, after every view", f"{peak / 1e9:.2f} GB", "", "", "under 1.2 GB"],
    ]
