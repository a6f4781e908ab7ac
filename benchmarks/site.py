"""The static site in Chromium, beside the Gradio page: its answers, its downloads, its speed and its memory."""

import csv
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser

import encdec
from demo.page.resources.lists import MAX_PHRASES
from demo.page.tabs import VIEWS
from demo.site.build import build_site
from scripts.browser import DRAWN, Visitor, chromium, server
from scripts.static_host import StaticHost, static_host

from .inputs import sources
from .memory import private, resident
from .page import enter
from .report import Rows, seconds, target

SENTENCES, ROUNDS, FEW_ROUNDS = 300, 20, 5
BESIDE_GRADIO = ("candidates", "network", "gates")
LARGE = (
    "map",
    "inside",
    "words",
    "your-phrases",
    "architectures",
)  # with the map or the trio


class _TabMemory(threading.Thread):
    """Watches the one tab that is open, in whose process the page's workers run too. In MB."""

    def __init__(self, browser: Browser) -> None:
        super().__init__(daemon=True)
        processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
        self._renderers = [process["id"] for process in processes if process["type"] == "renderer"]
        self._own = self._whole = 0
        self.start()

    def run(self) -> None:
        while self._renderers:
            for pid in list(self._renderers):
                try:
                    self._own = max(self._own, private(pid))
                    self._whole = max(self._whole, resident(pid))
                except (OSError, AssertionError):  # it has ended
                    self._renderers.remove(pid)
            time.sleep(0.05)

    def row(self, when: str, most: float | None = None) -> list[str]:
        own, whole = self._own / 1e6, self._whole / 1e6
        verdict = target(own, at_most=most, unit=" MB") if most else ""
        return [f"The tab's memory, {when}", f"{own:.0f} MB; {whole:.0f} with shared code", "", "", verdict]


def _arrival(visitor: Visitor, host: StaticHost, phrase: str) -> Rows:
    """The parts are asked for only once the example is drawn, so they are left out of its bytes."""
    early: list[int] = []

    def note(path: str, content: bytes) -> bytes:
        if not path.endswith(".bin"):
            early.append(len(content))
        return content

    host.meddle, start = note, time.perf_counter()
    visitor.open()
    shown, first = time.perf_counter() - start, sum(early) / 1e6
    visitor.type(phrase)
    ready, whole = time.perf_counter() - start, host.sent / 1e6
    return [
        [name, f"{size:.1f} MB, {wait:.1f} s", "", "", target(size, at_most=most, unit=" MB")]
        for name, size, wait, most in (
            ("To the example drawn", first, shown, 1.5),
            ("To the first new translation", whole, ready, 48),
        )
    ]


def _times(visitors: list[Visitor], view: str, phrases: list[str]) -> list[float]:
    """Each visitor's median. They take turns, so that all meet the same machine."""
    for visitor in visitors:
        visitor.set(tab=view)
    times = [[enter(v.box, text, DRAWN, v.serial) for v in visitors] for text in phrases]
    return [median(own) for own in zip(*times, strict=True)]


def _own_list(visitor: Visitor, phrases: list[str]) -> list[str]:
    visitor.set(tab="map", layer="own")
    visitor.page.context.grant_permissions(["clipboard-write"])  # `fill` takes minutes over so many lines
    visitor.page.evaluate("(text) => navigator.clipboard.writeText(text)", "\n".join(phrases))
    box = visitor.page.get_by_label("Your phrases, one per line")
    box.press("ControlOrMeta+a")
    box.press("ControlOrMeta+v")
    assert box.input_value().count("\n") == len(phrases) - 1
    wait = seconds(lambda: visitor.press("Map these phrases"))
    return [f"Mapping {len(phrases):,} own phrases", f"{wait:.0f} s", "", "", ""]


def _agreement(visitor: Visitor, translator: encdec.Translator, phrases: list[str]) -> Rows:
    visitor.set(tab="candidates")
    gaps = []
    for wanted in translator.translate_batch(phrases):
        visitor.set(text=wanted.source)
        with visitor.download("candidates.csv").open(encoding="utf-8-sig") as file:
            gap = abs(float(next(csv.DictReader(file))["log_prob"]) - wanted.hypotheses[0].log_prob)
        if visitor.translation == wanted.text:
            gaps.append(gap)
    alike = sum(gap <= 0.01 for gap in gaps)
    verdict = target(100 * alike / len(phrases), at_least=99, unit="%")
    return [
        [
            "Best translation as Python's, with log p within 0.01",
            f"{alike} of {len(phrases)}",
            "",
            "",
            verdict,
        ],
        ["Largest difference in log p", f"{max(gaps):.4f}", "", "", ""],
    ]


def measure(data: Path) -> Rows:
    translator, phrases = encdec.load(), sources(data, 1 + len(VIEWS) * ROUNDS)
    rows: list[Sequence[str]] = [["What", "The site", "The Gradio page", "Ratio", "Target"]]
    with tempfile.TemporaryDirectory() as folder:
        build_site(translator, site := Path(folder, "site"))
        with (
            static_host(site) as host,
            server(stdout=subprocess.DEVNULL) as (url, _),
            chromium() as browser,
        ):
            visitor = Visitor(browser, host.url)
            visitor.page.goto(f"{host.url}..")  # the host's listing, so that the tab has its process
            memory = _TabMemory(browser)
            rows += _arrival(visitor, host, phrases.pop())
            served = Visitor(browser, url).open()
            for view in BESIDE_GRADIO:
                ours, theirs = _times([visitor, served], view, [phrases.pop() for _ in range(ROUNDS)])
                times = [f"{ours:.0f} ms", f"{theirs:.0f} ms", f"{ours / theirs:.2f}×"]
                rows.append([f"Enter to {view.title()} drawn", *times, target(ours / theirs, at_most=1.5)])
            served.page.close()

            others, sizes = dict[str, float](), [memory.row("after those three views", 500)]
            for views, when, most in (
                (
                    [v for v in VIEWS if v not in (*BESIDE_GRADIO, *LARGE)],
                    "before the map and the three small models",
                    500,
                ),
                (LARGE, "after every view", None),
            ):
                for view in views:
                    (others[view],) = _times([visitor], view, [phrases.pop() for _ in range(FEW_ROUNDS)])
                sizes.append(memory.row(when, most))
            wait, slowest = max((wait, view) for view, wait in others.items())
            name = f"Enter to the slowest other view ({VIEWS[slowest].label})"
            rows += [[name, f"{wait:.0f} ms", "", "", target(wait, at_most=1000, unit=" ms")], *sizes]
            rows.append(_own_list(visitor, sources(data, MAX_PHRASES, "tatoeba.train.tsv.gz")))
            return [*rows, *_agreement(visitor, translator, sources(data, SENTENCES, "wide.dev.tsv"))]
