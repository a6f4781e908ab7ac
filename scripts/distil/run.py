"""One model, from the teacher's translations to its scores and card."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import encdec
from encdec.corpus import Pair
from encdec.evaluation import calibration, evaluate, headline
from encdec.publishing import card
from encdec.store.records import TRAINING, add_scores, read_record, write_record
from encdec.training import loop
from encdec.training.data.ingredients import DataTable
from encdec.training.recipe import read_recipe
from encdec.training.schedule import Budget
from encdec.training.state import FOLDER, LATEST

from .corpus import TaughtCorpus
from .names import CAPITALISED
from .work import unpack

LICENCE = "cc-by-sa-4.0"  # as some of the text has


def is_finished(out: Path) -> bool:
    """The card is the last file that a run writes."""
    return (out / card.FILE).exists()


def distil(recipe_file: Path, data: Path, out: Path, minutes: float | None, device: str) -> None:
    """Have the teacher translate, then train a model into `out` and score it. It goes on from where it stopped.

    The unpacked inputs and the teacher's translations are kept beside `out`, and other recipes use them too.
    """
    recipe, table = read_recipe(recipe_file)
    recipe = replace(recipe, minutes=minutes or recipe.minutes)
    runs = out.parent
    corpus = TaughtCorpus(data, runs / "inputs", recipe, DataTable.parse(table))
    _say(f"{out.name}: {Budget(recipe.max_steps, recipe.minutes)} on {device}.")
    unpack(data, corpus.inputs)
    mix = corpus.mix(corpus.translate(runs, device), out / FOLDER / "shards")
    resume = (out / FOLDER / LATEST).exists()
    loop.train(mix, recipe, out, resume=resume, device=device, report=_say)
    _finish(corpus, out, device)


def _finish(corpus: TaughtCorpus, out: Path, device: str) -> None:
    """Give the model its scores, the teacher's part in its record, and its card."""
    teacher, translator = corpus.teacher, encdec.load(out, device)
    summary: dict[str, Any] = {"batches": teacher.batches, "floor": teacher.floor}
    for name, pairs in corpus.dev_sets.items():
        scores = _scores(translator, pairs)
        add_scores(out, translator.fingerprint, name, scores)
        summary[name] = {key: scores[key] for key in ("bleu", "chrf", "names")}
        _say(f"{name} at beam 5: {headline(scores)} Names copied: {scores['names']:.0%}.")
    write_record(
        out, TRAINING, read_record(out, TRAINING) | {"distillation": summary, "teacher": teacher.name}
    )
    card.write_card(translator, LICENCE)


def _scores(translator: encdec.Translator, pairs: Sequence[Pair]) -> dict[str, Any]:
    """With the share of names that come through: capitalised words that a source shares with its reference."""
    names = {s: shared for s, t in pairs if (shared := {*CAPITALISED.findall(s)} & {*CAPITALISED.findall(t)})}
    results = zip(names.values(), translator.translate_batch(names, n_best=1), strict=True)
    copied = [name in CAPITALISED.findall(result.text) for wanted, result in results for name in wanted]
    return asdict(evaluate(translator, pairs)) | {
        "calibration": asdict(calibration(translator, pairs)),
        "names": sum(copied) / max(len(copied), 1),
    }


def _say(message: str) -> None:
    print(message, flush=True)
