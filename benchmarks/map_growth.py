"""A map of 50,000 phrases beside one of 5,000: building it, then using it in Chromium."""

import multiprocessing
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

import encdec
from encdec.mapping import Labelled, build_map
from encdec.mapping.projection import project
from scripts.browser import Visitor, chromium, server

from .inputs import sources
from .memory import resident
from .report import Rows, seconds


def _build(phrases: list[str], folder: Path) -> tuple[float, int]:
    project(np.random.default_rng(0).normal(size=(50, 8)))  # compiling UMAP would flatter the ratio
    return seconds(partial(build_map, encdec.load(), Labelled.of(phrases), folder)), resident(peak=True)


def _use(folder: Path) -> list[float]:
    built = encdec.PhraseMap.load(folder)
    lone = int(KDTree(built.points).query(built.points, 2)[0][:, 1].argmax())
    command = [sys.executable, "-m", "encdec", "demo", "--map", str(folder)]
    with server(command, stdout=subprocess.DEVNULL) as (url, _), chromium() as browser:
        visitor = Visitor(browser, url).open(tab="map")
        mouse, chart = visitor.page.mouse, visitor.chart("map")
        searching = seconds(partial(visitor.type, "kitchen", "Search"))
        clicking = seconds(partial(visitor.click_point, "map", *built.points[lone])) - 0.6  # less the hover
        assert visitor.panel.locator("aside h3").inner_text() == built.phrases[lone]
        before, (x, y) = (
            chart.evaluate("(p) => p.layout.xaxis.range"),
            visitor.pixel("map", *built.points.mean(0)),
        )
        mouse.move(x, y)
        mouse.down()
        panning = seconds(partial(mouse.move, x + 100, y, steps=10)) / 10
        mouse.up()
        assert chart.evaluate("(p) => p.layout.xaxis.range") != before
    return [searching, clicking, panning]


def measure(data: Path) -> Rows:
    phrases, columns = sources(data, 50_000, "tatoeba.train.tsv.gz"), []
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for count in (5000, 50_000):
            with tempfile.TemporaryDirectory() as folder:
                time, memory = pool.apply(_build, (phrases[:count], Path(folder)))
                columns.append([time, memory / 1e9, *_use(Path(folder))])
    names = ["Build, s", "Peak memory, GB", "Search, s", "Click, s", "One move of a pan, s"]
    return [
        ["", "5,000 phrases", "50,000", "Ratio"],
        *(
            [name, f"{a:.3g}", f"{b:.3g}", f"{b / a:.1f}×"]
            for name, a, b in zip(names, *columns, strict=True)
        ),
    ]
