"""A map of 10,000 phrases beside one of 1,000: building it, then using it in Chromium."""

import multiprocessing
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

import encdec
from encdec.mapping import Labelled, build_map
from encdec.mapping.projection import project
from scripts.browser import Visitor, chromium, server

from .inputs import sources
from .memory import resident
from .panning import frame_times
from .report import Rows, seconds


def _build(phrases: list[str], folder: Path) -> tuple[float, int]:
    project(np.random.default_rng(0).normal(size=(50, 8)))  # compiling UMAP would flatter the ratio
    return seconds(partial(build_map, encdec.load(), Labelled.of(phrases), folder)), resident(peak=True)


def _use(folder: Path) -> list[float]:
    built = encdec.PhraseMap.load(folder)
    command = [sys.executable, "-m", "encdec", "demo", "--map", str(folder)]
    with server(command, stdout=subprocess.DEVNULL) as (url, _), chromium() as browser:
        visitor = Visitor(browser, url).open(tab="map")
        searching = seconds(partial(visitor.type, "kitchen", "Search"))
        visitor.press("Clear")
        lone = visitor.loneliest()
        place, start = visitor.pixel("map", *built.points[lone]), time.perf_counter()
        with visitor.redrawn():
            visitor.page.mouse.click(*place)
        clicking = time.perf_counter() - start
        assert visitor.panel.locator("aside h3").inner_text() == built.phrases[lone]
        panning = float(np.median(frame_times(visitor, "map"))) / 1000
    return [searching, clicking, panning]


def measure(data: Path) -> Rows:
    phrases, columns = sources(data, 10_000, "tatoeba.train.tsv.gz"), []
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for count in (1000, 10_000):
            with tempfile.TemporaryDirectory() as folder:
                building, memory = pool.apply(_build, (phrases[:count], Path(folder)))
                columns.append([building, memory / 1e9, *_use(Path(folder))])
    names = ["Build, s", "Peak memory, GB", "Search, s", "Click, s", "One frame of a pan, s"]
    return [
        ["", "1,000 phrases", "10,000", "Ratio"],
        *(
            [name, f"{a:.3g}", f"{b:.3g}", f"{b / a:.1f}×"]
            for name, a, b in zip(names, *columns, strict=True)
        ),
    ]
