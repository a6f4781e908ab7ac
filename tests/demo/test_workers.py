"""Which jobs run, in what order, and which are ended."""

import threading
from concurrent.futures import wait
from contextlib import closing

import pytest

from demo.server.jobs import Job, Stopped
from demo.server.turns import MOST_BEGUN
from demo.server.workers import MOST_MIDDLING, MOST_QUICK, Cancelled, Workers
from encdec.model.seam import before_step

SLOW = MOST_MIDDLING + 1


@pytest.fixture
def workers(monkeypatch):
    monkeypatch.setattr("demo.server.turns.TURN", 0.01)
    with closing(Workers()) as made:
        yield made


class Endless:
    """Work that takes steps until it is told to finish, or is stopped."""

    def __init__(self):
        self.begun, self.finish, self.stopped = threading.Event(), threading.Event(), threading.Event()

    def __call__(self):
        self.begun.set()
        try:
            while not self.finish.wait(0.001):
                before_step.get()()
        except Stopped:
            self.stopped.set()
            raise
        return "finished"


def begin(workers, effort=SLOW, **options):
    work = Endless()
    result = workers.submit(Job(work, effort, **options))
    assert work.begun.wait(60)
    return work, result


def test_a_slow_job_does_not_hold_up_a_quick_one(workers, hold):
    hold(workers, SLOW)
    behind = workers.submit(Job(list, SLOW))
    assert workers.submit(Job(lambda: "middling", MOST_MIDDLING)).result(60) == "middling"
    hold(workers, MOST_MIDDLING)
    assert workers.submit(Job(lambda: "quick", MOST_QUICK)).result(60) == "quick" and not behind.done()


@pytest.mark.parametrize(("first", "second"), [(SLOW, 10**6), (10**6, SLOW), (MOST_MIDDLING, MOST_MIDDLING)])
def test_an_endless_job_does_not_hold_up_another_of_its_kind(workers, tiny, first, second):
    endless, result = begin(workers, first)
    assert (
        workers.submit(Job(lambda: tiny.translate("Tom sees Mary.").text, second)).result(60)
        == "Tom voit Mary."
    )
    assert not result.done()
    endless.finish.set()
    assert result.result(60) == "finished"


def test_a_job_whose_turn_is_over_takes_no_step_until_its_next(workers, hold, monkeypatch):
    release, steps = hold(workers, SLOW), []
    over, passed = threading.Event(), threading.Event()

    def first():
        over.wait()
        before_step.get()()
        steps.append("first")
        passed.set()

    def second():
        over.set()
        passed.wait(0.2)
        steps.append("second")

    def join(thread, _):
        """The first job's turns end at once until the second has begun, and the second's lasts."""
        threading.Thread.join(thread, 0 if thread.job.work is first and not over.is_set() else 600)

    monkeypatch.setattr("demo.server.turns._JobThread.join", join)
    results = [workers.submit(Job(work, SLOW)) for work in (first, second)]
    release.set()
    wait(results, 60)
    assert steps == ["second", "first"]


def test_a_job_in_one_long_call_is_given_no_turn_that_another_could_use(workers, monkeypatch):
    turns, release, begun = [], threading.Event(), threading.Event()

    def stepping():
        while turns.count(stepping) < 5:
            before_step.get()()

    def join(thread, seconds):
        """Records the turn. It ends only once the stepping job has paused, and so is ready for its next."""
        turns.append(thread.job.work)
        threading.Thread.join(thread, seconds)
        thread.has_turn.clear()
        threading.Thread.join(thread, seconds)
        while thread.job.work is stepping and thread.is_alive() and not thread.paused:
            threading.Thread.join(thread, seconds)

    monkeypatch.setattr("demo.server.turns._JobThread.join", join)
    workers.submit(Job(lambda: (begun.set(), release.wait()), SLOW))
    assert begun.wait(60)
    workers.submit(Job(stepping, SLOW)).result(60)
    release.set()
    assert turns[turns.index(stepping) :][:5] == [stepping] * 5


def test_a_lock_that_a_paused_job_holds_is_no_deadlock(workers):
    lock, endless = threading.Lock(), Endless()

    def holding():
        with lock:
            return endless()

    def wanting():
        endless.finish.set()
        return lock.acquire()

    workers.submit(Job(holding, SLOW))
    assert endless.begun.wait(60) and workers.submit(Job(wanting, SLOW)).result(60)


