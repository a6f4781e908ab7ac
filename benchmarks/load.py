"""A class of 120 on loopback, each with a new phrase every 10 s, while two others do the most costly things."""

import json
import re
import secrets
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

import numpy as np
from markupsafe import Markup

import encdec
from demo.page.tabs import VIEWS
from demo.page.tabs.candidates.list_view import LONGEST_WITH_MORE
from demo.page.tabs.inside.editing import MOST_LADDER_TOKENS
from demo.server.workers import MOST_QUICK
from encdec.base.config import MAX_CHARACTERS
from encdec.comparison import CLAUSES
from encdec.experiments import MAX_OCCLUDED_WORDS
from scripts.browser import server

from .inputs import sources
from .memory import resident
from .report import Rows, target

VISITORS, PAUSE, ROUNDS, ALONE = 120, 10, 6, 40
OPEN_VIEWS = ("network", "candidates", "gates", "map")
_open = build_opener(ProxyHandler({})).open


class Page:
    """Sends what a browser sends, through Gradio's queue."""

    def __init__(self, url: str, lines: list[int]) -> None:
        self.queue, self.lines, self.session, self.number = (
            f"{url}gradio_api/queue/",
            lines,
            secrets.token_hex(6),
            0,
        )

    def ask(self, **message: Any) -> tuple[float, dict[str, Any]]:
        """The wait in seconds, and the reply."""
        self.number += 1
        body = {"data": [], "fn_index": self.lines["action" in message], "session_hash": self.session}
        body["event_data"] = {"message": json.dumps(message | {"number": self.number})}
        start = time.perf_counter()
        _open(
            Request(f"{self.queue}join", json.dumps(body).encode(), {"Content-Type": "application/json"})
        ).close()
        with _open(f"{self.queue}data?session_hash={self.session}") as stream:
            line = next(line for line in stream if b'"process_completed"' in line[:60])
        wait, done = time.perf_counter() - start, json.loads(line.removeprefix(b"data:"))
        return wait, json.loads(done["output"]["data"][0]) if done["success"] else {}


def _costly(translator: encdec.Translator, phrases: list[str], random: Random) -> list[dict[str, Any]]:
    """Each kind of action at its limits, with text that no cache has seen."""
    words = " ".join(phrases).split()

    def longest(tokens: int, most_words: int = 200) -> str:
        chosen = random.sample(words, most_words)
        while len(" ".join(chosen)) > MAX_CHARACTERS or len(translator.read(" ".join(chosen)).ids) > tokens:
            chosen.pop()
        return " ".join(chosen)

    def at_limit(view: str, most_words: int = 200, **more: Any) -> dict[str, Any]:
        text = longest(VIEWS[view].most_tokens, most_words)
        return {"settings": {"tab": view, "text": text, "beam": 12, "penalty": 2, **more}}

    walked = {key: longest(MOST_LADDER_TOKENS) for key in ("text", "towards")}
    digits = "".join(random.choices("0123456789", k=MAX_CHARACTERS))
    return [
        at_limit("compare", MAX_OCCLUDED_WORDS, row="without"),
        {"settings": {"tab": "candidates", "text": digits, "beam": 12, "penalty": 2}},
        {"settings": {"tab": "walk", "beam": 12, "penalty": 2, "stops": 21} | walked},
        {
            "settings": {"tab": "network", "text": longest(MOST_QUICK // 2)}
        },  # the most that still counts as quick
        at_limit("candidates", samples="on", text=longest(LONGEST_WITH_MORE)),
        at_limit("network"),
        at_limit("architectures", clauses=len(CLAUSES)),
        {
            "settings": {"tab": "your-phrases"},
            "action": "add",
            "given": "\n".join(random.sample(phrases, 5000)),
        },
    ]


def measure(data: Path) -> Rows:
    everything, translator = sources(data, 6000, "tatoeba.train.tsv.gz"), encdec.load()
    phrases = everything[: VISITORS * ROUNDS + ALONE]
    expected = [result.text for result in translator.translate_batch(phrases)]
    with server(stdout=subprocess.DEVNULL) as (url, process):
        lines = [
            event["id"] for event in json.load(_open(f"{url}config"))["dependencies"] if event["outputs"]
        ]
        over = threading.Event()

        def translate(page: Page, i: int) -> tuple[float, bool]:
            wait, reply = page.ask(
                settings={"tab": OPEN_VIEWS[i % len(OPEN_VIEWS)]}, changes=[{"text": phrases[i]}]
            )
            said = re.search(r'class="translation\b[^>]*>(.*?)</p>', reply.get("answer", ""))
            return wait, bool(
                said and Markup(said[1]).striptags() == expected[i]
            ) and "notice error" not in reply["html"]

        def visit(place: int) -> list[tuple[float, bool]]:
            page, due, answers = Page(url, lines), start + Random(place).uniform(0, PAUSE), []
            for turn in range(ROUNDS):
                time.sleep(max(due + turn * PAUSE - time.perf_counter(), 0))
                answers.append(translate(page, ALONE + turn * VISITORS + place))
            return answers

        def strain(place: int) -> list[float]:
            page, random, waits = Page(url, lines), Random(place), list[float]()
            while not over.is_set():
                actions = _costly(translator, everything, random)
                waits.append(page.ask(**actions[(len(waits) + 3 * place) % len(actions)])[0])
            return waits

        def interrupt() -> list[float]:
            """A Cancel, and a list past the limit, in turns."""
            page, waits = Page(url, lines), list[float]()
            while not over.wait(2):
                asked = (
                    {"action": "add", "given": "a b\n" * 499_000} if len(waits) % 2 else {"action": "cancel"}
                )
                wait, reply = page.ask(settings={"tab": "your-phrases"}, **asked)
                assert ("fault" in reply) == ("given" in asked), reply
                waits.append(wait)
            return waits

        lone = Page(url, lines)
        for view in OPEN_VIEWS:
            lone.ask(settings={"tab": view})
        time.sleep(PAUSE / 2)  # the server draws its examples
        alone = np.median([translate(lone, i)[0] for i in range(ALONE)])
        with ThreadPoolExecutor(VISITORS + 3) as pool:
            light = pool.submit(interrupt)
            start, strains = time.perf_counter() + 1, pool.map(strain, range(2))
            try:
                waits, right = np.concatenate(list(pool.map(visit, range(VISITORS)))).T
            finally:
                over.set()
            costly = np.concatenate(list(strains))
        peak = resident(process.pid, peak=True) / 1e9
    middle, slow = np.quantile(waits, [0.5, 0.95])
    return [
        ["What", "Result", "Target"],
        [
            "Own, right answers",
            f"{right.sum():,.0f} of {len(right):,}",
            target(100 * right.mean(), at_least=100, unit="%"),
        ],
        ["A lone visitor's median wait", f"{1000 * alone:.0f} ms", ""],
        ["The class's median wait", f"{1000 * middle:.0f} ms", ""],
        [
            "Its 95th percentile",
            f"{1000 * slow:.0f} ms, {slow / alone:.1f}× the lone median",
            target(slow / alone, at_most=10),
        ],
        [
            "Costly actions answered meanwhile, and their longest wait",
            f"{len(costly)}, {costly.max():.1f} s",
            "",
        ],
        *(
            [name, f"{max(times):.2f} s", target(max(times), at_most=1, unit=" s")]
            for name, times in (
                ("The longest wait for Cancel", light.result()[::2]),
                ("The longest wait to refuse 499,000 lines", light.result()[1::2]),
            )
        ),
        ["Peak memory", f"{peak:.2f} GB", target(peak, at_most=1.5, unit=" GB")],
    ]
