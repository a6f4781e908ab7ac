"""The Playground as a host answers it, with no browser."""

import io
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import encdec
from demo.page.messages import Message
from demo.page.session import Session
from demo.page.shared import Shared
from demo.page.tabs import VIEWS
from demo.page.tabs.learning.playground import orders
from demo.page.tabs.learning.playground.lessons import LESSONS
from demo.server.host import Host
from encdec.base.config import ARCHITECTURES
from encdec.playground import Playground
from encdec.playground.tasks import TASKS

SMALL = {"tab": "playground", "play_units": 6, "play_length": 3}


@pytest.fixture
def shared(tiny, monkeypatch):
    monkeypatch.setattr(orders, "LONGEST_STRETCH", 600)
    return Shared(tiny)


def message(settings=SMALL, do="train", until=0, since=0, **more):
    return {"settings": settings, "order": {"do": do, "since": since, "until": until, "seconds": 600, **more}}


def order(shared, *given, **named):
    return Message(shared, message(*given, **named)).feed()


def test_the_pages_run_is_the_librarys(shared):
    first = order(shared, SMALL | {"play_seed": 7}, until=4)
    frame = order(shared, run=first["run"], since=4, until=6)["frame"]
    run = Playground("sort", hidden_size=6, longest=3, seed=7).train(6)
    assert frame["training"] == [(5, run.losses[4]), (6, run.losses[5])] and frame["exact"] == run.exact

    address = order(shared, do="download", run=first["run"])["download"]
    with zipfile.ZipFile(io.BytesIO(shared.files.read(address))) as archive:
        assert {name.split("/")[1]: archive.read(name) for name in archive.namelist()} == run.files()


@pytest.mark.parametrize("cells", list(ARCHITECTURES))
@pytest.mark.parametrize("task", [*TASKS, "own"])
def test_every_task_is_drawn_with_every_cell(shared, task, cells):
    drawn = Session(
        shared, {"tab": "playground", "play_task": task, "play_cells": cells, "play_units": 1}
    ).draw()
    payload = drawn["widgets"]["playground"]
    frame = order(shared, payload["settings"] | {"tab": "playground"}, until=1)["frame"]
    assert frame["steps"] == 1 and frame["loss"] != payload["frame"]["loss"]
    steps = len(frame["read"]) + len(frame["written"])
    assert {name: np.shape(grid) for name, grid in frame["grids"].items()} == dict.fromkeys(
        "h" if cells == "ungated" else "zr", (1, steps)
    )
    assert ("attention" in frame) == (cells == "attention") != ("map" in frame)


def test_a_phrase_changes_nothing_of_the_run(shared):
    session = Session(shared, SMALL | {"text": "the cat"})
    before = session.draw()["widgets"]["playground"]
    assert session.change({"text": "the dog"}).draw()["widgets"]["playground"] == before
    assert session.change({"play_seed": 1}).draw()["widgets"]["playground"]["id"] != before["id"]
    assert {"play_seed=1", "play_units=6"} <= set(session.draw()["link"].split("&"))


def test_wrong_symbols_are_marked_and_own_text_stays_text(shared):
    pairs = {"tab": "playground", "play_task": "own", "play_pairs": "ab → <b>\nba → <i>", "play_units": 8}
    early = order(shared, pairs, own="ab")["frame"]["own"]
    assert "<mark" in early and "should be <b>&lt;b&gt;</b>" in early and "✓" not in early
    late = order(shared, pairs, own="ab", until=40)
    assert "✓" in late["frame"]["own"] and "<mark" not in late["frame"]["own"]
    unlisted = order(shared, pairs, run=late["run"], own="aa")["frame"]["own"]
    assert not any(sign in unlisted for sign in ("<mark", "✓", "should be"))
    for typed, said in [("<", "has no “&lt;”"), ("a" * 25, "at most 24"), ("\ud800", "has no")]:
        assert said in order(shared, pairs, run=late["run"], own=typed)["frame"]["own"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"play_units": 129}, "0 to 128"),
        ({"play_rate": 50}, "0.0001 to 3"),
        ({"play_task": "add", "play_length": 9}, "1 to 4"),
        ({"play_task": "own", "play_pairs": "a,b\nno pair"}, "Line 2"),
        ({"play_task": "own", "play_pairs": "a,b\n" * 201}, "up to 200 pairs"),
    ],
)
def test_what_is_past_a_limit_is_refused_and_its_controls_stay(shared, settings, cause):
    drawn = Session(shared, {"tab": "playground"} | settings).draw()
    assert cause in drawn["html"] + " ".join(drawn["faults"]) and 'data-key="play_task"' in drawn["html"]
    assert "frame" not in order(shared, {"tab": "playground"} | settings, until=1)


