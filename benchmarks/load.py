"""A class of 120 on loopback, each typing a new phrase every 10 s, while two others do the most costly things."""

import json
import re
import secrets
import subprocess
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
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
# Seconds between keystrokes, as medians of log-normal spreads: about 55 words a minute, with a halt before a word.
WITHIN_WORD, BEFORE_WORD, SPREAD = 0.15, 0.3, 0.5
SHORT_PAUSE, LONG_PAUSE, ROUND_TRIPS = 0.2, 1.2, 2  # as in demo/page/modules/core/typing.js
OPEN_VIEWS = ("network", "candidates", "gates", "map")
PATIENCE = 600  # seconds
_open = build_opener(ProxyHandler({})).open

Reply = tuple[float, dict[str, Any]]  # with the wait for it, in seconds


class Page:
    """Sends what a browser sends, through Gradio's queue. Like a browser, it can ask again before it is answered."""

    def __init__(self, url: str, lines: list[int]) -> None:
        self.queue, self.lines, self.session = f"{url}gradio_api/queue/", lines, secrets.token_hex(6)
        self.number, self.round_trip = 0, 0.0
        self._awaited: dict[str, tuple[float, Future[Reply]]] = {}  # by Gradio's id, with when each left
        self._lock = threading.Lock()

    def send(self, **message: Any) -> "Future[Reply]":
        """The reply is empty if a later message has replaced this one."""
        self.number += 1
        body = {"data": [], "fn_index": self.lines["action" in message], "session_hash": self.session}
        body["event_data"] = {"message": json.dumps(message | {"number": self.number})}
        join = Request(f"{self.queue}join", json.dumps(body).encode(), {"Content-Type": "application/json"})
        start, reply = time.perf_counter(), Future[Reply]()
        with self._lock, _open(join) as joined:
            is_listening = bool(self._awaited)
            self._awaited[json.load(joined)["event_id"]] = start, reply
        if not is_listening:
            threading.Thread(target=self._listen, daemon=True).start()
        return reply

    def ask(self, **message: Any) -> Reply:
        return self.send(**message).result(PATIENCE)

    def type(self, phrase: str, settings: dict[str, Any], random: Random) -> list["Future[Reply]"]:
        """Type at a person's pace, with the previews that the page would ask for. It returns at the last key."""
        previews, shown = [], ""
        for length, letter in enumerate(phrase[:-1], 1):
            gap = (BEFORE_WORD if letter == " " else WITHIN_WORD) * random.lognormvariate(0, SPREAD)
            pause, text = max(SHORT_PAUSE, ROUND_TRIPS * self.round_trip), phrase[:length]
            due = time.perf_counter() + gap
            if pause < min(gap, LONG_PAUSE) and text.strip() != shown:
                time.sleep(pause)
                previews.append(self.send(settings=settings, changes=[{"text": text}], typing=True))
                previews[-1].add_done_callback(self._note_round_trip)
                shown = text.strip()
            time.sleep(max(due - time.perf_counter(), 0))
        self.round_trip /= 2
        return previews

    def _note_round_trip(self, preview: "Future[Reply]") -> None:
        wait, reply = preview.result()
        if reply:
            self.round_trip = wait

    def _listen(self) -> None:
        """Gradio ends a stream when it has nothing left to send, which may be just before another message."""
        while True:
            with _open(f"{self.queue}data?session_hash={self.session}") as stream:
                for line in stream:
                    if b'"process_completed"' in line[:60] and self._completes_last(line):
                        return

    def _completes_last(self, line: bytes) -> bool:
        arrived, done = time.perf_counter(), json.loads(line.removeprefix(b"data:"))
        with self._lock:
            start, reply = self._awaited.pop(done["event_id"])
            was_last = not self._awaited
        value = done["output"]["data"][0] if done["success"] else None
        reply.set_result((arrived - start, json.loads(value) if isinstance(value, str) else {}))
        return was_last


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

        previews: list[Future[Reply]] = []

        def open_view(i: int) -> dict[str, Any]:
            return {"tab": OPEN_VIEWS[i % len(OPEN_VIEWS)]}

        def translate(page: Page, i: int) -> tuple[float, bool]:
            wait, reply = page.ask(settings=open_view(i), changes=[{"text": phrases[i]}])
            said = re.search(r'class="translation\b[^>]*>(.*?)</p>', reply.get("answer", ""))
            return wait, bool(
                said and Markup(said[1]).striptags() == expected[i]
            ) and "notice error" not in reply["html"]

        def visit(place: int) -> list[tuple[float, bool]]:
            page, due, answers = Page(url, lines), start + Random(place).uniform(0, PAUSE), []
            for turn in range(ROUNDS):
                time.sleep(max(due + turn * PAUSE - time.perf_counter(), 0))
                i = ALONE + turn * VISITORS + place
                previews.extend(page.type(phrases[i], open_view(i), Random(i)))
                answers.append(translate(page, i))  # Enter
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
        previewed = [wait for wait, reply in (preview.result(PATIENCE) for preview in previews) if reply]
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
            "Previews for each phrase, and their median wait",
            f"{len(previews) / len(right):.1f}, {1000 * np.median(previewed):.0f} ms",
            "",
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
