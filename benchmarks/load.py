"""Thirty visitors at once on loopback, 3,000 requests in all, while another runs UMAP fits."""

import json
import secrets
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from html import escape
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

import numpy as np

import encdec
from scripts.browser import Visitor, chromium, server

from .inputs import sources
from .memory import resident
from .report import Rows

VISITORS, EACH = 30, 100
VIEWS = ("candidates", "gates", "map")
_open = build_opener(ProxyHandler({})).open


def _replay(url: str, body: dict[str, Any], view: str) -> str:
    """Send what a browser sent when Enter was pressed, and return the HTML of the answer."""
    api, headers = f"{url}gradio_api/queue/", {"Content-Type": "application/json"}
    _open(Request(f"{api}join?tab={view}", json.dumps(body).encode(), headers)).close()
    with _open(f"{api}data?session_hash={body['session_hash']}") as stream:
        for line in stream:
            if b'"process_completed"' in line[:60]:
                message = json.loads(line.removeprefix(b"data:"))
                return json.loads(message["output"]["data"][0])["html"] if message["success"] else ""
    return ""


def measure(data: Path) -> Rows:
    phrases = sources(data, VISITORS * EACH, "tatoeba.train.tsv.gz")
    expected = [f">{escape(result.text)}</p>" for result in encdec.load().translate_batch(phrases)]
    times: list[float] = []
    memory: list[int] = []
    fitting, during_fit = threading.Event(), []
    with server(stdout=subprocess.DEVNULL) as (url, process), chromium() as browser:
        fitter = Visitor(browser, url).open(tab="your-phrases")
        # Turned away from the lane, as on a busy server, the page sends the queued request that is copied here.
        fitter.page.route("**/component_server/**", lambda route: route.fulfill(json=""))
        with fitter.page.expect_request("**/queue/join*") as sent:
            fitter.type("Hello.")
        body = json.loads(sent.value.post_data or "")
        fitter.page.get_by_label("Your phrases, one per line").fill("\n".join(phrases[:1000]))
        fitter.press("Map these phrases")
        fitter.press("Fit UMAP")
        fitting.set()

        def visit(number: int) -> int:
            session, correct = secrets.token_hex(6), 0
            for i in range(number, len(phrases), VISITORS):
                start = time.perf_counter()
                html = _replay(
                    url, body | {"data": [None, phrases[i]], "session_hash": session}, VIEWS[number % 3]
                )
                times.append(time.perf_counter() - start)
                memory.append(resident(process.pid))
                during_fit.append(fitting.is_set())
                correct += expected[i] in html
            return correct

        with ThreadPoolExecutor(VISITORS) as pool:
            visits = pool.map(visit, range(VISITORS))
            fitter.panel.get_by_text("by UMAP (").first.wait_for(timeout=1_200_000)
            fitting.clear()
            correct = sum(visits)
        peak = resident(process.pid, peak=True)
    middle, slow = np.quantile(times, [0.5, 0.95])
    return [
        ["What", "Result"],
        ["Own, correct answers", f"{correct:,} of {len(phrases):,}"],
        ["Answered while the UMAP fit ran", f"{sum(during_fit):,}"],
        ["Wait with all 30 asking without pause: median, 95th percentile", f"{middle:.1f} s, {slow:.1f} s"],
        [
            "Memory after 1,000, 2,000 and 3,000 requests",
            ", ".join(f"{m / 1e9:.2f} GB" for m in memory[999::1000]),
        ],
        ["Peak memory, against a target of 2 GB", f"{peak / 1e9:.2f} GB"],
    ]
