"""One stage of training, from the last kept weights to the next."""

import shutil
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import encdec
from encdec.corpus import Pair
from encdec.engines.pytorch import checkpoint
from encdec.evaluation import calibration, evaluate, headline
from encdec.loading import find_model
from encdec.publishing.card import write_card
from encdec.store import model_files
from encdec.store.disk import all_or_none
from encdec.store.records import LEARNING, TRAINING, add_scores, read_record, training_rounds, write_record
from encdec.training import loop
from encdec.training.recipe import read_recipe
from encdec.training.state import FOLDER, LATEST

from . import vocabularies
from .lessons import Lessons
from .names import CAPITALISED
from .work import unpack

LICENCE = "cc-by-sa-4.0"  # as some of the text has


def stages_of(folder: Path) -> list[dict[str, Any]]:
    """The records of the stages behind a model, the first first."""
    return [record for record in training_rounds(folder) if "stage" in record]


def is_last(done: Sequence[dict[str, Any]], minutes: float, table: dict[str, Any]) -> bool:
    """Whether a stage of so many minutes, at the pace of the one before, will spend what is left of the budget."""
    coming = minutes * done[-1]["tokens"] / max(done[-1]["minutes"], 0.1) if done else 0
    return bool(
        sum(stage["tokens"] for stage in done) + coming >= table["tokens"]
        or sum(stage["minutes"] for stage in done) + minutes >= 60 * table["hours"]
    )


def is_finished(kept: Path) -> bool:
    return any(record["stage"]["last"] for record in stages_of(kept))


def run_stage(recipe_file: Path, data: Path, work: Path, kept: Path, minutes: float, device: str) -> None:
    """Teach, train, score, and replace `kept`. Run again after a stop, it goes on from where it was."""
    done = stages_of(kept)
    number, last = len(done) + 1, is_last(done, minutes, read_recipe(recipe_file)[1])
    recipe, table = read_recipe(recipe_file, 1 + last)
    print(f"Stage {number}{', the last' * last}: {minutes:g} minutes of training.", flush=True)
    unpack(data, work / "inputs")
    lessons = Lessons(data, work / "inputs", replace(recipe, seed=number, minutes=minutes), table)
    start, folder = kept if done else work / "carried", work / f"stage-{number}"
    if not (start / model_files.CONFIG).exists():
        _carry_over(lessons, start)
    new = lessons.teach(work / "taught", sum(record["stage"]["batches"] for record in done))
    begun, out = checkpoint.load(start), folder / "model"
    mix, dev_sets = lessons.mix(new, begun.source, begun.target, folder / "ids"), lessons.dev_sets
    resume = (out / FOLDER / LATEST).exists()
    loop.train(mix, lessons.recipe, out, start_from=start, resume=resume, device=device, report=_say)

    stage = {"number": number, "last": last, "batches": len(new), "floor": table["floor"]}
    write_record(out, TRAINING, read_record(out, TRAINING) | {"stage": stage})
    translator = encdec.load(out, device)
    for name, pairs in dev_sets.items():
        scores = _scores(translator, pairs)
        add_scores(out, translator.fingerprint, name, scores)
        stage[name] = {key: scores[key] for key in ("bleu", "chrf", "names")}
        _say(f"{name} at beam 5: {headline(scores)} Names copied: {scores['names']:.0%}.")
    write_record(out, TRAINING, read_record(out, TRAINING) | {"stage": stage})
    write_card(translator, LICENCE)
    with all_or_none(kept) as fresh:
        shutil.copytree(out, fresh, ignore=shutil.ignore_patterns(FOLDER), dirs_exist_ok=True)


def _carry_over(lessons: Lessons, out: Path) -> None:
    start, size = lessons.table["start"], lessons.recipe.model.source_vocabulary_size
    folder = find_model(start["model"])
    source, target = vocabularies.learn(lessons.typed(lessons.sample, "vocabularies"), size)
    with all_or_none(out) as fresh:
        checkpoint.save(vocabularies.carry_over(checkpoint.load(folder), source, target), fresh)
        write_record(fresh, TRAINING, read_record(folder, TRAINING) | {"commit": start["commit"]})
        write_record(fresh, LEARNING, read_record(folder, LEARNING), compact=True)


def _scores(translator: encdec.Translator, pairs: Sequence[Pair]) -> dict[str, Any]:
    """With the share of names that come through: capitalised words that a source shares with its reference."""
    names = {s: shared for s, t in pairs if (shared := {*CAPITALISED.findall(s)} & {*CAPITALISED.findall(t)})}
    results = zip(names.values(), translator.translate_batch(names), strict=True)
    copied = [name in CAPITALISED.findall(result.text) for wanted, result in results for name in wanted]
    return asdict(evaluate(translator, pairs)) | {
        "calibration": asdict(calibration(translator, pairs)),
        "names": sum(copied) / max(len(copied), 1),
    }


def _say(message: str) -> None:
    print(message, flush=True)
