"""The Gradio side: the page's requests and the public Web API, wired to plain objects."""

import html
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import gradio as gr

from encdec import InputError

from ..page import frame
from ..page.assets import entry_module
from ..page.session import Session
from ..page.tabs import TABS
from .host import Host

# Requests that may wait on the workers, which choose their order. Any more wait in Gradio's queue.
AT_ONCE = {"view": 200, "action": 32, "article": 32, "api": 4}
SLOW = "Still waiting for the server. Nothing you entered is lost."
UNREACHABLE = "The server did not answer. It may be busy or stopped; nothing you entered is lost."
TRANSPORT = "import('#modules/core/transport.js')"
# A message goes as text, because Gradio takes any object with a "path" for a file.
_LINE = f"""
const loaded = {TRANSPORT};
loaded.then(({{ connect }}) => connect('NAME', (message) => trigger('click', {{ message: JSON.stringify(message) }})));
watch('value', () => loaded.then(({{ receive }}) => receive('NAME', JSON.parse(props.value || 'null'))));
"""


def _page(request: gr.Request) -> str:
    """Gradio's name for the open page, or the client of the Web API, that is asking."""
    return request.session_hash or ""


def add_line(name: str, reply: Callable[[Any, str], Any], at_once: int | None) -> None:
    """The one way that a request travels: an event from an unseen component, whose value is the reply.

    With no `at_once` it passes by Gradio's queue, whose polling would take most of the time between two frames.
    """

    def answer(event: gr.EventData, request: gr.Request) -> Any:
        replied = reply(json.loads(event.message), _page(request))
        return gr.skip() if replied is None else json.dumps(replied, separators=(",", ":"))

    line = gr.HTML(html_template="", js_on_load=_LINE.replace("'NAME'", repr(name)), elem_classes="ed-line")
    line.click(
        answer,
        outputs=line,
        api_visibility="private",
        show_progress="hidden",
        trigger_mode="multiple",
        concurrency_limit=at_once,
        queue=at_once is not None,
    ).failure(
        None,
        js=f"() => {TRANSPORT}.then(({{ fail }}) => fail('{name}', '{UNREACHABLE}'))",
        api_visibility="private",
    )


def add_page(host: Host) -> None:
    shell = frame.shell(host.shared, TABS, Session(host.shared).defaults)
    loaded = f"import('{entry_module('page')}')"
    start = f"{loaded}.then(({{ start }}) => start(element.querySelector('#ed-page'), '{SLOW}'))"
    gr.HTML(str(shell), js_on_load=start, apply_default_css=False)
    add_line("view", host.view, AT_ONCE["view"])
    add_line("action", host.action, AT_ONCE["action"])
    add_line("article", host.article, AT_ONCE["article"])
    add_line("feed", host.feed, None)


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except InputError as error:  # gr.Error renders HTML
        raise gr.Error(html.escape(str(error), quote=False), print_exception=False) from None


def add_api(host: Host) -> None:
    translator = host.shared.translator

    def translate(request: gr.Request, text: str, beam_size: int = 5) -> dict[str, Any]:
        """Translate a phrase: the best `text`, and the beam's `hypotheses` with their probabilities."""
        with _refusals():
            return host.translate(text, beam_size, _page(request)).to_dict()

    def score(request: gr.Request, source: str, target: str) -> float:
        """log p(target | source)."""
        with _refusals():
            return host.compute(translator.score, source, target, page=_page(request))

    def embed(request: gr.Request, text: str) -> list[float]:
        """The phrase's context vector c."""
        with _refusals():
            return host.compute(lambda text: translator.embed([text]), text, page=_page(request))[0].tolist()

    for endpoint in (translate, score, embed):
        gr.api(endpoint, api_name=endpoint.__name__, concurrency_limit=AT_ONCE["api"])
