"""Three threads do all the server's computing: quick jobs, middling ones and slow ones, so none waits on a slower kind.

A job's effort is the tokens that it reads, times the searches of the usual width that it makes of them.
"""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import torch
from cachetools import LRUCache

from encdec import InputError
from encdec.model.seam import before_step

MOST_QUICK, MOST_MIDDLING = 48, 200  # effort
LARGEST_BATCH = 16
PATIENCE = 0.02  # seconds, per unit of effort, for which a job lets lighter ones pass
LONGEST_PAUSE, SHORTEST_TURN = 0.4, 0.05  # seconds, of a slower job while quick ones keep coming
MOST_PAGES = 10_000  # whose last request is remembered

Need = tuple[Callable[[list[Any]], object], Any]


@dataclass(eq=False)
class Job:
    work: Callable[[], Any]
    effort: float
    # What it will ask for, in order, as (function, item). The function makes a list of items as one batch.
    needs: Sequence[Need] = ()
    page: str = ""  # if given, the same page's job with a higher number replaces this one
    number: int = 0
    arrived: float = field(default_factory=time.monotonic)
    result: Future[Any] = field(default_factory=Future)

    @property
    def due(self) -> float:
        return self.arrived + PATIENCE * self.effort


@dataclass
class _GivingWay:
    """Pauses its thread until `clear` is set, which frees a core and the interpreter."""

    clear: threading.Event
    turn_ends: float = 0.0

    def __call__(self) -> None:
        if not (self.clear.is_set() or time.monotonic() < self.turn_ends or self.clear.wait(LONGEST_PAUSE)):
            self.turn_ends = time.monotonic() + SHORTEST_TURN


class Workers:
    def __init__(self) -> None:
        self._lock, self._closed = threading.RLock(), False
        self._waiting: list[list[Job]] = [[], [], []]
        self._idle = [threading.Event() for _ in self._waiting]
        for idle in self._idle:
            idle.set()
        # A product's threads wait on each other, so half the cores are left to the web server and the browser.
        threads = (max(torch.get_num_threads() // 2, 1),)
        self._pools = [ThreadPoolExecutor(1, "encdec", torch.set_num_threads, threads) for _ in self._waiting]
        self._latest = LRUCache[str, int](MOST_PAGES)

    def run(self, job: Job) -> Any:
        """Wait for the job's result. None if it was replaced."""
        try:
            result = self.submit(job).result()
        except CancelledError:
            return None
        return None if self._replaced(job) else result

    def close(self) -> None:
        """Drop what waits, and take no more, so that the process can end."""
        with self._lock:
            self._closed = True
            for jobs in self._waiting:
                while jobs:
                    jobs.pop().result.cancel()

    def submit(self, job: Job) -> Future[Any]:
        worker = (job.effort > MOST_QUICK) + (job.effort > MOST_MIDDLING)
        with self._lock:
            if self._closed:
                job.result.cancel()
                return job.result
            if job.page:
                self._latest[job.page] = max(job.number, self._latest.get(job.page, 0))
            self._waiting[worker].append(job)
            for jobs in self._waiting:
                for old in list(filter(self._replaced, jobs)):
                    jobs.remove(old)
                    old.result.cancel()
            if self._idle[worker].is_set():
                self._idle[worker].clear()
                self._pools[worker].submit(self._work, worker)
        return job.result

    def _replaced(self, job: Job) -> bool:
        return job.number < self._latest.get(job.page, 0)

    def _work(self, worker: int) -> None:
        if not (quick := worker == 0):
            before_step.set(_GivingWay(self._idle[0]))
        while True:
            with self._lock:
                jobs = self._waiting[worker]
                if not jobs:
                    self._idle[worker].set()
                    return
                jobs.sort(key=lambda job: (quick and bool(job.needs), job.due))  # what is ready goes first
                together = jobs[:LARGEST_BATCH] if quick and jobs[0].needs else []
                job = jobs.pop(0)
            try:
                _prepare(together)
                job.result.set_result(job.work())
            except Exception as error:
                job.result.set_exception(error)


def _prepare(jobs: Sequence[Job]) -> None:
    """A step of the network costs little more for many phrases than for one: most of it is reading the weights."""
    batches: dict[Callable[[list[Any]], object], list[Any]] = {}
    for job in jobs:
        for make, item in job.needs:
            batches.setdefault(make, []).append(item)
        job.needs = ()
    for make, items in batches.items():
        with suppress(InputError):  # the job that it belongs to will meet it again, and say so
            make(items)
