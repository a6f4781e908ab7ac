"""The server shares, fetches and leaves behind nothing that it was not asked to."""

import json
import os
import queue
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import closing
from functools import partial
from pathlib import Path

import gradio as gr
import httpx
import pytest
from encdec_demo import app as installed  # as the command imports it
from gradio_client import Client

from demo.app import launch
from demo.page.session import Session
from demo.server import scripts
from demo.server.jobs import Stopped
from demo.server.scratch import scratch_folder
from encdec.model.seam import before_step
from scripts.browser import server

from ..conftest import FORMAT_1, posix_only


@pytest.mark.parametrize("flags", [(), ("--share", "--with-corpus")])
def test_only_the_share_flag_opens_a_tunnel(command, monkeypatch, flags):
    given = {}

    def refuse(blocks, **options):
        given.update(options)
        raise OSError

    monkeypatch.setenv("GRADIO_SHARE", "true")
    monkeypatch.setattr(installed, "launch", partial(installed.launch, block=False))
    monkeypatch.setattr(gr.Blocks, "launch", refuse)
    command("demo", "--model", FORMAT_1, *flags)
    assert given["share"] is bool(flags)


def test_the_scripts_addresses_name_no_path_of_this_machine(tiny):
    """Gradio refuses the path of a file on a mapped drive of Windows."""
    with closing(launch(tiny, host="127.0.0.1", block=False)) as blocks, httpx.Client(trust_env=False) as web:
        page = web.get(blocks.local_url).text
        plotly = web.get(blocks.local_url + scripts.PLOTLY)
        assert scripts.PLOTLY in page and "javascript" in plotly.headers["content-type"]
        assert "gradio_api/file=" not in page


def test_no_address_is_fetched_for_a_visitor(tiny, monkeypatch):
    fetched = []

    async def fetch(address, *_, **__):
        fetched.append(address)
        raise ValueError

    monkeypatch.setattr("gradio.routes.secure_url_stream_response", fetch)
    monkeypatch.setattr("gradio.processing_utils.async_ssrf_protected_download", fetch)
    with closing(launch(tiny, host="127.0.0.1", block=False)) as blocks, httpx.Client(trust_env=False) as web:
        api, address = f"{blocks.local_url}gradio_api", f"{blocks.local_url}config"
        for route in (f"file={address}", f"file/{address}", f"file={address.replace(':', '%3A')}"):
            assert web.get(f"{api}/{route}").status_code == 403
        as_file = {"path": address, "meta": {"_type": "gradio.FileData"}}
        for route in ("call/embed", "run/embed", "queue/join"):
            for encoding in ("utf-8", "utf-16"):
                body = json.dumps({"data": [[as_file]], "fn_index": 0}).encode(encoding)
                refusal = web.post(
                    f"{api}/{route}", content=body, headers={"content-type": "application/json"}
                )
                assert (refusal.status_code, refusal.json()) == (
                    400,
                    {"error": "encdec takes text, not files."},
                )
        assert web.post(f"{api}/upload", files={"files": ("a.txt", b"a")}).status_code == 400
        event = web.post(f"{api}/call/embed", json={"data": [json.dumps(as_file)]}).json()["event_id"]
        assert "complete" in web.get(f"{api}/call/embed/{event}").text
    assert fetched == []


@posix_only
def test_it_starts_behind_a_proxy_and_leaves_no_file_when_it_is_killed(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{closed.getsockname()[1]}"
        env = {name: value for name, value in os.environ.items() if name.lower() != "no_proxy"}
        env |= {"http_proxy": proxy, "TMPDIR": str(tmp_path)}
        with server(
            [sys.executable, "-m", "encdec", "demo", "--model", str(FORMAT_1)], env=env, stdout=-1
        ) as running:
            url, process = running
            assert b"encdec is running" in process.stdout.readline()
            with closing(Client(url, verbose=False)) as client:
                assert client.predict("Tom sees Mary.", api_name="/translate")["text"] == "Tom voit Mary."
            assert list(tmp_path.glob("encdec-*"))
            process.terminate()
            assert process.wait(60) == 0
    assert list(tmp_path.glob("encdec-*")) == []


def test_ten_visitors_who_leave_have_their_jobs_ended_and_one_who_returns_is_answered(tiny, monkeypatch):
    begun, ended = queue.Queue(), queue.Queue()

    def endless(session, name, given):
        if not given:
            return {"text": "back"}
        begun.put(given.content.decode())
        try:
            while True:
                before_step.get()()
                threading.Event().wait(0.001)
        except Stopped:
            ended.put(given.content.decode())
            raise

    monkeypatch.setattr(Session, "act", endless)
    with closing(launch(tiny, host="127.0.0.1", block=False)) as blocks, httpx.Client(trust_env=False) as web:
        line = [event["id"] for event in blocks.config["dependencies"] if event["outputs"]][1]

        def ask(page, **more):
            sent = {"message": json.dumps({"action": "endless", **more})}
            body = {"data": [], "fn_index": line, "session_hash": page, "event_data": sent}
            web.post(f"{blocks.local_url}gradio_api/queue/join", json=body).raise_for_status()
            return web.stream(
                "GET", f"{blocks.local_url}gradio_api/queue/data?session_hash={page}", timeout=60
            )

        with ask("stays", given="stays"):
            assert begun.get(timeout=60) == "stays"
            for page in "0123456789":
                with ask(page, given=page):
                    assert begun.get(timeout=60) == page
                assert ended.get(timeout=60) == page
            with ask("0") as stream:
                assert "back" in next(line for line in stream.iter_lines() if "process_completed" in line)
            assert ended.empty()
        assert ended.get(timeout=60) == "stays"


# Its worker is stuck in a call that never ends, and never reaches a step.
STUCK = """
import sys, threading, encdec
from demo.app import launch
translator = encdec.load(sys.argv[1])
translator.score = lambda *pair: print("stuck", flush=True) or threading.Event().wait()
launch(translator)
"""


@posix_only
def test_a_signal_ends_the_server_whatever_a_job_is_doing():
    with server([sys.executable, "-c", STUCK, str(FORMAT_1)], stdout=subprocess.PIPE) as (url, process):
        assert b"encdec is running" in process.stdout.readline()
        asked = {"data": ["Tom " * 60, "Tom " * 60]}
        httpx.post(f"{url}gradio_api/call/score", json=asked, trust_env=False).raise_for_status()
        assert b"stuck" in process.stdout.readline()
        process.terminate()
        try:
            assert process.wait(60) == 0
        finally:
            process.kill()


KEEPS_AN_UPLOAD = """
import sys, tempfile
from demo.server.scratch import scratch_folder
with scratch_folder():
    print(tempfile.mkstemp()[1], flush=True)
    sys.stdin.read()
"""


def test_a_start_removes_what_a_dead_server_left_and_nothing_else(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (starting := tmp_path / "encdec-server-starting").mkdir()
    (users := tmp_path / "encdec-server-notes" / "files").mkdir(parents=True)
    command, pipes = [sys.executable, "-c", KEEPS_AN_UPLOAD], {"stdin": -1, "stdout": -1, "text": True}
    with subprocess.Popen(command, **pipes) as living, subprocess.Popen(command, **pipes) as dead:
        in_use, left = (Path(process.stdout.readline().strip()) for process in (living, dead))
        dead.kill()
        dead.wait()
        assert left.exists()
        with scratch_folder():
            assert not left.parents[1].exists() and in_use.exists()
    assert set(tmp_path.iterdir()) == {starting, users.parent}
