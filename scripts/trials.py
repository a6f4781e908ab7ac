"""Short runs that each change one thing in a recipe, scored on its dev set.

Run: python -m scripts.trials RECIPE DATA_FOLDER RUN_FOLDER [TRIAL…]

A trial is a quarter-width model on a quarter of each part, so that it meets its data several times in minutes.
"""

import json
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from random import Random

import encdec
from encdec.evaluation import calibration, evaluate
from encdec.training.data.ingredients import read_mix
from encdec.training.data.mix import Mix
from encdec.training.loop import train
from encdec.training.recipe import Recipe, read_recipe


def trials(recipe: Recipe, mix: Mix) -> dict[str, tuple[Recipe, Mix]]:
    model = replace(
        recipe.model, embedding_size=128, hidden_size=256, maxout_size=128, embedding_scale=128**0.5
    )
    base = replace(
        recipe,
        model=model,
        learning_rate=3e-3,
        weight_decay=0.05,
        warmup_steps=100,
        minutes=None,
        max_steps=1200,
    )
    parts = [replace(part, pairs=Random(0).sample(part.pairs, len(part.pairs) // 4)) for part in mix.parts]
    mix = replace(mix, parts=parts)
    fewer_pieces = replace(model, source_vocabulary_size=3000, target_vocabulary_size=3000)
    return {
        "base": (base, mix),
        "double-rate": (replace(base, learning_rate=2 * base.learning_rate), mix),
        "half-dropout": (replace(base, dropout=base.dropout / 2), mix),
        "half-vocabulary": (replace(base, model=fewer_pieces), mix),
        "first-part-only": (base, replace(mix, parts=parts[:1])),
        "same-mix-throughout": (base, replace(mix, parts=[replace(p, final_weight=None) for p in parts])),
    }


def run(recipe: Recipe, mix: Mix) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        train(mix, recipe, Path(folder), report=lambda message: None)
        translator = encdec.load(folder)
        scores, loss = evaluate(translator, mix.dev), calibration(translator, mix.dev).loss
    return {"bleu": round(scores.bleu, 1), "chrf": round(scores.chrf, 1), "loss": round(loss, 3)}


def main(recipe_file: str, data: str, run_folder: str, *names: str) -> None:
    recipe, table = read_recipe(Path(recipe_file))
    known = trials(recipe, read_mix(recipe, table, Path(data), Path(run_folder), lambda message: None))
    for name in names or known:
        print(name, json.dumps(run(*known[name])), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
