"""The worker for slow jobs, which take turns.

Each job has a thread of its own, where it can pause partway. It does so, or ends if it has been cancelled, whenever it
calls `before_step` of encdec/model/seam.py. Every step of a network calls that, and any other long loop should.

A turn ends on time whether or not its job has reached a step. So a job that is stuck in one long call, or on a lock
that a paused job holds, keeps nobody waiting.
"""

import threading
import time
from collections.abc import Callable

from encdec.model.seam import before_step

from .jobs import Job, Stopped

TURN = 0.25  # seconds
MOST_BEGUN = 8  # jobs at once, since a paused one keeps its memory: a gradient step has a copy of the weights
LONGEST_PAUSE, SHORTEST_RUN = 0.4, 0.05  # seconds, of a slow job while quick ones keep coming


class _JobThread(threading.Thread):
    """Runs one job, but only while `has_turn` is set. It is a daemon, so that no job keeps the process alive."""

    def __init__(self, job: Job, prepare: Callable[[], object], no_quick_jobs: threading.Event) -> None:
        super().__init__(name="encdec", daemon=True)
        self.job, self._prepare, self._no_quick_jobs = job, prepare, no_quick_jobs
        self.has_turn = threading.Event()
        self.paused = False
        self._next_pause = 0.0

    def run(self) -> None:
        self._prepare()
        before_step.set(self._before_step)
        self.job.run()

    def _before_step(self) -> None:
        self.paused = True
        self._give_way_to_quick_jobs()
        while not self.job.result.cancelled():
            if self.has_turn.wait(0.05):
                self.paused = False
                return
        raise Stopped

    def _give_way_to_quick_jobs(self) -> None:
        """Pausing frees a core and the interpreter."""
        if self._no_quick_jobs.is_set() or time.monotonic() < self._next_pause:
            return
        if not self._no_quick_jobs.wait(LONGEST_PAUSE):
            self._next_pause = time.monotonic() + SHORTEST_RUN


class TurnTakingWorker:
    def __init__(self, prepare_thread: Callable[[], object], no_quick_jobs: threading.Event) -> None:
        self._prepare_thread, self._no_quick_jobs = prepare_thread, no_quick_jobs
        self._lock = threading.Lock()
        self._waiting: list[Job] = []  # for their first turn or their next
        self._begun: dict[Job, _JobThread] = {}
        self.idle = threading.Event()
        self.idle.set()

    def add(self, job: Job) -> None:
        """Have the job run. This does not wait for it."""
        with self._lock:
            self._waiting.append(job)
            if self.idle.is_set():
                self.idle.clear()
                threading.Thread(target=self._give_turns, name="encdec", daemon=True).start()

    def _give_turns(self) -> None:
        while True:
            with self._lock:
                job = self._next_job()
                if job is None:
                    self.idle.set()
                    return
                self._waiting.remove(job)
            self._give_turn(job)

    def _next_job(self) -> Job | None:
        self._waiting = [job for job in self._waiting if job in self._begun or not job.result.cancelled()]
        runnable = filter(self._may_run, self._waiting)
        return min(runnable, key=lambda job: (self._is_still_running(job), job.due), default=None)

    def _is_still_running(self, job: Job) -> bool:
        """Whether it has taken no step since its last turn, so that another would be of no use to it."""
        thread = self._begun.get(job)
        return thread is not None and thread.is_alive() and not thread.paused

    def _may_run(self, job: Job) -> bool:
        if job in self._begun:
            return True
        return len(self._begun) < MOST_BEGUN and all(
            other.cache_key != job.cache_key for other in self._begun
        )

    def _give_turn(self, job: Job) -> None:
        if job not in self._begun:
            self._begun[job] = _JobThread(job, self._prepare_thread, self._no_quick_jobs)
            self._begun[job].start()
        thread = self._begun[job]
        thread.has_turn.set()
        thread.join(TURN)
        thread.has_turn.clear()
        if thread.is_alive():
            self._send_to_the_back(job)
        else:
            del self._begun[job]

    def _send_to_the_back(self, job: Job) -> None:
        with self._lock:
            job.due = max([time.monotonic(), *(other.due for other in self._waiting)])
            self._waiting.append(job)  # which puts it after any that is due at the same time
