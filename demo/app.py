"""One way to launch the page, for the command, the tests and a Space."""

import gc
import os
import sys
import threading
import weakref
from functools import partial
from pathlib import Path

import gradio as gr
from starlette.middleware import Middleware
from threadpoolctl import threadpool_limits

import encdec
from encdec import InputError, PhraseMap, Translator

from .page.assets import ICON, head
from .page.guide.check import read_guide
from .page.resources.additions import Additions
from .page.shared import Shared
from .server.departures import Departures
from .server.guards import NoFiles, NoRelay
from .server.host import Host
from .server.listening import prepare_host, stop_requests
from .server.scratch import scratch_folder
from .server.scripts import PLOTLY, WithModules, routes
from .server.wiring import AT_ONCE, add_api, add_page
from .space import GUIDE

QUEUE_SIZE = 200
LONGEST_GOODBYE = 0.4  # seconds, for a stopping server to finish what it is sending


def build(host: Host, queue_size: int = QUEUE_SIZE) -> gr.Blocks:
    # By default Gradio summarises its last 10,000 events with pandas after each one, for its monitoring page.
    os.environ.setdefault("GRADIO_ANALYTICS_MAX_EVENTS", "500")
    os.environ.setdefault("GRADIO_ANALYTICS_CACHE_FREQUENCY", "500")
    with gr.Blocks(title="encdec", analytics_enabled=False, fill_width=True) as blocks:
        add_page(host)
        add_api(host)
    return blocks.queue(max_size=queue_size)


def launch(
    translator: Translator,
    phrase_map: PhraseMap | None = None,
    host: str | None = None,
    port: int | None = None,
    open_browser: bool = False,
    block: bool = True,
    queue_size: int = QUEUE_SIZE,
    share: bool = False,
    additions: Additions | None = None,
) -> gr.Blocks:
    """Serve the page. Host and port default to GRADIO_SERVER_NAME and GRADIO_SERVER_PORT, as a Space sets them."""
    prepare_host(host)
    start = partial(
        _start, host=host, port=port, open_browser=open_browser, queue_size=queue_size, share=share
    )
    if not block:
        serving = Host(Shared(translator, phrase_map, additions=additions))
        blocks = start(serving, examples=False)
        weakref.finalize(blocks, serving.workers.close)  # at the latest, as the process ends
        return blocks
    threadpool_limits(1, user_api="blas")  # the workers share out the cores
    # A quick job gives up the interpreter at each of its many torch calls, and must get it back soon.
    sys.setswitchinterval(0.0005)
    with scratch_folder(), stop_requests() as stop:
        serving = Host(Shared(translator, phrase_map, additions=additions))
        blocks = start(serving, examples=True)
        gc.freeze()  # or each full collection stops every thread, to walk through all that was imported
        print(f"encdec is running at {blocks.local_url} (Ctrl-C stops it)", flush=True)
        if blocks.share_url:
            print(f"Anyone can open it at {blocks.share_url}", flush=True)
        while not stop.wait(0.2):  # on Windows a wait with no end hears no Ctrl-C
            pass
        _stop(serving, blocks)
    return blocks


def launch_space(folder: Path) -> gr.Blocks:
    """Serve what `encdec space` has staged."""
    translator, guide = encdec.load(folder / "model"), folder / GUIDE
    return launch(
        translator, additions=Additions(guide=read_guide(guide, translator) if guide.exists() else ())
    )


def _start(
    serving: Host,
    host: str | None,
    port: int | None,
    open_browser: bool,
    queue_size: int,
    share: bool,
    examples: bool,
) -> gr.Blocks:
    gr.set_static_paths([serving.shared.files.folder])
    blocks = build(serving, queue_size)
    middleware = [
        Middleware(NoRelay),
        Middleware(NoFiles),
        Middleware(Departures, serving.workers),
        Middleware(WithModules),
    ]
    try:
        blocks.launch(
            server_name=host,
            server_port=port,
            share=share,  # left unsaid, it opens a public tunnel in hosted notebooks
            app_kwargs={"middleware": middleware, "routes": routes()},
            inbrowser=open_browser,
            prevent_thread_lock=True,
            quiet=True,
            max_threads=2 * sum(AT_ONCE.values()),
            ssr_mode=False,
            run_history=False,
            footer_links=[],
            max_file_size=1,  # files come inside the page's requests, never through Gradio's uploads
            state_session_capacity=32,  # it would keep each visitor's last answer
            favicon_path=ICON,
            theme=_theme(),
            head=head(PLOTLY),
        )
    except OSError as error:
        where = f"{host or 'this machine'}{f', port {port}' if port else ''}"
        raise InputError(
            f"Cannot listen on {where}: it is in use or not allowed. Choose another --port."
        ) from error
    # Not earlier: packing and the server's start both swap the warning filters, which threads share.
    serving.warm_up(examples)
    return blocks


def _stop(serving: Host, blocks: gr.Blocks) -> None:
    """End the jobs, then the web server. Gradio would wait five seconds for a stalled download."""
    serving.workers.close()
    closing = threading.Thread(target=blocks.close, kwargs={"verbose": False}, daemon=True)
    closing.start()
    closing.join(LONGEST_GOODBYE)
    gc.freeze()  # or the interpreter spends its last second collecting


def _theme() -> gr.themes.Base:
    # System fonts only: a web font would be a request that leaves the machine.
    theme = gr.themes.Base(
        primary_hue="teal",
        neutral_hue="slate",
        font=["var(--ed-font)"],
        font_mono=["ui-monospace", "monospace"],
    )
    colours = {
        "body_background_fill": "var(--ed-page)",
        "body_text_color": "var(--ed-ink)",
        "body_text_color_subdued": "var(--ed-muted)",
    }
    return theme.set(**colours, **{f"{name}_dark": value for name, value in colours.items()})
