"""The one component through which everything is drawn: HTML with Plotly charts in it. See static/chart.js."""

import itertools
import json
import time
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from markupsafe import Markup

STATIC = Path(__file__).resolve().parent / "static"
# Found without importing plotly, which the page needs only as a script.
PLOTLY = (
    Path(str(getattr(find_spec("plotly"), "origin", ""))).resolve().parent / "package_data" / "plotly.min.js"
)

_ON_LOAD = """
const panel = encdec.panel(element.querySelector('.panel'), (message) => trigger('click', message), server);
watch('value', () => panel.draw(props.value));
panel.draw(props.value);
"""
_serial = itertools.count(time.time_ns() // 1000)  # keeps rising across a restart


def component(elem_id: str, html: Markup | None = None, calls: Sequence[Callable[..., Any]] = ()) -> Any:
    """`calls` are functions that its script may call without an event."""
    import gradio as gr

    value = payload(html, 0) if html else ""
    template = f'<div class="panel" data-name="{elem_id}"></div>'
    return gr.HTML(
        value,
        html_template=template,
        js_on_load=_ON_LOAD,
        apply_default_css=False,
        elem_id=elem_id,
        server_functions=list(calls),
    )


def next_serial() -> int:
    """Answers can overtake each other. The browser drops one that is older than what it shows."""
    return next(_serial)


def payload(html: Markup, serial: int, **extras: Any) -> str:
    return json.dumps({"html": str(html), "serial": serial} | extras, separators=(",", ":"))


def read_static(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")
