"""The evaluate command."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import encdec
from encdec.base.errors import InputError
from encdec.base.text import normalise
from encdec.cli.options import (
    Aligned,
    BeamSize,
    Device,
    Json,
    LengthPenalty,
    Model,
    Overwrite,
    Pairs,
    reads_files,
    say,
)
from encdec.corpus import ReadOptions
from encdec.corpus.pairs import Pair, check_direction, read_corpora

if TYPE_CHECKING:
    from encdec.evaluation import Output


@reads_files
def evaluate(
    pairs: Pairs = None,
    aligned: Aligned = None,
    as_json: Json = False,
    beam_size: BeamSize = 5,
    length_penalty: LengthPenalty = None,
    save_as: Annotated[
        str | None, Option(help="Keep the scores under this name, for the card and the page.")
    ] = None,
    out: Annotated[Path | None, Option(help="Write each row's output to this CSV or xlsx file.")] = None,
    overwrite: Overwrite = False,
    model: Model = "en-fr",
    device: Device = "cpu",
    challenge_set: Annotated[
        bool,
        Option("--kinds", help="In place of a file, run the English-French challenge set, by kind of input."),
    ] = False,
    *,
    reading: ReadOptions,
) -> None:
    """BLEU and chrF by sacreBLEU, and exact match. Rows with the same source are alternative references."""
    from encdec import evaluation
    from encdec.loading import find_model
    from encdec.training.package import score_challenge_set, score_set

    if save_as and find_model(model) != Path(model).expanduser():
        raise InputError(
            f"--save-as writes into the model's folder, and {model} is not yours to change. "
            "Copy it, and pass the copy as --model."
        )
    if out and (out.is_dir() or (out.exists() and not overwrite)):
        raise InputError(f"{out} already exists. Choose another file for --out, or pass --overwrite.")
    if challenge_set:
        if pairs or aligned or out:
            raise InputError("--kinds runs lists of its own. Give either it or files, not both.")
        scores = score_challenge_set(encdec.load(model, device), beam_size, length_penalty, save_as)
        lines = [f"{kind['kind']}: {kind['right']} of {kind['total']}" for kind in scores["kinds"]]
        print(json.dumps(scores, ensure_ascii=False) if as_json else "\n".join(lines))
        return
    corpora, translator = read_corpora(pairs, aligned, reading, say), encdec.load(model, device)
    for corpus in corpora:
        check_direction(corpus.name, corpus.languages, translator.config.languages)
    rows = [pair for corpus in corpora for pair in corpus.pairs]
    made = evaluation.outputs(translator, rows, beam_size, length_penalty)
    if out:
        _write_rows(out, rows, made)
    if save_as:
        scores = score_set(translator, save_as, rows, beam_size, length_penalty, made)
    else:
        scores = asdict(evaluation.evaluate(translator, rows, beam_size, length_penalty, made=made))
    if scores["skipped"]:
        say(f"Skipped {scores['skipped']:,} pairs that are blank or too long.")
    if changed := sum(normalise(target) != " ".join(target.split()) for _, target in rows):
        say(
            f"{changed:,} references were normalised, as training does, so the sacrebleu command gives other scores."
        )
    if as_json:
        print(json.dumps(scores, ensure_ascii=False))
    else:
        bleu = f"BLEU {scores['bleu']:.1f}  {scores['bleu_signature']}"
        chrf = f"chrF {scores['chrf']:.1f}  {scores['chrf_signature']}"
        print(*((chrf, scores["bleu_note"]) if scores["bleu_note"] else (bleu, chrf)), sep="\n")
        print(evaluation.exactness(scores))
        print(f"{scores['pairs']:,} pairs, {scores['sources']:,} distinct sources, beam {beam_size}")


def _write_rows(out: Path, rows: list[Pair], made: list["Output"]) -> None:
    """One for each row that was read, in order. A skipped one has no output."""
    from encdec.export import Table, fits_csv, to_csv, to_xlsx
    from encdec.store.disk import write_files

    by_source = {output.source: output for output in made}
    found = [by_source.get(normalise(source)) for source, _ in rows]
    table: Table = {
        "source": [source for source, _ in rows],
        "reference": [target for _, target in rows],
        "output": [output.text if output else "" for output in found],
        "exact": [int(output.exact) if output else "" for output in found],
        "cut": [int(not output.finished) if output else "" for output in found],
    }
    if out.suffix.lower() == ".xlsx":
        write_files(out.parent, {out.name: to_xlsx(table)})
        return
    write_files(out.parent, {out.name: to_csv(table)})
    if not fits_csv(table):
        say(
            f"In {out.name}, an apostrophe precedes text that looks like a formula. An .xlsx file needs none."
        )
