"""What each release offered and stored still works. Its docs' examples, Web API calls included, run in test_docs.py."""

import json
import shutil
from urllib.parse import parse_qsl

import numpy as np
import pytest
import typer

import encdec
from demo.page.session import Session
from demo.page.shared import Shared
from demo.page.tabs import PLACES
from encdec import Intervention, cli
from encdec.survey import UnitSurvey
from encdec.training.state import State

from . import toy
from .conftest import FORMAT_2, RELEASE

OFFERED = json.loads((RELEASE / "offered.json").read_bytes())


@pytest.fixture(scope="module")
def released():
    return encdec.load(RELEASE / "model")


def test_every_command_has_the_flags_that_it_had():
    commands = typer.main.get_command(cli.application()).commands
    for name, written in OFFERED["flags"].items():
        flags = {flag for option in commands[name].params for flag in option.opts + option.secondary_opts}
        assert set(written.split()) <= flags, name


@pytest.mark.parametrize(
    "then", json.loads((RELEASE / "results.json").read_bytes()), ids=["plain", "clamped"]
)
def test_its_model_gives_the_results_that_it_gave(released, then):
    source, held = then["source"], then["intervention"] and Intervention(**then["intervention"])
    found = released.translate(source, intervention=held).hypotheses
    assert [h.text for h in found] == list(then["candidates"])
    assert {h.text: h.log_prob for h in found} == pytest.approx(then["candidates"], abs=1e-4)
    assert released.score(source, "Mary aime Tom.", held) == pytest.approx(then["score"], abs=1e-4)
    assert [h.text for h in released.sample(source, 4, 1)] == then["samples"]
    trace = released.trace(source, intervention=held)
    for name, values in then["last steps"].items():
        side, array = name.split()
        np.testing.assert_allclose(getattr(getattr(trace, side), array)[-1, :6], values, atol=1e-5)


def test_its_map_and_survey_open(released):
    stored = released.phrase_map
    np.testing.assert_allclose(stored.vectors, released.embed(stored.phrases), atol=1e-3)
    assert stored.translations == [result.text for result in released.translate_batch(stored.phrases)]
    assert (
        UnitSurvey.load(released.folder, released.fingerprint).movers("encoder", 0)[0].phrase
        in stored.phrases
    )


@pytest.mark.parametrize("link", OFFERED["links"])
def test_its_links_open_with_every_setting(released, link):
    given = dict(parse_qsl(link))
    session = Session(Shared(released), given)
    drawn = session.draw()
    kept = {
        key: ".".join(map(str, x)) if isinstance(x, tuple) else str(x) for key, x in session.settings.items()
    }
    given["tab"] = PLACES[given["tab"]]["tab"]
    assert drawn["faults"] == [] and given.items() <= kept.items()
    assert drawn["html"] and "notice error" not in drawn["html"]


@pytest.mark.training
def test_its_training_run_resumes(command, toy_file, tmp_path):
    out = shutil.copytree(RELEASE / "model", tmp_path / "run")
    ran = command(
        "train", toy_file, "--out", out, "--resume", "--max-steps", 303, "--languages", "en,fr", "--no-map"
    )
    assert ran.status == 0 and "Resuming at step 300" in ran.err
    assert State.load(out / "state" / "latest.safetensors").position.step == 303


@pytest.mark.training
def test_a_run_of_format_2_resumes_with_the_dev_set_that_it_had(command, tmp_path):
    out = shutil.copytree(FORMAT_2 / "model", tmp_path / "run")
    sums = toy.write(tmp_path / "sums.tsv", [("source", "target"), *toy.sums()])
    before = json.loads((out / "training.json").read_bytes())["data"]
    for steps in (8, 10):
        ran = command("train", sums, "--out", out, "--resume", "--max-steps", steps, "--no-map")
        assert ran.status == 0 and "keeps the dev set" in ran.err
    assert json.loads((out / "training.json").read_bytes())["data"] == before
