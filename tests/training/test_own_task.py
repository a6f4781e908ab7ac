"""A task that is no language: outputs far longer than their sources, judged by exact match."""

import csv
import json

import pytest

import encdec
from encdec import InputError
from encdec.corpus import ReadOptions, read_pairs
from encdec.evaluation import evaluate

from .. import toy
from ..conftest import FORMAT_1

PAIRS = [
    (f"{verb} {n}", " ".join([verb.upper()] * n)) for verb in ("jump", "walk", "run") for n in range(1, 41)
]


def test_training_from_python_learns_a_limit_that_fits_its_pairs(tmp_path):
    said = []
    t = encdec.train(PAIRS, tmp_path, preset="tiny", max_steps=2, with_map=False, report=said.append)
    lengths = [(len(t.read(s).ids), len(t.target_tokenizer.encode(y))) for s, y in PAIRS]
    assert any(y > 2 * s + 10 for s, y in lengths) and all(y <= t.config.output_limit(s) for s, y in lengths)
    assert encdec.load(tmp_path).config == t.config and "Exact match 0.0%" in "".join(said)
    assert "of outputs equal a reference" in (tmp_path / "README.md").read_text("utf-8")
    with pytest.raises(InputError, match="Item 2 of pairs"):
        encdec.train([PAIRS[0], ("one side",)], tmp_path / "other")


def test_a_cut_output_is_always_said_and_never_exact(tiny):
    assert tiny.config.output_ratio == 2 and not tiny.translate("Tom sees Mary.").warnings
    assert "cut off" in tiny.translate("Tom sees Mary.", max_length=2).warnings[0]
    weights = tiny.weights()
    weights["b_G"][1] = -1e4  # so that it never ends
    endless = tiny.with_weights(weights)
    scores = evaluate(endless, [("Tom", endless.translate("Tom").text)])
    assert (scores.cut, scores.exact) == (1, 0)


def test_evaluate_gives_exact_match_and_each_rows_output(command, tmp_path):
    rows = [("Tom sees Mary.", "=Non."), ("Tom helps Mary.", "Non."), ("Tom sees Mary.", "Tom voit Mary.")]
    run = ("evaluate", toy.write(tmp_path / "p.tsv", rows), "--model", FORMAT_1, "--out", tmp_path / "o.csv")
    assert "Exact match 50.0%." in command(*run).out
    with (tmp_path / "o.csv").open(encoding="utf-8-sig") as file:
        found = [(row["reference"], row["output"], row["exact"]) for row in csv.DictReader(file)]
    assert found == [
        ("'=Non.", "Tom voit Mary.", "1"),
        ("Non.", "Tom aide Mary.", "0"),
        ("Tom voit Mary.", "Tom voit Mary.", "1"),
    ]
    assert "--overwrite" in command(*run).err
    assert json.loads(command(*run, "--overwrite", "--json").out)["exact"] == 0.5
    assert command(*run[:-1], tmp_path / "o.xlsx").status == 0
    assert read_pairs(tmp_path / "o.xlsx", ReadOptions(columns="source,reference")).pairs == rows
