"""Many visitors at once: whose work is done, in what order, and how much of it."""

import base64
import errno
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from itertools import cycle, pairwise
from pathlib import Path

import pytest
from sklearn.linear_model import LogisticRegression

import encdec
from demo.page import glossing
from demo.page.resources.lists import MOST_ITEMS
from demo.page.resources.results import LONGEST_OUTPUT
from demo.page.session import Session
from demo.page.shared import Shared
from demo.server.host import Host
from demo.server.jobs import Job, Stopped
from demo.server.workers import MOST_MIDDLING, MOST_QUICK
from encdec.comparison import reach
from encdec.model.seam import before_step
from encdec.probing import probe

from .. import toy
from ..conftest import FORMAT_1

SLOW = MOST_MIDDLING + 1


@pytest.fixture
def host():
    return Host(Shared(encdec.load(FORMAT_1)))


@pytest.fixture
def submissions(monkeypatch):
    """Watches some workers, and returns a function that waits until so many jobs have been handed to them."""

    def watch(workers):
        submitted, submit = threading.Semaphore(0), workers.submit
        monkeypatch.setattr(workers, "submit", lambda job: (submit(job), submitted.release())[0])

        def arrived(count):
            assert all(submitted.acquire(timeout=60) for _ in range(count))

        return arrived

    return watch


def counted(monkeypatch, owner, name):
    calls, original = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given, **named: calls.append(given) or original(*given, **named))
    return calls


def test_phrases_that_wait_together_are_one_batch_with_the_unbatched_answers(
    host, hold, submissions, tiny, monkeypatch
):
    texts = [source for source, _ in toy.pairs()[5::41]][:8]
    batches = counted(monkeypatch, host.shared.translator, "search_trees")
    traces = counted(monkeypatch, host.shared.translator, "trace_batch")
    release, arrived = hold(host.workers, 0), submissions(host.workers)
    everyone = [
        {"text": text, "tab": view}
        for text, view in zip([*texts, " "], cycle(["gates", "candidates", "network", "candidates"]))
    ]
    with ThreadPoolExecutor(len(everyone)) as pool:
        answers = [pool.submit(host.view, {"settings": s, "number": 1}, s["text"]) for s in everyone]
        arrived(len(everyone))
        release.set()
    assert [sorted(batch[0]) for batch in batches] == [sorted(texts)]
    assert [sorted(batch[0]) for batch in traces] == [sorted(texts[::2])]
    for settings, answer in zip(everyone, answers, strict=True):
        alone = Session(Shared(tiny), settings).draw()
        assert (answer.result()["answer"], answer.result()["html"]) == (alone["answer"], alone["html"])


def test_an_example_is_drawn_once_unless_a_setting_that_it_uses_differs(host, monkeypatch):
    samples = counted(monkeypatch, host.shared.translator, "sample")
    first = Session(host.shared, {"tab": "samples"}).draw()
    again = Session(host.shared, {"tab": "samples", "order": "index"})
    assert (again.effort, again.draw()["html"], len(samples)) == (0, first["html"], 1)
    assert again.change({"seed": 1}).draw()["html"] != first["html"] and len(samples) == 2


@pytest.mark.parametrize("view", ["gates", "tree", "occlusion", "samples", "intervene"])
def test_a_long_phrase_goes_to_the_slow_worker_and_a_longer_one_is_refused(host, view):
    session = Session(host.shared, {"tab": view, "text": "Tom " * 60})
    assert session.effort > MOST_QUICK
    drawn = session.change({"text": "a b " * 240}).draw()
    assert "up to 120 tokens" in drawn["html"] and "translation" in drawn["answer"]


def test_a_translation_that_does_not_stop_is_cut_off(host):
    found = host.shared.results.search("a b " * 240, 12, 2.0, prefix=(5,) * (LONGEST_OUTPUT - 10))
    assert max(node.step for node in found.nodes) <= LONGEST_OUTPUT


@pytest.mark.parametrize("message", [None, [], {"settings": 3, "changes": [1, None], "number": "x"}])
def test_a_malformed_message_gets_the_opening_page_or_a_refusal(host, message):
    assert host.view(message, "page")["settings"] == Session(host.shared).settings
    assert "another view" in host.action(message, "page")["fault"]


def test_an_uploads_name_is_not_a_path(host):
    file = {"name": "../../mine.txt", "content": base64.b64encode(b"Tom\nMary\n").decode()}
    reply = host.action({"settings": {"tab": "your-phrases"}, "action": "add", "file": file}, "page")
    assert "fault" not in reply and reply["set"]


