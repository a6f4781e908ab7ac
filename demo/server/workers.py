"""Three workers do all the server's computing, by the jobs' effort, so that a slow job never delays a quicker one.

Quick jobs are run in batches (batching.py). Middling ones take turns among themselves, and so do slow ones (turns.py).
A job is cancelled as soon as nobody waits for it: its page sends a later one or leaves, or the server stops.
"""

import threading
import time
from concurrent.futures import CancelledError, Future
from functools import partial
from typing import Any

import torch
from cachetools import LRUCache

from encdec import InputError

from .batching import BatchingWorker
from .jobs import Job
from .turns import TurnTakingWorker

MOST_QUICK, MOST_MIDDLING = 48, 200  # effort
MOST_PAGES = 10_000  # whose last request is remembered
LONGEST_CLOSE = 0.4  # seconds, for cancelled jobs to reach their next step


class Cancelled(InputError):
    """What whoever waited for a cancelled job is told."""


class Workers:
    def __init__(self) -> None:
        # A product's threads wait on each other, so half the cores are left to the web server and the browser.
        prepare_thread = partial(torch.set_num_threads, max(torch.get_num_threads() // 2, 1))
        self._quick = BatchingWorker(prepare_thread)
        self._middling = TurnTakingWorker(prepare_thread, self._quick.idle)
        self._slow = TurnTakingWorker(prepare_thread, self._quick.idle)
        self._lock = threading.RLock()
        self._unfinished: dict[Future[Any], Job] = {}  # by result
        self._latest = LRUCache[str, int](MOST_PAGES)  # the highest number from each page
        self._gone = LRUCache[str, bool](MOST_PAGES)
        self._closed = False

    def run(self, job: Job) -> Any:
        """Wait for the job's result."""
        try:
            return self.submit(job).result()
        except CancelledError:
            raise Cancelled("The server stopped before this was done. Try again.") from None

    def submit(self, job: Job) -> Future[Any]:
        """Hand the job to its worker, and cancel those that it replaces."""
        with self._lock:
            if job.number is not None:
                self._latest[job.page] = max(job.number, self._latest.get(job.page, 0))
            self._unfinished[job.result] = job
            job.result.add_done_callback(self._forget)
            self._cancel_unwanted()
            if not job.result.cancelled():
                self._worker_for(job).add(job)
        return job.result

    def page_came(self, page: str) -> None:
        """The page is sending a request. It may have gone before, if only its connection was lost."""
        with self._lock:
            self._gone.pop(page, None)

    def page_left(self, page: str) -> None:
        """Cancel the page's jobs, and any that are still on their way here."""
        with self._lock:
            self._gone[page] = True
            self._cancel_unwanted()

    def close(self) -> None:
        """Cancel every job and take no more. Wait a moment for those that have begun to end."""
        with self._lock:
            self._closed = True
            self._cancel_unwanted()
        deadline = time.monotonic() + LONGEST_CLOSE
        for worker in (self._middling, self._slow):
            worker.idle.wait(deadline - time.monotonic())

    def _worker_for(self, job: Job) -> BatchingWorker | TurnTakingWorker:
        if job.effort <= MOST_QUICK:
            return self._quick
        if job.effort <= MOST_MIDDLING:
            return self._middling
        return self._slow

    def _is_wanted(self, job: Job) -> bool:
        if self._closed or job.page in self._gone:
            return False
        return job.number is None or job.number >= self._latest.get(job.page, 0)

    def _cancel_unwanted(self) -> None:
        for job in list(self._unfinished.values()):
            if not self._is_wanted(job):
                job.result.cancel()

    def _forget(self, result: Future[Any]) -> None:
        with self._lock:
            del self._unfinished[result]
