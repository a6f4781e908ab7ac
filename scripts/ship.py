"""Bundle a finished run as `en-fr`, and remake everything that depends on its weights.

Run: python -m scripts.ship DATA_FOLDER [RUN_FOLDER [BENCHMARK…]]

Without a run, the bundled weights stay. Without names, every benchmark runs.
A test set is scored once per set of weights.
"""

import csv
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np

import encdec
from encdec.corpus import read_pairs
from encdec.doubt import set_rule
from encdec.evaluation import casual_typing
from encdec.kinds import bleu_with_typos
from encdec.publishing.card import write_card
from encdec.store import checkpoint
from encdec.store.records import LEARNING, TRAINING, add_scores, read_scores, training_rounds
from encdec.survey import SIDES, UnitSurvey
from encdec.text import match_key
from encdec.training.package import score_kinds, score_set

from . import bundle_map
from .tables import ROOT, markdown, write_block

BUNDLED = ROOT / "checkpoints" / "en-fr"
EVERYDAY = "everyday words and fragments"
SETS = {"Wide dev": "wide.dev.tsv", "Tatoeba test": "tatoeba.test.tsv", "Wide test": "wide.test.tsv"}


def bundle(run: Path) -> None:
    """The run's own map and examples stay behind, since they quote its corpus."""
    fingerprint = checkpoint.load(run).fingerprint
    if not (BUNDLED.exists() and checkpoint.load(BUNDLED).fingerprint == fingerprint):
        shutil.rmtree(BUNDLED, ignore_errors=True)
        BUNDLED.mkdir(parents=True)
        for name in (
            checkpoint.CONFIG,
            checkpoint.WEIGHTS,
            checkpoint.SOURCE,
            checkpoint.TARGET,
            TRAINING,
            LEARNING,
        ):
            shutil.copy(run / name, BUNDLED)


def everyday(translator: encdec.Translator) -> dict[str, Any]:
    with (ROOT / "assets" / "everyday.tsv").open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        accepted = {row["phrase"]: set(map(match_key, row["acceptable"].split(" | "))) for row in rows}
    results = zip(accepted, translator.translate_batch(accepted), strict=True)
    failures = [[phrase, r.text] for phrase, r in results if match_key(r.text) not in accepted[phrase]]
    return {"phrases": len(accepted), "acceptable": len(accepted) - len(failures), "failures": failures}


def score(translator: encdec.Translator, data: Path) -> dict[str, Any]:
    for name, file in SETS.items():
        if name not in read_scores(BUNDLED, translator.fingerprint):
            pairs = read_pairs(data / file).pairs
            scores = score_set(translator, name, pairs)
            if "dev" in name:
                scores |= {
                    "casual": casual_typing(translator, pairs),
                    "typos": bleu_with_typos(translator, pairs),
                }
                add_scores(BUNDLED, translator.fingerprint, name, scores)
    score_kinds(translator)
    add_scores(BUNDLED, translator.fingerprint, EVERYDAY, everyday(translator))
    write_card(translator, "mit")
    return read_scores(BUNDLED, translator.fingerprint)


def write_figures(scores: dict[str, Any]) -> None:
    easy, short = scores["Tatoeba test"], scores[EVERYDAY]
    hours = sum(record["minutes"] for record in training_rounds(BUNDLED)) / 60
    write_block(
        "scores",
        f"It had {hours:.1f} hours of training, on one or two CPU cores. On short sentences of common words, like most "
        f"of its training data, it scores {easy['bleu']:.1f} BLEU, and it gets {short['acceptable']} of "
        f"{short['phrases']} {EVERYDAY} right, by a model-labelled list.",
    )
    survey, rows = (
        UnitSurvey.load(BUNDLED),
        [["Units", "Half-life: 5%", "Median", "95%", "Spearman with mean r"]],
    )
    for side in SIDES:
        for trained in (True, False):
            scales = survey.time_scales(side, trained)
            marks = [f"{life:.2f}" for life in np.quantile(scales.half_life, [0.05, 0.5, 0.95])]
            rows.append(
                [side.capitalize() + ("" if trained else ", untrained"), *marks, f"{scales.correlation:.2f}"]
            )
    write_block("time-scales", markdown(rows))


def main(data: str, run: str | None = None, *benchmarks: str) -> None:
    if run:
        bundle(Path(run))
    translator = encdec.load(BUNDLED)
    scores = score(translator, Path(data))
    write_block("doubt", set_rule(translator, read_pairs(Path(data) / "wide.dev.tsv").pairs).describe())
    bundle_map.remake(translator)
    write_figures(scores)
    for step in (
        ["scripts.screenshots"],
        ["scripts.animation"],
        ["benchmarks", data, *benchmarks, "--write"],
        ["pytest", "tests/test_quality.py"],
    ):
        subprocess.run([sys.executable, "-m", *step], cwd=ROOT, check=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
