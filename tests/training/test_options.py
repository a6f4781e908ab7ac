"""The keywords of `encdec.train`."""

from dataclasses import asdict

import pytest

import encdec
from encdec.training import run

KEYWORDS = (
    "aligned dev exclude preset architecture hidden_size embedding_size characters recipe data "
    "round_number start_from languages licence minutes max_steps seed "
    "resume overwrite with_map save_every mixed_precision reading"
)


def test_each_flag_of_the_command_is_a_keyword(monkeypatch):
    monkeypatch.setattr(run, "run", lambda *given: given)
    keywords = {name: f"the {name}" for name in KEYWORDS.split()}
    data, options, output, device, *_ = encdec.train("pairs.tsv", "out", device="mps", **keywords)
    assert keywords.items() <= (asdict(data) | asdict(options) | asdict(output)).items() and device == "mps"


def test_an_unknown_keyword_is_named(tmp_path):
    with pytest.raises(TypeError, match="max_step'"):
        encdec.train("pairs.tsv", tmp_path, max_step=3)
