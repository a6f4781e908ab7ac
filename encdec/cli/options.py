"""Options that several commands share."""

import functools
import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from encdec.corpus import ReadOptions

Model = Annotated[str, Option("--model", help="A bundled name, a folder, or hf://owner/repo.")]
Device = Annotated[str, Option(help="cpu, cuda or mps.")]
BeamSize = Annotated[int, Option(help="Paths kept at each step, 1 to 50.")]
LengthPenalty = Annotated[
    float | None, Option(help="Candidates rank by log p / length ** this. By default, the model's own.")
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace what is already there.")]
Licence = Annotated[
    str | None, Option("--licence", "--license", help="The model's licence for its card, such as cc-by-4.0.")
]
Pairs = Annotated[
    list[Path] | None, Argument(help="Files of pairs: TSV, CSV, JSON Lines, xlsx, TMX, Parquet or zip.")
]
Aligned = Annotated[tuple[Path, Path] | None, Option(metavar="SOURCE TARGET", help="Two line-aligned files.")]

_READING: dict[str, tuple[Any, Any]] = {
    "columns": (Annotated[str | None, Option(help="Which columns to read: 2,1 or en,fr.")], None),
    "swap": (Annotated[bool, Option("--swap", help="Exchange the two columns.")], False),
    "separator": (Annotated[str | None, Option(help="The character between columns, or tab.")], None),
    "encoding": (Annotated[str | None, Option(help="The text encoding, if it is not recognised.")], None),
    "header": (Annotated[bool | None, Option(help="Whether the first row names the columns.")], None),
    "quoting": (Annotated[bool | None, Option(help="Whether quotes are a spreadsheet's, or text.")], None),
    "sheet": (Annotated[str | None, Option(help="The sheet of a workbook.")], None),
}


def reads_files(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the reader's options as flags, gathered into its `reading` parameter."""

    @functools.wraps(command)
    def wrapper(**arguments: Any) -> None:
        command(reading=ReadOptions(**{name: arguments.pop(name) for name in _READING}), **arguments)

    own = [
        parameter for name, parameter in inspect.signature(command).parameters.items() if name != "reading"
    ]
    added = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=annotation, default=default)
        for name, (annotation, default) in _READING.items()
    ]
    wrapper.__signature__ = inspect.Signature(own + added)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in own + added}
    return wrapper


def say(message: str) -> None:
    """Progress and warnings go to stderr, leaving stdout to results."""
    print(message, file=sys.stderr, flush=True)
