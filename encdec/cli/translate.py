"""The translate command."""

import json
import queue
import sys
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, TypeVar

import typer
from typer import Argument, Option

import encdec
from encdec.base.config import MAX_BEAM_SIZE, check_integer, check_number
from encdec.base.errors import InputError
from encdec.base.text import check_phrase, normalise
from encdec.cli.options import (
    BeamSize,
    Device,
    Json,
    LengthPenalty,
    Model,
    say,
)
from encdec.corpus import stream_lines

T = TypeVar("T")
LINES_AT_ONCE = 1000


def translate(
    text: Annotated[
        str | None, Argument(help="One phrase. Without it, lines come from --input or stdin.")
    ] = None,
    input: Annotated[Path | None, Option(help="A file with one phrase per line.")] = None,
    beam_size: BeamSize = 5,
    n_best: Annotated[
        int | None, Option(help="Print this many candidates, tab-separated on one line.")
    ] = None,
    as_json: Json = False,
    length_penalty: LengthPenalty = None,
    encoding: Annotated[str | None, Option(help="The input's encoding, if it is not recognised.")] = None,
    model: Model = "en-fr",
    device: Device = "cpu",
) -> None:
    """Translate a phrase, a file or stdin: one line out per line in."""
    check_integer("--beam-size", beam_size, 1, MAX_BEAM_SIZE)
    if length_penalty is not None:
        check_number("--length-penalty", length_penalty, 0, 10)
    if n_best is not None:
        beam_size = max(beam_size, check_integer("--n-best", n_best, 1, MAX_BEAM_SIZE))
    elif not as_json:
        n_best = 1
    if text is not None and input is not None:
        raise InputError("Give either TEXT or --input, not both.")
    lines: Iterable[str | InputError]
    if text is not None:
        lines = [check_phrase(text)]
    elif input is not None:
        lines = stream_lines(input.open("rb"), input.name, encoding)
    else:
        # A reader of its own: Python would wait at exit for the lock that a thread holds on sys.stdin.
        lines = stream_lines(open(sys.stdin.fileno(), "rb", closefd=False), "stdin", encoding)  # noqa: SIM115

    translator, refused = encdec.load(model, device), 0
    for chunk in _as_they_come(enumerate(lines, 1)):
        phrases = {}
        for number, line in chunk:
            try:
                if isinstance(line, InputError):
                    raise line
                if normalise(line):
                    translator.read(line)  # here, so that a line which the model refuses spoils no batch
                    phrases[number] = line
            except InputError as error:
                say(f"line {number} refused: {error}")
                refused += 1
        translated = translator.translate_batch(phrases.values(), beam_size, length_penalty, n_best=n_best)
        results = dict(zip(phrases, translated, strict=True))
        for number, _ in chunk:
            result = results.get(number)
            for warning in result.warnings if result else ():
                say(warning if text else f"line {number}: {warning}")
            print(_format(result, as_json) if result else "")
        sys.stdout.flush()
    if refused:
        say(f"encdec: {refused:,} refused {'lines' if refused > 1 else 'line'} left empty.")
        raise typer.Exit(1)


def _format(result: "encdec.Translation", as_json: bool) -> str:
    if as_json:
        return json.dumps(result.to_dict(), ensure_ascii=False)
    return "\t".join(hypothesis.text for hypothesis in result.hypotheses)


def _as_they_come(items: Iterable[T]) -> Iterator[list[T]]:
    """Whatever has arrived so far: big batches from a file, and single lines from a person or a slow pipe."""
    waiting: queue.Queue[T | Exception] = queue.Queue(LINES_AT_ONCE)

    def read() -> None:
        try:
            for item in items:
                waiting.put(item)
            waiting.put(EOFError())
        except Exception as error:
            waiting.put(error)

    threading.Thread(target=read, daemon=True).start()
    while True:
        arrived = [waiting.get()]
        arrived += [waiting.get() for _ in range(waiting.qsize())]
        yield [item for item in arrived if not isinstance(item, Exception)]
        if isinstance(arrived[-1], EOFError):
            return
        if isinstance(arrived[-1], Exception):
            raise arrived[-1]
