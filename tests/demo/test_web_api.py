import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError

import encdec
from demo.app import launch
from encdec.model.seam import before_step

from .. import toy
from ..conftest import FORMAT_1


@pytest.fixture(scope="module")
def client(tiny):
    blocks = launch(tiny, host="127.0.0.1", block=False)
    connected = Client(blocks.local_url, verbose=False)
    yield connected
    connected.close()
    blocks.close()


def test_the_three_endpoints_are_all_there_is(client):
    listed = client.view_api(return_format="dict")
    assert set(listed["named_endpoints"]) == {"/translate", "/score", "/embed"}
    assert not listed["unnamed_endpoints"]


def test_endpoints_return_what_python_does(client, tiny):
    found = client.predict("Tom sees Mary.", 3, api_name="/translate")
    assert [h["text"] for h in found["hypotheses"]] == [
        h.text for h in tiny.translate("Tom sees Mary.", 3).hypotheses
    ]
    assert client.predict(text="Tom sees Mary.", api_name="/translate")["text"] == "Tom voit Mary."
    assert client.predict("Tom", "Mary", api_name="/score") == pytest.approx(tiny.score("Tom", "Mary"))
    assert client.predict("Tom", api_name="/embed") == pytest.approx(tiny.embed(["Tom"])[0].tolist())


@pytest.mark.parametrize(
    ("endpoint", "arguments", "cause"),
    [
        ("/translate", ["a" * 1001, 5], "1,000 characters"),
        ("/translate", ["a", 51], "1 to 50"),
        ("/translate", ["a", 10**400], "1 to 50"),
        ("/translate", ["a", "<b>"], "&lt;b&gt;"),
        ("/score", ["a", "b" * 1001], "1,000 characters"),
        ("/embed", [" "], "empty"),
    ],
)
def test_input_past_a_limit_is_refused(client, endpoint, arguments, cause):
    with pytest.raises(AppError, match=cause):
        client.predict(*arguments, api_name=endpoint)


def test_simultaneous_callers_get_their_own_answers(client, tiny):
    sources = [source for source, _ in toy.pairs()[::13]]
    with ThreadPoolExecutor(30) as pool:
        texts = list(pool.map(lambda source: client.predict(source, api_name="/translate")["text"], sources))
    assert texts == [tiny.translate(source).text for source in sources]


@pytest.mark.parametrize(("endpoint", "phrases"), [("translate", 1), ("score", 2), ("embed", 1)])
def test_a_slow_call_ends_when_its_caller_leaves(monkeypatch, endpoint, phrases):
    slow, begun, ended = encdec.load(FORMAT_1), threading.Event(), threading.Event()

    def endless(*_):
        begun.set()
        try:
            while not ended.wait(0.001):
                before_step.get()()
        finally:
            ended.set()

    with closing(launch(slow, host="127.0.0.1", block=False)) as blocks, httpx.Client(trust_env=False) as web:
        monkeypatch.setattr(slow, endpoint, endless)
        number = next(event["id"] for event in blocks.config["dependencies"] if event["api_name"] == endpoint)
        data = ["Tom " * 60] * phrases + ([5] if endpoint == "translate" else [])
        queue = f"{blocks.local_url}gradio_api/queue"
        web.post(f"{queue}/join", json={"data": data, "fn_index": number, "session_hash": "caller"})
        with web.stream("GET", f"{queue}/data?session_hash=caller"):
            assert begun.wait(60) and not ended.is_set()
        assert ended.wait(60)


def test_an_overfull_queue_says_so(monkeypatch):
    slow, release = encdec.load(FORMAT_1), threading.Event()
    monkeypatch.setattr(slow, "score", lambda source, target: float(release.wait(60)))
    blocks = launch(slow, host="127.0.0.1", block=False, queue_size=1)
    client = Client(blocks.local_url, verbose=False)
    try:
        jobs = [client.submit("a", "b", api_name="/score") for _ in range(8)]
        while not any(job.done() for job in jobs):
            release.wait(0.05)
        assert "Queue is full" in str(next(job for job in jobs if job.done()).exception())
    finally:
        release.set()
        client.close()
        blocks.close()
