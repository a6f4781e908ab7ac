"""The Playground in Chromium, on both hosts: how soon it learns, and how it answers."""

import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

import encdec
from demo.site.build import build_site
from encdec.playground.tasks import TASKS
from scripts.browser import Visitor, chromium, server
from scripts.static_host import static_host

from . import plain_loop
from .inputs import sources
from .report import Rows, seconds, target

PHRASES = 20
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


def measure(data: Path) -> Rows:
    rows: list[Sequence[str]] = [["What", "The Playground", "Reference", "Ratio", "Target"]]
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        build_site(encdec.load(), site := Path(folder, "site"))
        with static_host(site) as host, server(stdout=subprocess.DEVNULL) as (url, _):
            in_site = Visitor(browser, host.url).open(tab="playground")
            in_site.page.wait_for_selector('html[data-model="ready"]')
            visitor, other = (
                Visitor(browser, url).open(tab="playground"),
                Visitor(browser, url).open(tab="candidates"),
            )
            rows += opening(in_site, "in the site", reference_in_site(in_site), 15)
            rows += [other_task(in_site, task) for task in TASKS if task != "sort"]
            rows += opening(visitor, "on the server", plain_loop.seconds_to_sort(), 6)
            rows.append(beside_a_run(visitor, other, sources(data, PHRASES)))
    return rows
