"""Where the server listens, and how it stops."""

import os
import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from encdec import InputError


def prepare_host(host: str | None) -> None:
    """Gradio would try a hundred ports of an address that is not ours, and would call itself through a proxy."""
    name = (host or os.environ.get("GRADIO_SERVER_NAME") or "127.0.0.1").strip("[]")
    try:
        socket.create_server((name, 0), family=socket.AF_INET6 if ":" in name else socket.AF_INET).close()
    except (OSError, TypeError) as error:
        raise InputError(
            f"Cannot listen on {name!r:.80}: it is not an address of this machine. "
            "Leave out --host, or give 0.0.0.0 to serve your network."
        ) from error
    listed = os.environ.get("no_proxy") or os.environ.get("NO_PROXY") or ""
    direct = dict.fromkeys(filter(None, [*listed.split(","), "localhost", "127.0.0.1", name]))
    os.environ.update(dict.fromkeys(["no_proxy", "NO_PROXY"], ",".join(direct)))


@contextmanager
def stop_requests() -> Iterator[threading.Event]:
    """Ctrl-C, `kill` and a closed terminal set this event. An exception could land in the middle of Gradio's start."""
    stop, previous = threading.Event(), {}
    if threading.current_thread() is threading.main_thread():
        for number in filter(None, (signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGHUP", None))):
            if signal.getsignal(number) != signal.SIG_IGN:  # nohup's choice stands
                previous[number] = signal.signal(number, lambda *_: stop.set())
    try:
        yield stop
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
