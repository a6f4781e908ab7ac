"""How time and memory grow at ten times the phrase length, beam width and file size."""

import multiprocessing
import os
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path

import encdec
from encdec import cli
from encdec.evaluation import calibration

from .inputs import sources
from .memory import resident
from .report import Rows, seconds


def _phrases(phrases: list[str], beam_size: int) -> tuple[float, int]:
    translator = encdec.load()
    translator.translate("Ready?")
    return sum(seconds(partial(translator.translate, p, beam_size)) for p in phrases), resident(peak=True)


def _file(phrases: list[str]) -> tuple[float, int]:
    with tempfile.TemporaryDirectory() as folder, Path(os.devnull).open("w") as null:
        path = Path(folder, "phrases.txt")
        path.write_text("\n".join(phrases), encoding="utf-8")
        with redirect_stdout(null), redirect_stderr(null):
            return seconds(lambda: cli.run(["translate", "--input", str(path)])), resident(peak=True)


def _calibration(phrases: list[str]) -> tuple[float, int]:
    translator = encdec.load()
    return seconds(lambda: calibration(translator, [(p, p) for p in phrases])), resident(peak=True)


def measure(data: Path) -> Rows:
    phrases = sources(data, 10_000, "tatoeba.train.tsv.gz")
    short, long = phrases[:50], [" ".join(phrases[i:500:50]) for i in range(50)]
    cases = {
        "Phrase length, 1 to 10 sentences": (partial(_phrases, short, 5), partial(_phrases, long, 5)),
        "Beam width, 5 to 50": (partial(_phrases, short, 5), partial(_phrases, short, 50)),
        "`encdec translate`, 1,000 to 10,000 lines": (
            partial(_file, phrases[:1000]),
            partial(_file, phrases),
        ),
        "Calibration, 300 to 3,000 pairs": (
            partial(_calibration, phrases[:300]),
            partial(_calibration, phrases[:3000]),
        ),
    }
    rows = [["Ten times the", "Time", "Peak memory"]]
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for name, runs in cases.items():
            (time, memory), (more_time, more_memory) = (pool.apply(run) for run in runs)
            rows.append([name, f"{more_time / time:.1f}×", f"{more_memory / memory:.2f}×"])
    return rows
