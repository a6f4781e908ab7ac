"""Models from the Hub, which is a stand-in on loopback."""

import socket

import pytest

from .. import toy
from ..conftest import FORMAT_1

TRANSLATE = ("translate", "Tom sees Mary.", "--model")
ANSWER = (0, "Tom voit Mary.\n")


@pytest.fixture(autouse=True)
def published(hub):
    hub.repositories["me/toy"] = {
        path.name: path.read_bytes() for path in FORMAT_1.iterdir() if path.is_file()
    }


def test_a_model_loads_by_name_or_revision(hub):
    assert hub.run(*TRANSLATE, "hf://me/toy@v1")[:2] == ANSWER
    assert "no such model," in hub.run(*TRANSLATE, "hf://me/absent")[2]
    assert "no such model or revision" in hub.run(*TRANSLATE, "hf://me/toy@v9")[2]


def test_a_cached_model_serves_when_the_hub_is_silent_or_a_proxy_refuses(hub, monkeypatch):
    assert hub.run(*TRANSLATE, "hf://me/toy")[:2] == ANSWER
    hub.silent.set()
    try:
        assert hub.run(*TRANSLATE, "hf://me/toy")[:2] == ANSWER
    finally:
        hub.silent.clear()
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{closed.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "localhost")
        assert hub.run(*TRANSLATE, "hf://me/toy")[:2] == ANSWER


def test_scores_are_not_saved_into_the_cache(hub, tmp_path):
    status, _, err = hub.run(
        "evaluate", toy.write(tmp_path / "p.tsv"), "--model", "hf://me/toy", "--save-as", "x"
    )
    assert status == 1 and "pass the copy as --model" in err
