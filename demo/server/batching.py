"""The worker for quick jobs. Each runs to its end, and the phrases of those that wait together are one batch."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from .jobs import Job

LARGEST_BATCH = 16


class BatchingWorker:
    def __init__(self, prepare_thread: Callable[[], object]) -> None:
        self._thread = ThreadPoolExecutor(1, "encdec", prepare_thread)
        self._lock = threading.Lock()
        self._waiting: list[Job] = []
        self.idle = threading.Event()
        self.idle.set()

    def add(self, job: Job) -> None:
        """Have the job run. This does not wait for it."""
        with self._lock:
            self._waiting.append(job)
            if self.idle.is_set():
                self.idle.clear()
                self._thread.submit(self._work)

    def _work(self) -> None:
        while True:
            with self._lock:
                self._waiting = [job for job in self._waiting if not job.result.cancelled()]
                if not self._waiting:
                    self.idle.set()
                    return
                # A finished phrase that needs nothing more goes first.
                self._waiting.sort(key=lambda job: (bool(job.needs) or job.is_preview, job.due))
                job = self._waiting[0]
                # A finished phrase does not wait for previews in its batch.
                alike = [other for other in self._waiting if job.is_preview or not other.is_preview]
                together = alike[:LARGEST_BATCH] if job.needs else []
                self._waiting.remove(job)
            _meet_needs(together)
            job.run()


def _meet_needs(jobs: Sequence[Job]) -> None:
    """A step of the network costs little more for many phrases than for one: most of it is reading the weights."""
    batches: dict[Callable[[list[Any]], object], list[Any]] = {}
    for job in jobs:
        for make, item in job.needs:
            batches.setdefault(make, []).append(item)
        job.needs = ()
    for make, items in batches.items():
        with suppress(Exception):  # the job that it belongs to will meet it again, and say so
            make(items)
