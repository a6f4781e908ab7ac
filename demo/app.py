"""One way to launch the page, for the command, the tests and a Space."""

import os
import threading
from contextlib import suppress

import gradio as gr
import torch
from threadpoolctl import threadpool_limits

from encdec import InputError, PhraseMap, Translator

from .api import add_api
from .chart import PLOTLY, STATIC, read_static
from .engine import Engine
from .files import address
from .lists import MAX_BYTES
from .page import Page

QUEUE_SIZE = 200
SCRIPTS = ("labels.js", "chart.js", "lane.js", "panel.js")


def build(engine: Engine, queue_size: int = QUEUE_SIZE) -> gr.Blocks:
    # By default Gradio summarises its last 10,000 events with pandas after each one, for its monitoring page.
    os.environ.setdefault("GRADIO_ANALYTICS_MAX_EVENTS", "500")
    os.environ.setdefault("GRADIO_ANALYTICS_CACHE_FREQUENCY", "500")
    with gr.Blocks(
        title="encdec", analytics_enabled=False, delete_cache=(600, 600), fill_width=True
    ) as blocks:
        Page(blocks, engine)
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
            max_file_size=MAX_BYTES,
            state_session_capacity=2000,
            favicon_path=STATIC / "icon.svg",
            theme=_theme(),
            head=f"<style>{read_static('panel.css')}{read_static('page.css')}</style>"
            f'<script data-plotly="{address(PLOTLY)}">{"".join(map(read_static, SCRIPTS))}</script>',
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
        "block_background_fill": "var(--ed-card)",
        "block_title_text_color": "var(--ed-muted)",
        "block_border_color": "var(--ed-line)",
        "border_color_primary": "var(--ed-line)",
        "input_background_fill": "var(--ed-page)",
        "input_placeholder_color": "var(--ed-muted)",
        "slider_color": "var(--ed-accent)",
        "button_primary_background_fill": "var(--ed-accent)",
        "button_primary_text_color": "var(--ed-card)",
    }
    return theme.set(
        **colours, **{f"{name}_dark": value for name, value in colours.items()}, block_radius="12px"
    )
