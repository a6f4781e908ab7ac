"""The server shares, fetches and leaves behind nothing that it was not asked to."""

import os
import socket
import sys
from contextlib import closing
from functools import partial

import gradio as gr
import httpx
import pytest
from encdec_demo import app as installed  # as the command imports it
from gradio_client import Client

from demo.app import launch
from demo.server import scripts
from scripts.browser import server

from ..conftest import FORMAT_1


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
        for address in (scripts.PLOTLY, scripts.LOADER):
            assert (
                address in page
                and "javascript" in web.get(blocks.local_url + address).headers["content-type"]
            )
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
        event = web.post(f"{api}/call/embed", json={"data": [as_file]}).json()["event_id"]
        assert "error" in web.get(f"{api}/call/embed/{event}").text
    assert fetched == []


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
