"""The score command."""

import json
import math
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import encdec
from encdec.base.config import UNKNOWN
from encdec.base.errors import InputError
from encdec.base.text import check_phrase, normalise
from encdec.cli.options import Device, Json, Model, reads_files, say
from encdec.corpus import ReadOptions, stream_lines
from encdec.corpus.scorable import line_format
from encdec.corpus.table import counted

LINES_AT_ONCE = 4000


@reads_files
def score(
    source: Annotated[str | None, Argument(help="The phrase.")] = None,
    targets: Annotated[list[str] | None, Argument(help="Translations to score.")] = None,
    input: Annotated[Path | None, Option(help="Score a file of pairs, or a Moses phrase table.")] = None,
    as_json: Json = False,
    model: Model = "en-fr",
    device: Device = "cpu",
    *,
    reading: ReadOptions,
) -> None:
    """Print log p(target | source): for each target, or added to each line of a file."""
    if input is not None and (source is not None or as_json):
        raise InputError("--input prints the file's own lines, so it takes no SOURCE, TARGET or --json.")
    if input is not None:
        if refused := score_file(encdec.load(model, device), input, reading, print):
            say(f"encdec: {counted(refused, 'refused line')} left without a score.")
            raise typer.Exit(1)
    elif source is not None and targets:
        _score_targets(encdec.load(model, device), source, targets, as_json)
    else:
        raise InputError("Give a SOURCE and at least one TARGET, or a file as --input.")


def _score_targets(translator: "encdec.Translator", source: str, targets: list[str], as_json: bool) -> None:
    from encdec.translator import unknown_warning

    for warning in translator.read(source).warnings:
        say(warning)
    for target, log_prob in [(target, translator.score(source, target)) for target in targets]:
        if unknown := translator.target_tokenizer.unknown_characters(target):
            say(unknown_warning(unknown))
        record = {"target": target, "log_prob": log_prob, "probability": math.exp(log_prob)}
        print(json.dumps(record, ensure_ascii=False) if as_json else f"{log_prob:.4f}\t{normalise(target)}")


def score_file(
    translator: "encdec.Translator", path: Path, reading: ReadOptions, write: Callable[[str], object]
) -> int:
    """Write one line for each that is read. Returns how many were refused."""
    form, refused, unknown = None, 0, 0
    with path.open("rb") as file:
        lines = enumerate(stream_lines(file, path.name, reading.encoding), 1)
        while chunk := list(islice(lines, LINES_AT_ONCE)):
            texts = {number: line if isinstance(line, str) else "" for number, line in chunk}
            form = form or line_format([*texts.values()], path.name, reading, translator.config.languages)
            pairs = {}
            for number, line in chunk:
                try:
                    if isinstance(line, InputError):
                        raise line
                    if pair := form.pair(number, line):
                        pairs[number] = (
                            check_phrase(pair[0], "The source"),
                            check_phrase(pair[1], "The target"),
                        )
                except InputError as error:
                    say(f"line {number} refused: {error}")
                    refused += 1
            scored = translator.replay_batch([s for s, _ in pairs.values()], [t for _, t in pairs.values()])
            log_probs = {number: found.log_prob for number, found in zip(pairs, scored, strict=True)}
            unknown += sum(UNKNOWN in found.token_ids for found in scored)
            write("\n".join(form.scored(text, log_probs.get(number)) for number, text in texts.items()))
    if unknown:
        say(
            f"Characters that the model has never seen were scored as unknown in {counted(unknown, 'target')}."
        )
    return refused
