"""What a card says of a model's failures and its training comes from its records."""

import shutil

import pytest

import encdec
from encdec.comparison import TRIO
from encdec.publishing.card import BEGIN, END, _signatures, licence_of, upbringing, update_card
from encdec.publishing.failures import failures
from scripts.release.scoring import credited_card

from ..conftest import FORMAT_1, FORMAT_2, RELEASE


def test_only_measured_weaknesses_are_listed_and_the_worst_first(tiny):
    kinds = [("typos", 24, 40), ("names", 32, 40), ("new names", 1, 20)]
    lengths = [("1–3", 90, 50.0), ("4–5", 90, 60.0), ("6–7", 30, 41.0), ("8–9", 3, 2.0)]
    scores = {
        "kinds": {"kinds": [dict(zip(("kind", "right", "total"), row, strict=True)) for row in kinds]},
        "dev": {"by_length": [dict(zip(("words", "sources", "chrf"), row, strict=True)) for row in lengths]},
    }
    assert failures(tiny.config, scores)[-1].splitlines() == [
        "- New names: 19 of 20 are wrong.",
        "- Typos: 16 of 40 are wrong.",
        "- On dev, chrF falls from 60 at 4–5 words to 41 at 6–7.",
    ]
    assert len(failures(tiny.config, {})) == 1


def test_the_hardware_and_the_teacher_are_those_of_the_records():
    one, two = ({"minutes": 60, "device": "cpu", "threads": n} for n in (1, 2))
    assert upbringing([one]) == "It had 60.0 minutes of training, on 1 CPU core."
    assert upbringing([two, one, two | {"device": "cuda:0", "teacher": "t5-base"}]) == (
        "It learned from a teacher: a tuned t5-base wrote much of its French. "
        "It had 3.0 hours of training, on 1 or 2 CPU cores and a GPU."
    )


@pytest.mark.parametrize("name", ["en-fr", *TRIO.values()])
def test_a_bundled_card_is_what_its_records_and_the_sources_give(name):
    t = encdec.load(name)
    stored = (t.folder / "README.md").read_text("utf-8")
    assert stored == credited_card(t) and licence_of(t.folder) == "cc-by-sa-4.0"
    assert all(said in stored for said in ("a tuned t5-base wrote", "is untuned", "Common Voice"))


def test_sets_that_were_scored_differently_each_get_their_own_signatures():
    one, several = ({"bleu_signature": f"b{n}", "chrf_signature": f"c{n}"} for n in ("1", "var"))
    assert _signatures({"dev": one, "test": one}) == "sacreBLEU signatures: `b1` and `c1`."
    assert _signatures({"dev": several, "taught": one, "test": several}) == (
        "sacreBLEU signatures on dev, test: `bvar` and `cvar`. sacreBLEU signatures on taught: `b1` and `c1`."
    )


@pytest.mark.parametrize(
    "release", [FORMAT_1, RELEASE / "model", FORMAT_2 / "model"], ids=["1", "0.1", "0.2"]
)
def test_a_card_of_an_earlier_release_keeps_its_owners_words(command, toy_file, tmp_path, release):
    card = shutil.copytree(release, tmp_path / "model") / "README.md"
    edited = card.read_text("utf-8").replace("## Scores", "For my class.\n\n## Scores")
    card.write_text(edited.replace("tags:", "author: me\ntags:") + "- Puns.\n", "utf-8")
    for name in ("exam", "resit"):
        assert command("evaluate", toy_file, "--model", card.parent, "--save-as", name).status == 0
    text = card.read_text("utf-8")
    for once in (BEGIN, END, "For my class.", "author: me", "- Puns.", "## Scores", "| dev |", "| resit |"):
        assert text.count(once) == 1, once


@pytest.mark.parametrize("words", ["# Mine\n\nAll my own.\n", f"{BEGIN}\n\nI deleted the other mark.\n"])
def test_a_card_with_no_block_gets_one_after_its_owners_words(tiny_folder, words):
    (tiny_folder / "README.md").write_text(words)
    for _ in range(2):
        update_card(encdec.load(tiny_folder))
    text = (tiny_folder / "README.md").read_text("utf-8")
    assert text.startswith(words) and text.count("## Scores") == 1
