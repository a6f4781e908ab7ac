"""One piece of the server's computing, and what the workers need to know of it."""

import time
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

PATIENCE = 0.02  # seconds, per unit of effort, for which a job lets lighter ones pass
PREVIEW_PATIENCE = 0.8  # seconds more, for which a preview lets finished phrases pass

Need = tuple[Callable[[list[Any]], object], Any]


class Stopped(BaseException):
    """Ends a cancelled job from any depth. It is no `Exception`, so that the job's own handlers let it pass."""


@dataclass(eq=False)
class Job:
    """Cancelling its `result` drops a job that waits, and ends a slow one at its next step."""

    work: Callable[[], Any]
    effort: float  # the tokens that it reads, times the searches of the usual width that it makes of them
    # What it will ask for, in order, as (function, item). The function makes a list of items as one batch.
    needs: Sequence[Need] = ()
    page: str = ""  # the open page that waits for it, if any
    number: int | None = None  # if given, the same page's job with a higher number replaces this one
    # Jobs with equal keys fill the same cache, so they go one after another and only the first computes.
    cache_key: Hashable = field(default_factory=object)
    is_preview: bool = False  # its visitor is still typing, and may well replace it
    arrived: float = field(default_factory=time.monotonic)
    result: Future[Any] = field(default_factory=Future)
    due: float = field(init=False)  # of the jobs that wait, the one due first goes first

    def __post_init__(self) -> None:
        self.due = self.arrived + PATIENCE * self.effort + (PREVIEW_PATIENCE if self.is_preview else 0)

    def run(self) -> None:
        """Do the work, and put its value or its error in `result`, unless that has been cancelled."""
        if self.result.cancelled():
            return
        with suppress(Stopped, InvalidStateError):
            try:
                value = self.work()
            except Exception as error:
                self.result.set_exception(error)
            else:
                self.result.set_result(value)
