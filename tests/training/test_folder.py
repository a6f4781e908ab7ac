"""What a run keeps of a model's folder, and what it replaces."""

import signal

import pytest

import encdec
from encdec.publishing.card import BEGIN, without_marks
from encdec.training import steps

from .. import toy
from .test_training import TINY, state_of


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.fixture
def run(command, tmp_path):
    """A finished run of 4 steps with a map. Gives its command."""
    pairs = toy.write(tmp_path / "few.tsv", toy.pairs()[:8])
    train = ("train", pairs, "--out", tmp_path / "m", "--preset", "tiny")
    assert command(*train, "--max-steps", 4, "--licence", "mit").status == 0
    return train


def test_overwriting_replaces_the_folder_whole_or_not_at_all(command, run, toy_file, tmp_path, monkeypatch):
    out, take_step = tmp_path / "m", steps.take_step
    assert command("map", "--out", out, "--model", out, "--overwrite").status == 0
    (out / "notes.txt").write_text("Mine")
    before, again = files(out), ("train", toy_file, "--out", out, *TINY, "--max-steps", 9)
    with monkeypatch.context() as patch:
        patch.setattr(
            steps, "take_step", lambda *given: signal.raise_signal(signal.SIGINT) or take_step(*given)
        )
        assert command(*again, "--overwrite").status == 130
    assert files(out) == before and state_of(out).position.step == 4
    assert "Resuming at step 1" in command(*again, "--resume").err
    after = files(out)
    assert {name for name in after if after[name] == before.get(name)} == {"notes.txt"}
    assert not after.keys() & {"map.html", "vectors.tsv", "phrase_map.safetensors", "units.safetensors"}
    assert b"license" not in after["README.md"] and state_of(out).position.step == 9
    assert not (out / "state" / "next").exists()


def test_resuming_loses_no_map(command, run, tmp_path):
    out = tmp_path / "m"
    (tmp_path / "mine.txt").write_text("one\ntwo\nthree\n")
    assert command("map", tmp_path / "mine.txt", "--out", out, "--model", out, "--overwrite").status == 0
    before = files(out)
    assert command(*run, "--resume", "--no-map").status == 0
    assert all(files(out)[name] == before[name] for name in ("phrase_map.safetensors", "units.safetensors"))
    assert "Remake it" in command(*run, "--resume", "--no-map", "--max-steps", 6).err
    assert command(*run, "--resume", "--max-steps", 8).status == 0
    assert encdec.load(out).phrase_map.phrases == ["one", "two", "three"]


def test_the_owners_words_stay_in_the_card(command, run, toy_file, tmp_path):
    card = tmp_path / "m" / "README.md"
    written = card.read_text().replace(BEGIN, f"Made for my class.\n\n{BEGIN}") + "\nThese are rough.\n"
    card.write_text(written.replace("license: mit", "license: mit\nauthor: me") + "\n## Thanks\n\nTo all.\n")
    assert command("evaluate", toy_file, "--model", card.parent, "--save-as", "exam").status == 0
    assert "| exam |" in card.read_text()
    assert command(*run, "--resume", "--max-steps", 7).status == 0
    text = card.read_text()
    for once in ("Made for my class.", "These are rough.", "author: me", "To all.", "| dev |", "## Scores"):
        assert text.count(once) == 1, once
    assert "7 steps" in text and "4 steps" not in text
    assert text.index("Made for my class.") < text.index("## Data") < text.index("## Thanks")


def test_the_card_says_when_the_kinds_of_input_were_not_held_out(command, run, tmp_path):
    assert command(*run, "--overwrite", "--max-steps", 1, "--no-map", "--languages", "en,fr").status == 0
    command("evaluate", "--kinds", "--beam-size", 1, "--model", tmp_path / "m", "--save-as", "kinds")
    assert "may have met some" in (tmp_path / "m" / "README.md").read_text()


def test_an_unmarked_card_keeps_no_old_score_past_an_edit_or_an_interruption(
    command, run, tmp_path, monkeypatch
):
    card = tmp_path / "m" / "README.md"
    earlier = without_marks(card.read_text())  # as release 0.3 wrote it
    card.write_text(earlier.replace("| dev |", "| mine | 1 | 1 | 1 | 1 |\n| dev |"))
    with monkeypatch.context() as patch:
        patch.setattr("encdec.training.package.package", lambda *_: signal.raise_signal(signal.SIGINT))
        assert command(*run, "--resume", "--max-steps", 30).status == 130
    assert command(*run, "--resume", "--max-steps", 30).status == 0
    text = card.read_text()
    assert "4 steps" not in text and [text.count(x) for x in ("| dev |", "| mine |", "Calibration")] == [
        1,
        1,
        1,
    ]
    assert text.index("## Scores") < text.index("| dev |")
