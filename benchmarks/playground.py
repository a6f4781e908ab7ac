"""The Playground in Chromium, on both hosts: how soon it learns, how it answers, its memory, and its lessons."""

import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np
from playwright.sync_api import Browser

import encdec
from demo.page.tabs.learning.playground.choices import Choices
from demo.page.tabs.learning.playground.lessons import LESSONS, Outcome
from demo.site.build import build_site
from encdec.playground.tasks import TASKS
from scripts.browser import Visitor, chromium, server
from scripts.static_host import static_host

from . import plain_loop
from .inputs import sources
from .memory import private
from .report import Rows, seconds, target

SEEDS, MINUTES, PHRASES = 10, 10, 20
LONGEST_WAIT = 180  # seconds, for a task to be learnt

# Presses Play, and then Pause once 90% are right. A pause has been answered when its last frame has come.
_PLAY = """async (patience) => {
  const widget = document.querySelector('[data-widget="playground"]');
  const [button, exact] = ['[data-tool="play"]', '[data-part="exact"]'].map((part) => widget.querySelector(part));
  const wait = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
  const learnt = Promise.withResolvers();
  const frames = [];
  let steps = widget.dataset.steps;
  const observer = new MutationObserver(() => {
    if (widget.dataset.steps === steps) return;
    steps = widget.dataset.steps;
    frames.push(performance.now());
    if (parseInt(exact.textContent) >= 90) learnt.resolve();
  });
  observer.observe(widget, { attributeFilter: ["data-steps"] });
  const start = performance.now();
  button.click();
  await Promise.race([learnt.promise, wait(1000 * patience)]);
  const [seconds, count, taken] = [(performance.now() - start) / 1000, frames.length, Number(steps)];
  const pauses = [];
  for (let i = 0; i < 5; i++) {
    await wait(400 + 37 * i);
    const pressed = performance.now();
    button.click();
    await wait(800);
    pauses.push(Math.max(frames.at(-1) - pressed, 0));
    if (i < 4) button.click();
  }
  observer.disconnect();
  return [seconds, taken, count / seconds, Math.max(...pauses)];
}"""
# Starts a second Python from the site's own files, and runs some code in it.
_IN_PYODIDE = """async (code) => {
  const site = JSON.parse(document.getElementById("ed-site").textContent);
  const base = new URL(".", location.href).href;
  const script = (name) => import(new URL(site.scripts.find((path) => path.endsWith(`/${name}.js`)), base));
  const [{ download }, { PARTS, startPython }] = await Promise.all(["pieces", "python"].map(script));
  const part = (name) => download(base, site.parts[name]);
  const python = await startPython(await Promise.all(PARTS.map(part)));
  for (const name of ["libraries", "code"]) {
    const bytes = new Uint8Array(await part(name));
    let at = bytes.indexOf(10) + 1;
    for (const [path, size] of JSON.parse(new TextDecoder().decode(bytes.subarray(0, at)))) {
      python.FS.mkdirTree(`/site/${path}`.replace(/[^/]*$/, ""));
      python.FS.writeFile(`/site/${path}`, bytes.subarray(at, (at += size)));
    }
  }
  python.runPython("import sys; sys.path.insert(0, '/site')");
  return python.runPython(code);
}"""


class Played(NamedTuple):
    seconds: float  # until 90% of the unseen inputs are wholly right
    steps: int
    frames_a_second: float
    slowest_pause: float  # milliseconds


def play(visitor: Visitor, task: str) -> Played:
    """At the task's own settings, once the host has answered for the first time."""
    visitor.set(tab="playground", play_task=task)
    visitor.page.get_by_role("button", name="Take one step").click()
    visitor.page.wait_for_selector('[data-widget="playground"][data-steps="1"]')
    return Played(*visitor.page.evaluate(_PLAY, LONGEST_WAIT))


def opening(visitor: Visitor, host: str, reference: float, most: float) -> Rows:
    found = play(visitor, "sort")
    learnt = [
        f"{found.seconds:.1f} s, {found.steps} steps",
        f"{reference:.1f} s",
        f"{found.seconds / reference:.2f}×",
    ]
    frames, pause = found.frames_a_second, found.slowest_pause
    return [
        [f"Sorting is 90% right, {host}", *learnt, target(found.seconds, at_most=most, unit=" s")],
        [f"Frames a second, {host}", f"{frames:.1f}", "", "", target(frames, at_least=5, unit="")],
        [
            f"The slowest of five pauses, {host}",
            f"{pause:.0f} ms",
            "",
            "",
            target(pause, at_most=200, unit=" ms"),
        ],
    ]


