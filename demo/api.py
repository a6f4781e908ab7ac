"""The public Web API: three named endpoints that return JSON."""

import html
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import gradio as gr

from encdec import InputError, Translator


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise gr.Error(
            html.escape(str(error), quote=False), print_exception=False
        ) from None  # gr.Error renders HTML


def add_api(translator: Translator) -> None:
    """Call inside a `gr.Blocks`."""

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
