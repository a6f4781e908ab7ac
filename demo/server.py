"""The Gradio side: the page's requests and the public Web API, wired to plain objects."""

import html
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import gradio as gr

from encdec import InputError, Translator

from . import frame
from .desk import Desk
from .session import Session
from .tabs import TABS

# A message goes as text, because Gradio takes any object with a "path" for a file.
_LINE = """
const line = encdec.connect('NAME', (message) => trigger('click', { message: JSON.stringify(message) }));
watch('value', () => line.receive(props.value));
"""


def add_line(name: str, reply: Callable[[Any], Any]) -> None:
    """The one way that a request travels: a queued event from an unseen component, whose value is the reply."""

    def answer(event: gr.EventData) -> Any:
        return json.dumps(reply(json.loads(event.message)), separators=(",", ":"))

    line = gr.HTML(html_template="", js_on_load=_LINE.replace("NAME", name), elem_classes="ed-line")
    line.click(
        answer,
        outputs=line,
        api_visibility="private",
        show_progress="hidden",
        trigger_mode="multiple",
        concurrency_limit=2,
    ).failure(None, js=f"() => encdec.failed('{name}')", api_visibility="private")


def add_page(desk: Desk) -> None:
    shell = frame.shell(desk.engine, TABS, Session(desk.engine).defaults)
    gr.HTML(str(shell), js_on_load="encdec.start(element.querySelector('#ed-page'))", apply_default_css=False)
    add_line("view", desk.view)
    add_line("errand", desk.errand)


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except InputError as error:  # gr.Error renders HTML
        raise gr.Error(html.escape(str(error), quote=False), print_exception=False) from None


def add_api(translator: Translator) -> None:
    def translate(text: str, beam_size: int = 5) -> dict[str, Any]:
        """Translate a phrase: the best `text`, and the beam's `hypotheses` with their probabilities."""
        with _refusals():
            return translator.translate(text, beam_size).to_dict()

    def score(source: str, target: str) -> float:
        """log p(target | source)."""
        with _refusals():
            return translator.score(source, target)

    def embed(text: str) -> list[float]:
        """The phrase's context vector c."""
        with _refusals():
            return translator.embed([text])[0].tolist()

    for endpoint in (translate, score, embed):
        gr.api(endpoint, api_name=endpoint.__name__, concurrency_id="api", concurrency_limit=2)
