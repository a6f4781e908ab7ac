"""One way to launch the page, for the command, the tests and a Space."""

import os
import threading
from contextlib import suppress

import gradio as gr
import torch
from threadpoolctl import threadpool_limits

from encdec import InputError, PhraseMap, Translator

from .assets import PLOTLY, STATIC, scripts, styles
from .desk import Desk
from .engine import Engine
from .files import address
from .server import add_api, add_page

QUEUE_SIZE = 200


def build(engine: Engine, queue_size: int = QUEUE_SIZE) -> gr.Blocks:
    # By default Gradio summarises its last 10,000 events with pandas after each one, for its monitoring page.
    os.environ.setdefault("GRADIO_ANALYTICS_MAX_EVENTS", "500")
    os.environ.setdefault("GRADIO_ANALYTICS_CACHE_FREQUENCY", "500")
    with gr.Blocks(
        title="encdec", analytics_enabled=False, delete_cache=(600, 600), fill_width=True
    ) as blocks:
        add_page(Desk(engine))
        add_api(engine.translator)
    return blocks.queue(max_size=queue_size)


def launch(
    translator: Translator,
    phrase_map: PhraseMap | None = None,
    host: str | None = None,
    port: int | None = None,
    open_browser: bool = False,
    block: bool = True,
    queue_size: int = QUEUE_SIZE,
) -> gr.Blocks:
    """Serve the page. Host and port default to GRADIO_SERVER_NAME and GRADIO_SERVER_PORT, as a Space sets them."""
    if block:
        _share_cores()
    engine = Engine(translator, phrase_map)
    gr.set_static_paths([PLOTLY, STATIC, engine.files.folder])
    blocks = build(engine, queue_size)
    try:
        blocks.launch(
            server_name=host,
            server_port=port,
            inbrowser=open_browser,
            prevent_thread_lock=True,
            quiet=True,
            ssr_mode=False,
            run_history=False,
            footer_links=["api"],
            max_file_size=1,  # files come inside the page's requests, never through Gradio's uploads
            state_session_capacity=32,  # it would keep each visitor's last answer
            favicon_path=STATIC / "icon.svg",
            theme=_theme(),
            head=f'<style>{styles()}</style><script data-plotly="{address(PLOTLY)}">{scripts()}</script>',
        )
    except OSError as error:
        where = f"{host or 'this machine'}{f', port {port}' if port else ''}"
        raise InputError(
            f"Cannot listen on {where}: it is in use or not ours. Choose another --port or --host."
        ) from error
    # Not earlier: packing and the server's start both swap the warning filters, which threads share.
    threading.Thread(target=_warm_up, args=(engine,), daemon=True).start()
    if block:
        print(f"encdec is running at {blocks.local_url} (Ctrl-C stops it)", flush=True)
        blocks.block_thread()
    return blocks


def _share_cores() -> None:
    """Two requests run at once, so each gets half the cores. Threads that outnumber cores wait on each other."""
    torch.set_num_threads(max(torch.get_num_threads() // 2, 1))
    threadpool_limits(1, user_api="blas")


def _warm_up(engine: Engine) -> None:
    """Pack the weights while a browser loads the page, so that the first visitor does not wait for it."""
    with suppress(InputError):
        engine.translator.translate(engine.examples["defaults"].get("text", "a"))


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