def test_one_visitors_search_holds_no_lock_that_another_needs(host, monkeypatch):
    search, started, release = host.shared.results.search, threading.Event(), threading.Event()

    def stuck_on_mary(text, *settings, **named):
        if text == "Mary":
            started.set()
            release.wait()
        return search(text, *settings, **named)

    monkeypatch.setattr(host.shared.results, "search", stuck_on_mary)
    host.workers.submit(Job(Session(host.shared, {"text": "Mary"}).draw, SLOW))
    started.wait()
    try:
        quick = host.workers.submit(Job(Session(host.shared, {"text": "Tom"}).draw, 0))
        assert "translation" in quick.result(60)["answer"]
    finally:
        release.set()


def test_gradients_and_glosses_give_way_too(tiny, shipped):
    def turns(work):
        taken, context = [], copy_context()
        context.run(before_step.set, lambda: taken.append(1))
        context.run(work)
        return len(taken)

    assert turns(lambda: reach(tiny, "Tom sees Mary.")) == 2 * len(tiny.read("Tom sees Mary.").ids)
    scene = Session(Shared(shipped)).scene()
    assert turns(lambda: glossing.sentence(scene, "a cat", "un chat")) == 1


def act(host, action, **message):
    return host.action({"settings": {"tab": "your-phrases"}, "action": action, **message}, "page")


def test_a_cancel_and_a_refusal_wait_for_no_upload(host, hold):
    hold(host.workers, SLOW)
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(act, host, "cancel").result(60)["set"] == {}
        assert "10,000 rows" in pool.submit(act, host, "add", given="a b\n" * 400_000).result(60)["fault"]
        assert "5,000" in pool.submit(act, host, "add", given="a b\n" * 5001).result(60)["fault"]


def test_a_full_disk_is_named(host, monkeypatch):
    def full(path, content):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full)
    saving = {"settings": {"tab": "candidates"}, "download": "candidates.csv"}
    for reply in (
        host.action(saving, "page"),
        act(host, "add", file={"name": "a.txt", "content": "YQ=="}),
    ):
        assert "No space left" in reply["fault"]
    assert "No space left" in host.view({"settings": {"tab": "map"}}, "page")["html"]


def test_a_list_that_is_gone_says_why(host):
    def shown(key):
        return host.view({"settings": {"tab": "your-phrases", "own_list": key}}, key)["html"]

    first = act(host, "add", given="one\ntwo")["set"]
    second = act(host, "add", given="three", changes=[first])["set"]
    assert "three" in shown(second["own_list"])
    for _ in range(MOST_ITEMS):
        act(host, "add", given="four")
    assert "a newer one replaced it" in shown(first["own_list"])
    assert "needed the room" in shown(second["own_list"])
    assert "restarted" in shown("0" * 40)


def test_a_probe_gives_way_before_each_fit(tiny, monkeypatch):
    order, fit, context = [], LogisticRegression.fit, copy_context()
    monkeypatch.setattr(LogisticRegression, "fit", lambda *given: order.append("fit") or fit(*given))
    context.run(before_step.set, lambda: order.append("step"))
    context.run(probe, tiny, [source for source, _ in toy.pairs()[:20]], ["a", "b"] * 10)
    assert order.count("fit") >= 20 and ("fit", "fit") not in pairwise(order)


def test_an_action_whose_visitor_leaves_ends_partway_and_keeps_nothing(host, monkeypatch):
    embed, ended = host.shared.translator.embed, Future()

    def leave_and_embed(phrases):
        host.workers.page_left("page")
        try:
            return embed(phrases)
        finally:
            ended.set_result(sys.exception())

    monkeypatch.setattr(host.shared.translator, "embed", leave_and_embed)
    assert set(act(host, "add", given="Tom\nMary")) == {"number", "fault"}
    assert isinstance(ended.result(60), Stopped)


def test_a_class_that_asks_for_one_gradient_step_has_it_computed_once(host, submissions, monkeypatch):
    monkeypatch.setattr("demo.server.turns.TURN", 0.001)
    arrived, descend, descents = submissions(host.workers), host.shared.translator.network.descend, []

    def descend_once_all_have_asked(*given):
        descents.append(given)
        if len(descents) == 1:
            arrived(3)
        return descend(*given)

    monkeypatch.setattr(host.shared.translator.network, "descend", descend_once_all_have_asked)
    everyone = [
        {"settings": {"tab": "practice", "taken": 1, "order": by}} for by in ("index", "variance", "index")
    ]
    with ThreadPoolExecutor(3) as pool:
        answers = list(pool.map(host.view, everyone, "abc"))
    assert len(descents) == 1 and len({answer["html"] for answer in answers}) == 1
