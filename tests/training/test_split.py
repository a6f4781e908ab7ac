"""A dev set is new to the model, and costs training no pair that is not its own."""

import json

import pytest

from encdec import InputError
from encdec.store.sources import Seen
from encdec.training.data.mix import Mix, Part

from .. import toy
from .test_training import TINY


def test_sums_and_vowel_signs_are_not_taken_for_dev_sources():
    added, taken = ([pair for pair in toy.sums() if sign in pair[0]] for sign in "+-")
    mix = Mix.build([Part("p", [*added, ("लड़का", "boy")])], [*taken, ("लड़की", "girl")])
    assert len(mix.parts[0]) == len(added) + 1


@pytest.mark.parametrize("name", ["dev", "test"])
def test_a_file_the_other_way_round_is_refused(name):
    sets = {"dev": toy.pairs()[:9], "test": ()} | {name: [pair[::-1] for pair in toy.pairs()[::30]]}
    with pytest.raises(InputError, match=f"The {name} pairs run the other way"):
        Mix.build([Part("p", toy.pairs())], **sets)


def test_a_dev_set_takes_no_source_that_the_starting_model_met():
    parts, earlier = [Part("p", toy.pairs())], Seen.nothing().plus(s.lower() for s, _ in toy.pairs()[30:])
    assert {*Mix.build(parts, None, earlier=earlier).dev} < {*toy.pairs()[:30]}
    assert Mix.build(parts, toy.pairs()[25:35], earlier=earlier).dev == toy.pairs()[25:30]
    with pytest.raises(InputError, match="trained on all these sources"):
        Mix.build([Part("p", toy.pairs()[30:])], None, earlier=earlier)


def test_a_model_lists_its_sources_for_the_next_round_which_resumes_without_it(command, toy_file, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    dev = toy.write(tmp_path / "dev.tsv", toy.pairs()[:3])
    assert command("train", toy_file, "--dev", dev, "--out", first, *TINY, "--max-steps", 1).status == 0
    run = ("train", toy_file, "--out", second, *TINY)
    assert "may have seen" not in command(*run, "--start-from", first, "--max-steps", 1).err
    assert len(Seen.load(second).among(source for source, _ in toy.pairs()[:3])) == 2
    assert command("train", toy_file, "--out", second, "--no-map", "--resume", "--max-steps", 2).status == 0
    assert json.loads((second / "training.json").read_bytes())["dev_unseen"]


def test_a_model_that_lists_none_is_said_to_have_perhaps_seen_the_dev_set(
    command, toy_file, tiny_folder, tmp_path
):
    ran = command(
        "train", toy_file, "--out", tmp_path / "m", "--start-from", tiny_folder, *TINY, "--max-steps", 1
    )
    assert "may have seen" in ran.err and "may have met" in (tmp_path / "m" / "README.md").read_text()
