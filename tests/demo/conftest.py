import threading

import pytest

from demo.server.jobs import Job


@pytest.fixture
def hold(monkeypatch):
    """Keeps a worker busy until the event that it returns is set. No turn ends before its job does."""
    monkeypatch.setattr("demo.server.turns.TURN", 600)
    release = threading.Event()

    def held(workers, effort):
        started = threading.Event()
        workers.submit(Job(lambda: (started.set(), release.wait()), effort))
        started.wait()
        return release

    yield held
    release.set()