def test_only_so_many_jobs_hold_memory_at_once(workers):
    begun = [begin(workers) for _ in range(MOST_BEGUN)]
    next_one = workers.submit(Job(lambda: begun[0][1].done(), SLOW))
    wait([next_one], 0.3)
    begun[0][0].finish.set()
    assert next_one.result(60) is True


def test_a_job_waits_for_one_that_fills_its_cache_and_others_pass_it(workers):
    endless, first = begin(workers, cache_key="same")
    second = workers.submit(Job(first.done, SLOW, cache_key="same"))
    workers.submit(Job(list, SLOW, cache_key="other")).result(60)
    endless.finish.set()
    assert second.result(60) is True


def test_a_finished_phrase_passes_a_preview_and_has_none_in_its_batch(workers, hold):
    batches, release = [], hold(workers, 0)
    preview = workers.submit(Job(list, 5, [(batches.append, "preview")], is_preview=True, arrived=100))
    workers.submit(Job(list, 5, [(batches.append, "finished")], arrived=100.1))
    release.set()
    preview.result(60)
    assert batches == [["finished"], ["preview"]]


def test_a_light_job_passes_a_heavy_one_but_not_for_ever(workers, hold):
    order, release = [], hold(workers, SLOW)
    jobs = {"heavy": (1000, 100), "light": (SLOW, 101), "much later": (SLOW, 200)}
    results = [
        workers.submit(Job(lambda name=name: order.append(name), effort, arrived=at))
        for name, (effort, at) in jobs.items()
    ]
    release.set()
    results[-1].result(60)
    assert order == ["light", "heavy", "much later"]


@pytest.mark.parametrize("effort", [0, SLOW])
def test_work_that_its_page_has_replaced_is_never_done(workers, hold, effort):
    done, release = [], hold(workers, effort)
    first, last, overtaken, action, others = (
        workers.submit(Job(lambda name=(page, number): done.append(name), effort, page=page, number=number))
        for page, number in (("a", 1), ("a", 3), ("a", 2), ("a", None), ("b", 1))
    )
    release.set()
    others.result(60)
    assert done == [("a", 3), ("a", None), ("b", 1)]
    assert first.cancelled() and overtaken.cancelled() and last.done() and action.done()


def test_a_replaced_job_ends_partway(workers):
    replaced, _ = begin(workers, page="a", number=1)
    workers.run(Job(list, 0, page="a", number=2))
    assert replaced.stopped.wait(60)


@pytest.mark.parametrize("effort", [0, SLOW])
def test_ten_abandoned_jobs_are_not_computed(workers, hold, effort):
    done, release = [], hold(workers, effort)
    workers.page_left("0")  # before its job has come
    for page in [*"0123456789", "stays"]:
        last = workers.submit(Job(lambda page=page: done.append(page), effort, page=page))
    for page in "123456789":
        workers.page_left(page)
    release.set()
    last.result(60)
    assert done == ["stays"]


def test_a_slow_job_pauses_for_a_quick_one_but_not_for_ever(workers, hold, tiny, monkeypatch):
    release = hold(workers, 0)
    assert workers.submit(Job(lambda: before_step.get()() or 3, SLOW)).result(60) == 3
    monkeypatch.setattr("demo.server.turns.LONGEST_PAUSE", 600)
    paused = workers.submit(Job(lambda: (tiny.embed(["Tom"]), release.is_set())[1], SLOW))
    wait([paused], 0.2)
    release.set()
    assert paused.result(60) is True


@pytest.mark.parametrize("effort", [0, SLOW])
def test_a_job_that_fails_leaves_its_worker_working(workers, effort):
    with pytest.raises(ZeroDivisionError):
        workers.run(Job(lambda: 1 / 0, effort, needs=[(lambda items: 1 / 0, None)]))
    assert workers.submit(Job(lambda: "next", effort)).result(60) == "next"


def test_closed_workers_end_what_has_begun_drop_what_waits_and_take_no_more(workers):
    begun = [begin(workers, cache_key=key)[0] for key in "ab"]
    waiting = workers.submit(Job(list, SLOW, cache_key="a"))
    workers.close()
    assert waiting.cancelled() and all(work.stopped.wait(60) for work in begun)
    with pytest.raises(Cancelled):
        workers.run(Job(list, 0))