def reference_in_site(visitor: Visitor) -> float:
    code = Path(plain_loop.__file__).read_text("utf-8")
    return visitor.page.evaluate(_IN_PYODIDE, f"{code}\nseconds_to_sort()")


def other_task(visitor: Visitor, task: str) -> list[str]:
    found = play(visitor, task)
    learnt, verdict = (
        f"{found.seconds:.0f} s, {found.steps:,} steps",
        target(found.seconds, at_most=120, unit=" s"),
    )
    return [f"“{TASKS[task].label}” is 90% right, in the site", learnt, "", "", verdict]


def beside_a_run(trainer: Visitor, other: Visitor, phrases: Sequence[str]) -> list[str]:
    """Another visitor's translations, by turns with and without a run."""
    times: dict[bool, list[float]] = {True: [], False: []}
    for i, phrase in enumerate(phrases):
        trainer.page.locator('[data-tool="play"]').click()
        time.sleep(0.4)
        times[i % 2 == 0].append(1000 * seconds(lambda: other.set(text=phrase)))  # noqa: B023
    busy, idle = median(times[True]), median(times[False])
    return [
        "Another visitor's translation, during a run",
        f"{busy:.0f} ms",
        f"{idle:.0f} ms",
        f"{busy / idle:.2f}×",
        "",
    ]


def tab_memory(browser: Browser) -> int:
    """Of the largest tab, in whose process its worker runs too."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    return max(private(process["id"]) for process in processes if process["type"] == "renderer")


def memory(visitor: Visitor, what: str, size: Callable[[], int], minutes: float = MINUTES) -> list[str]:
    """The least in the last fifth of a run against that in its second, so that garbage does not count."""
    visitor.set(tab="playground", play_task="sort", play_seed=1)
    visitor.page.locator('[data-tool="play"]').click()
    sizes = []
    for _ in range(50):
        visitor.page.wait_for_timeout(minutes * 60_000 / 50)
        sizes.append(size() / 1e6)
    visitor.page.get_by_role("button", name="Pause").click()
    early, late = min(sizes[10:20]), min(sizes[40:])
    name = f"Memory of {what}, late against early in {minutes:g} minutes of training"
    return [
        name,
        f"{late:.0f} MB",
        f"{early:.0f} MB",
        f"{late / early:.2f}×",
        target(late / early, at_most=1.05),
    ]


@cache
def _outcomes(chosen: Choices) -> dict[int, Outcome]:
    """At each number of steps for which a lesson runs these settings."""
    run, found = chosen.start(), {}
    lengths = np.array([pair.length for pair in run.data.unseen])
    first = run.score(run.data.unseen).loss
    for steps in sorted({lesson.steps for lesson in LESSONS.values() if lesson.shows(chosen)}):
        loss, right, _ = run.train(steps - run.steps).score(run.data.unseen)
        found[steps] = Outcome(right.mean(), right[lengths == lengths.max()].mean(), first, loss)
    return found


def lessons() -> Rows:
    rows = []
    for lesson in LESSONS.values():
        true = sum(
            lesson.holds(*(_outcomes(run._replace(seed=seed))[lesson.steps] for run in lesson.runs))
            for seed in range(SEEDS)
        )
        verdict = target(true, at_least=0.9 * SEEDS, unit="")
        rows.append([f"Seeds for which “{lesson.label}” is true", f"{true} of {SEEDS}", "", "", verdict])
    return rows


def measure(data: Path) -> Rows:
    rows: list[Sequence[str]] = [["What", "The Playground", "Reference", "Ratio", "Target"]]
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        build_site(encdec.load(), site := Path(folder, "site"))
        with static_host(site) as host:
            visitor = Visitor(browser, host.url).open()
            visitor.page.wait_for_selector('html[data-model="ready"]')
            rows += opening(visitor, "in the site", reference_in_site(visitor), 15)
            rows += [other_task(visitor, task) for task in TASKS if task != "sort"]
            rows.append(memory(visitor, "the site's tab", lambda: tab_memory(browser)))
            visitor.page.close()
        with server(stdout=subprocess.DEVNULL) as (url, process):
            visitor, other = Visitor(browser, url).open(), Visitor(browser, url).open()
            rows += opening(visitor, "on the server", plain_loop.seconds_to_sort(), 6)
            rows.append(beside_a_run(visitor, other, sources(data, PHRASES)))
            rows.append(memory(visitor, "the server", lambda: private(process.pid)))
    return [*rows, *lessons()]
