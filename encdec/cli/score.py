"""The score command."""

import json
import math
import sys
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
from encdec.corpus import ReadOptions
from encdec.corpus.flaws import flaws
from encdec.corpus.scorable import ScorableFile
from encdec.corpus.table import counted, sum_up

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
        if refused := score_file(encdec.load(model, device), input, reading, sys.stdout.buffer.write):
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
    translator: "encdec.Translator", path: Path, reading: ReadOptions, write: Callable[[bytes], object]
) -> int:
    """Write each line of a file with its score, and sum up on stderr. Returns how many lines were refused."""
    file = ScorableFile(path, reading, translator.config.languages)
    scored = refused = unknown = 0
    warnings: list[str] = []
    while records := list(islice(file.records, LINES_AT_ONCE)):
        pairs, unknown_sources = {}, set()
        for record in records:
            try:
                if pair := file.pair(record):
                    source = translator.read(check_phrase(pair[0], "The source"))
                    pairs[record.number] = pair[0], check_phrase(pair[1], "The target")
                    if UNKNOWN in source.ids:
                        unknown_sources.add(record.number)
            except InputError as error:
                say(f"line {record.number} refused: {error}")
                refused += 1
        sources, targets = [source for source, _ in pairs.values()], [target for _, target in pairs.values()]
        replayed = dict(zip(pairs, translator.replay_batch(sources, targets), strict=True))
        log_probs = {number: target.log_prob for number, target in replayed.items()}
        write(b"".join(file.scored(record, log_probs.get(record.number)) for record in records))
        scored += len(pairs)
        unknown += sum(n in unknown_sources or UNKNOWN in target.token_ids for n, target in replayed.items())
        warnings = warnings or flaws(sources + targets)
    if unknown:
        warnings.append(f"warning: the model has never seen some characters of {counted(unknown, 'pair')}")
    say(sum_up(path.name, f"scored {counted(scored, 'pair')}", {}, (*file.notes, *warnings)))
    return refused
