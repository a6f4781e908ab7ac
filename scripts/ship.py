"""Bundle a finished run, and remake everything that depends on its weights.

Run: python -m scripts.ship DATA_FOLDER [RUN_FOLDER [BENCHMARK…]]

A run whose folder is named after a comparison model replaces that one; any other becomes `en-fr`.
A run that scores worse on the dev sets is refused. Without a run, the bundled weights stay.
Without names, every benchmark runs.
"""

import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np

import encdec
from encdec.comparison import TEST_SET, TRIO
from encdec.publishing import card
from encdec.store import model_files
from encdec.store.disk import write_files
from encdec.store.records import LEARNING, TRAINING, training_rounds
from encdec.survey import SIDES, UnitSurvey

from .release import bundle_map, features, warning, word_list
from .release.gate import check_no_worse
from .release.scoring import EVERYDAY, scores_of
from .tables import ROOT, markdown, write_block

BUNDLED = ROOT / "checkpoints" / "en-fr"
FILES = (
    model_files.CONFIG,
    model_files.WEIGHTS,
    model_files.SOURCE,
    model_files.TARGET,
    TRAINING,
    LEARNING,
)


def bundle(run: Path, folder: Path) -> None:
    """Replace a bundled model. The run's own map and examples stay behind, since they quote its corpus."""
    files = {name: (run / name).read_bytes() for name in FILES}
    shutil.rmtree(folder, ignore_errors=True)
    write_files(folder, files)


def bundle_if_no_worse(run: Path, folder: Path, data: Path) -> None:
    """Bundle new weights that pass the check on the dev sets. The same weights keep their folder."""
    new, bundled = encdec.load(run), encdec.load(folder)
    if new.fingerprint != bundled.fingerprint:
        check_no_worse(new, bundled, data)
        bundle(run, folder)


def write_figures(scores: dict[str, Any]) -> None:
    easy, short = scores["Tatoeba test"], scores[EVERYDAY]
    write_block(
        "scores",
        f"{card.upbringing(training_rounds(BUNDLED))} On short sentences of common words, from Tatoeba, "
        f"it scores {easy['bleu']:.1f} BLEU, and it gets {short['acceptable']} of "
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
    if run and Path(run).name in TRIO.values():
        folder = BUNDLED.with_name(Path(run).name)
        bundle_if_no_worse(Path(run), folder, Path(data))
        scores_of(encdec.load(folder), Path(data), [TEST_SET])
        print(f"Bundled. Once all three are, run: python -m benchmarks {data} trio --write")
        return
    if run:
        bundle_if_no_worse(Path(run), BUNDLED, Path(data))
    word_list.remake(Path(data))
    translator = encdec.load(BUNDLED)
    scores = scores_of(translator, Path(data))
    warning.remake(translator, Path(data))
    bundle_map.remake(translator)
    features.remake(translator, Path(data))
    write_figures(scores)
    for step in (
        ["scripts.screenshots"],
        ["scripts.animation"],
        ["benchmarks", data, *benchmarks, "--write"],
        ["pytest", "tests/test_quality.py"],
    ):
        subprocess.run([sys.executable, "-m", *step], cwd=ROOT, check=True)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except encdec.InputError as error:
        sys.exit(str(error))
