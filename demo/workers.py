"""Two threads do all the server's computing: one the quick jobs and one the slow, so slow never holds up quick.

A job's effort is the tokens that it reads, times the searches of the usual width that it makes of them.
"""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

import torch

MOST_QUICK = 48  # effort
LARGEST_BATCH = 16
PATIENCE = 0.005  # seconds, per unit of effort, for which a job lets lighter ones pass
MOST_PAGES = 10_000  # whose last request is remembered


@dataclass(eq=False)
class Job:
    work: Callable[[], Any]
    effort: float
    search: Hashable | None = None  # the one that it will ask for, which can be made along with others
    page: str = ""  # if given, the same page's job with a higher number replaces this one
    number: int = 0
    arrived: float = field(default_factory=time.monotonic)
    result: Future[Any] = field(default_factory=Future)

    @property
    def due(self) -> float:
        return self.arrived + PATIENCE * self.effort


class Workers:
    def __init__(self, prepare: Callable[[Sequence[Any]], None]) -> None:
        """`prepare` makes several searches as one batch, so that their jobs find them ready."""
        self._prepare, self._lock = prepare, threading.Lock()
        self._waiting: dict[bool, list[Job]] = {True: [], False: []}  # by whether they are quick
        self._busy = {True: False, False: False}
        self._pools = {quick: ThreadPoolExecutor(1, "encdec") for quick in self._busy}
        self._latest: OrderedDict[str, int] = OrderedDict()
        self._threads = torch.get_num_threads()

    def run(self, job: Job) -> Any:
        """Wait for the job's result. None if it was replaced."""
        try:
            result = self.submit(job).result()
        except CancelledError:
            return None
        return None if self._replaced(job) else result

    def submit(self, job: Job) -> Future[Any]:
        quick = job.effort <= MOST_QUICK
        with self._lock:
            if job.page:
                self._latest[job.page] = max(job.number, self._latest.pop(job.page, 0))
                if len(self._latest) > MOST_PAGES:
                    self._latest.popitem(last=False)
            self._waiting[quick].append(job)
            for jobs in self._waiting.values():
                for old in list(filter(self._replaced, jobs)):
                    jobs.remove(old)
                    old.result.cancel()
            if not self._busy[quick]:
                self._busy[quick] = True
                self._pools[quick].submit(self._work, quick)
        return job.result

    def _replaced(self, job: Job) -> bool:
        return job.number < self._latest.get(job.page, 0)

    def _work(self, quick: bool) -> None:
        while True:
            with self._lock:
                jobs = self._waiting[quick]
                if not jobs:
                    self._busy[quick] = False
                    return
                jobs.sort(key=lambda job: job.due)
                searches = [job.search for job in jobs[:LARGEST_BATCH] if quick and job.search]
                job, alone = jobs.pop(0), quick and not jobs and not self._busy[False]
            # Threads that outnumber the cores wait on each other, so only a lone quick job takes them all.
            threads = self._threads if alone else max(self._threads // 2, 1)
            if threads != torch.get_num_threads():
                torch.set_num_threads(threads)
            try:
                if job.search and quick:
                    self._prepare(searches)
                job.result.set_result(job.work())
            except Exception as error:
                job.result.set_exception(error)