def test_a_run_or_a_model_that_is_gone_is_said_to_be(shared):
    assert order(shared, run="0" * 40)["gone"]
    session = Session(shared, {"task": "trained-" + "0" * 40})
    assert session.shared is shared and "Train it again" in session.faults[0]


@pytest.mark.parametrize(("task", "cells"), [("sort", "cho"), ("add", "ungated"), ("own", "attention")])
def test_the_trained_network_becomes_the_pages_model_and_its_run_stays(shared, task, cells):
    settings = {"tab": "playground", "play_task": task, "play_cells": cells, "play_units": 6}
    key = order(shared, settings, until=20)["run"]
    session = Session(shared, settings)
    before = session.draw()["widgets"]["playground"]["id"]
    session.change(order(shared, settings, do="use", run=key)["set"])
    run = shared.visitors.runs.get(key).playground
    assert session.shared.translator.fingerprint == run.translator().fingerprint
    shown = {"candidates", "map"} | {"cho": {"network", "gates"}, "attention": {"gates"}}.get(cells, set())
    assert session.settings["tab"] in shown
    for view in VIEWS:
        drawn = session.change({"tab": view}).draw()
        if view in shown:
            assert "notice error" not in drawn["html"] + drawn["answer"], view
        assert "encdec map" not in drawn["html"], view
    assert session.change({"tab": "playground"}).draw()["widgets"]["playground"]["id"] == before


def test_the_page_marks_a_trained_networks_answer_by_its_task(shared):
    key = order(shared, until=0)["run"]
    answer = Session(shared).change(order(shared, do="use", run=key, own="3 1 2")["set"]).draw()["answer"]
    assert "lost: " in answer or "added" in answer
    key = order(shared, {"tab": "playground", "play_length": 3}, until=150)["run"]
    answer = Session(shared).change(order(shared, do="use", run=key, own="3 1 2")["set"]).draw()["answer"]
    assert "lost: " not in answer and "added" not in answer


@pytest.mark.parametrize("name", list(LESSONS))
def test_a_lessons_sentence_is_shown_only_with_its_settings(shared, name):
    session = Session(shared, {"tab": "playground", "play_seed": 3})
    for settings in session.draw()["widgets"]["playground"]["lessons"][name]["runs"]:
        assert LESSONS[name].sentence in session.change(settings).draw()["html"]
    assert session.settings["play_seed"] == 3
    assert LESSONS[name].sentence not in session.change({"play_units": 64}).draw()["html"]


def test_on_a_server_a_translation_and_another_run_pass_a_long_one(shared, monkeypatch):
    host, begun, train = Host(shared), threading.Event(), Playground.train
    monkeypatch.setattr(Playground, "train", lambda run, steps: (begun.set(), train(run, steps)))
    with ThreadPoolExecutor() as pool:
        endless = pool.submit(host.feed, message(until=200_000), "one")
        begun.wait()
        try:
            assert host.translate("the cat", 5).text
            assert host.feed(message(until=2), "other")["frame"]["steps"] == 2 and not endless.done()
        finally:
            host.workers.close()
        assert "stopped" in endless.result()["fault"]


def test_the_download_opens_in_the_page_with_its_tasks_marks(shared, tmp_path):
    with zipfile.ZipFile(io.BytesIO(shared.files.read(order(shared, do="download")["download"]))) as archive:
        archive.extractall(tmp_path)
    answer = Session(Shared(encdec.load(tmp_path / "playground-model")), {"text": "3 1 2"}).draw()["answer"]
    assert "lost: " in answer or "added" in answer
