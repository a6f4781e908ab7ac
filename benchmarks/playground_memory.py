"""Whether memory stays level while the Playground trains, in both hosts at once."""

import subprocess
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

from playwright.sync_api import Browser

import encdec
from demo.site.build import build_site
from scripts.browser import Visitor, chromium, server
from scripts.static_host import static_host

from .memory import private
from .report import Rows, target

MINUTES, SAMPLES = 10, 50


def tab_memory(browser: Browser, visitor: Visitor) -> int:
    """Of the largest tab, in whose process its worker runs too, once the page's garbage is collected."""
    visitor.page.request_gc()
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    return max(private(process["id"]) for process in processes if process["type"] == "renderer")


def growth(runs: Mapping[str, tuple[Visitor, Callable[[], int]]]) -> Rows:
    """The least size in the last fifth of the time, against the least in the second."""
    for visitor, _ in runs.values():
        visitor.page.get_by_role("button", name="Play", exact=True).click()
    sizes: dict[str, list[float]] = {what: [] for what in runs}
    for _ in range(SAMPLES):
        for what, (visitor, size) in runs.items():
            visitor.page.wait_for_timeout(MINUTES * 60_000 / SAMPLES / len(runs))
            sizes[what].append(size() / 1e6)
    rows, fifth = (
        [[f"Memory in {MINUTES} minutes", "Steps", "Early", "Late", "Ratio", "Target"]],
        SAMPLES // 5,
    )
    for what, (visitor, _) in runs.items():
        steps = visitor.page.locator('[data-part="steps"]').inner_text()
        early, late = min(sizes[what][fifth : 2 * fifth]), min(sizes[what][-fifth:])
        verdict = target(late / early, at_most=1.05)
        rows.append([what, steps, f"{early:.0f} MB", f"{late:.0f} MB", f"{late / early:.2f}×", verdict])
    return rows


def measure(data: Path) -> Rows:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        build_site(encdec.load(), site := Path(folder, "site"))
        with static_host(site) as host, server(stdout=subprocess.DEVNULL) as (url, process):
            in_site, served = (Visitor(browser, one).open(tab="playground") for one in (host.url, url))
            in_site.page.wait_for_selector('html[data-model="ready"]')
            return growth(
                {
                    "The site's tab": (in_site, lambda: tab_memory(browser, in_site)),
                    "The server": (served, lambda: private(process.pid)),
                }
            )
