"""`site --serve`."""

import mimetypes
import re
import signal
import socket

import httpx

from demo.site import preview

from ..conftest import posix_only, spawn


@posix_only
def test_a_site_that_is_there_is_served_as_it_is_until_ctrl_c(tmp_path):
    (tmp_path / "index.html").write_text("<p>Mine")
    (tmp_path / "files").mkdir()
    process = spawn("site", "--out", tmp_path, "--serve")
    try:
        url = re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]
        with httpx.Client(base_url=url, trust_env=False) as web:
            assert web.get("").text == "<p>Mine"
            assert [web.get(path).status_code for path in ("files/", "absent.js")] == [404, 404]
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0 and "Traceback" not in process.stderr.read()
    finally:
        process.kill()


def test_it_listens_on_loopback_alone_and_asks_the_system_for_no_file_type(tmp_path, monkeypatch):
    (tmp_path / "main.js").write_text("")
    monkeypatch.setattr(mimetypes, "guess_type", lambda *_, **__: ("text/plain", None))  # as on Windows
    seen = []

    def answer_once(server):
        with socket.create_connection(server.server_address) as visitor:
            visitor.sendall(b"GET /main.js?1 HTTP/1.0\r\n\r\n")
            server.handle_request()
            seen.extend([server.socket.getsockname()[0], visitor.makefile().read()])

    monkeypatch.setattr(preview.ThreadingHTTPServer, "serve_forever", answer_once)
    preview.serve_site(tmp_path, 0, lambda url: None)
    assert seen[0] == "127.0.0.1" and "text/javascript" in seen[1]


def test_it_names_a_busy_port_and_never_serves_another_model_than_was_asked_for(command, tmp_path):
    (tmp_path / "index.html").write_text("<p>Mine")
    with socket.create_server(("127.0.0.1", 0)) as busy:
        serve = ("site", "--out", tmp_path, "--serve", "--port", busy.getsockname()[1])
        assert "Choose another --port" in command(*serve).err
        assert "would delete index.html" in command(*serve, "--model", "digits").err
