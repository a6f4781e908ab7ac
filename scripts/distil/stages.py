"""One stage of training, from the last kept weights to the next."""

import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import encdec
from encdec.base.errors import InputError
from encdec.corpus import Pair
from encdec.engines.pytorch import checkpoint
from encdec.evaluation import calibration, evaluate, headline
from encdec.publishing.card import write_card
from encdec.store import model_files
from encdec.store.disk import all_or_none
from encdec.store.records import LEARNING, TRAINING, add_scores, read_record, training_rounds, write_record
from encdec.training import loop
from encdec.training.recipe import read_recipe
from encdec.training.schedule import Budget
from encdec.training.state import FOLDER, LATEST
from encdec.training.steps import Epochs

from ..tables import ROOT
from . import vocabularies
from .lessons import Lessons
from .names import CAPITALISED
from .staircase import Staircase
from .work import unpack

LICENCE = "cc-by-sa-4.0"  # as some of the text has
MINUTES = 110.0  # of training, in a stage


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


def run_stage(
    recipe_file: Path, data: Path, runs: Path, kept: Path, minutes: float | None, device: str
) -> None:
    """Teach, train, score, and replace `kept`. Run again after a stop, it goes on from where it was.

    A recipe that sets `max_steps` is one stage, however long that takes, unless `minutes` ends it first.
    """
    done, (recipe, table) = stages_of(kept), read_recipe(recipe_file)
    number, last = len(done) + 1, bool(recipe.max_steps) or is_last(done, minutes or MINUTES, table)
    recipe = replace(recipe, seed=number, minutes=minutes if recipe.max_steps else minutes or MINUTES)
    recipe = recipe if last else replace(recipe, cooldown=table["cooldown"], finish=0.0)
    _say(
        f"{kept.name}, stage {number}{', the last' * last}: {Budget(recipe.max_steps, recipe.minutes)} on {device}."
    )
    unpack(data, runs / "inputs")
    lessons, work = Lessons(data, runs / "inputs", recipe, table), runs / kept.name
    start = kept if done else _carried_over(lessons, work / "carried") if table["start"] else None
    taught = lessons.teach(runs, sum(record["stage"]["batches"] for record in done), device)
    begun, folder = checkpoint.load(start) if start else None, work / f"stage-{number}"
    mix = lessons.mix(
        taught, *((begun.source, begun.target) if begun else lessons.vocabularies()), folder / "ids"
    )
    out = folder / "model"
    resume = (out / FOLDER / LATEST).exists()
    steps: Any = Staircase if recipe.batch_pairs else Epochs
    loop.train(mix, recipe, out, start_from=start, resume=resume, device=device, report=_say, steps=steps)
    keep(lessons, out, kept, {"number": number, "last": last}, device)


def keep(lessons: Lessons, out: Path, kept: Path, stage: dict[str, Any], device: str) -> None:
    """Score the model in `out`, and put it in place of `kept` with its record and card."""
    stage = stage | {key: lessons.table[key] for key in ("batches", "floor")}
    translator = encdec.load(out, device)
    for name, pairs in lessons.dev_sets.items():
        scores = _scores(translator, pairs)
        add_scores(out, translator.fingerprint, name, scores)
        stage[name] = {key: scores[key] for key in ("bleu", "chrf", "names")}
        _say(f"{name} at beam 5: {headline(scores)} Names copied: {scores['names']:.0%}.")
    write_record(out, TRAINING, read_record(out, TRAINING) | {"stage": stage, "teacher": lessons.teacher})
    write_card(translator, LICENCE)
    with all_or_none(kept) as fresh:
        shutil.copytree(out, fresh, ignore=shutil.ignore_patterns(FOLDER), dirs_exist_ok=True)


def _carried_over(lessons: Lessons, out: Path) -> Path:
    """The bundled model of the recipe's commit, with the new vocabularies."""
    if (out / model_files.CONFIG).exists():
        return out
    commit = lessons.table["start"]
    with tempfile.TemporaryDirectory() as temporary, all_or_none(out) as fresh:
        folder = Path(temporary)
        command = ["git", "archive", "-o", f"{folder}/old.zip", f"{commit}:checkpoints/en-fr"]
        if subprocess.run(command, cwd=ROOT).returncode:
            raise InputError(f"The recipe starts from the weights of {commit}. Run it in a full clone.")
        shutil.unpack_archive(folder / "old.zip", folder)
        checkpoint.save(vocabularies.carry_over(checkpoint.load(folder), *lessons.vocabularies()), fresh)
        write_record(fresh, TRAINING, read_record(folder, TRAINING) | {"commit": commit})
        write_record(fresh, LEARNING, read_record(folder, LEARNING), compact=True)
    return out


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
