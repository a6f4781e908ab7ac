"""The static site in Chromium, beside the Gradio page: its answers, its downloads, its speed and its memory."""

import csv
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser

import encdec
from demo.page.tabs import VIEWS
from demo.site.build import build_site
from scripts.browser import DRAWN, Visitor, chromium, server
from scripts.static_host import StaticHost, static_host

from .inputs import sources
from .memory import resident
from .page import enter
from .report import Rows, target

SENTENCES, ROUNDS, FEW_ROUNDS = 300, 20, 5
BESIDE_GRADIO = ("candidates", "network", "gates")
LARGE = (
    "map",
    "concepts",
    "words",
    "your-phrases",
    "walk",
    "analogy",
    "architectures",
)  # with the map or the trio


def _tab_memory(browser: Browser) -> float:
    """The peak of the largest renderer, in which the page's workers run too, in MB."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    return max(resident(p["id"], peak=True) for p in processes if p["type"] == "renderer") / 1e6


def _arrival(visitor: Visitor, host: StaticHost, phrase: str) -> Rows:
    """The parts are asked for only once the example is drawn, so they are left out of its bytes."""
    early: list[int] = []

    def note(path: str, content: bytes) -> bytes:
        early.extend([len(content)] * (not path.endswith(".bin")))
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


def _agreement(visitor: Visitor, translator: encdec.Translator, phrases: list[str]) -> Rows:
    visitor.set(tab="candidates")
    gaps = []
    for wanted in translator.translate_batch(phrases):
        visitor.set(text=wanted.source)
        with visitor.download("candidates.csv").open(encoding="utf-8-sig") as file:
            gap = abs(float(next(csv.DictReader(file))["log_prob"]) - wanted.hypotheses[0].log_prob)
        gaps += [gap] * (visitor.translation == wanted.text)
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
    rows = [["What", "The site", "The Gradio page", "Ratio", "Target"]]
    with tempfile.TemporaryDirectory() as folder:
        build_site(translator, site := Path(folder, "site"))
        with (
            static_host(site) as host,
            server(stdout=subprocess.DEVNULL) as (url, _),
            chromium() as browser,
        ):
            visitor = Visitor(browser, host.url)
            rows += _arrival(visitor, host, phrases.pop())
            served = Visitor(browser, url).open()
            for view in BESIDE_GRADIO:
                ours, theirs = _times([visitor, served], view, [phrases.pop() for _ in range(ROUNDS)])
                times = [f"{ours:.0f} ms", f"{theirs:.0f} ms", f"{ours / theirs:.2f}×"]
                rows.append([f"Enter to {view.title()} drawn", *times, target(ours / theirs, at_most=1.5)])
            served.page.close()

            others, memory = dict[str, float](), []
            for views in ([view for view in VIEWS if view not in (*BESIDE_GRADIO, *LARGE)], LARGE):
                for view in views:
                    (others[view],) = _times([visitor], view, [phrases.pop() for _ in range(FEW_ROUNDS)])
                memory.append(_tab_memory(browser))
            wait, slowest = max((wait, view) for view, wait in others.items())
            rows += [
                [
                    f"Enter to the slowest other view ({VIEWS[slowest].label})",
                    *(f"{wait:.0f} ms", "", "", target(wait, at_most=1000, unit=" ms")),
                ],
                [
                    "The tab's peak memory, before the map and Compare",
                    *(f"{memory[0]:.0f} MB", "", "", target(memory[0], at_most=500, unit=" MB")),
                ],
                ["After them", f"{memory[1]:.0f} MB", "", "", ""],
            ]
            return rows + _agreement(visitor, translator, sources(data, SENTENCES, "wide.dev.tsv"))
