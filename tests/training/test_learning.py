"""Every run keeps pictures of its learning."""

import numpy as np

import encdec
from encdec.store.records import LEARNING, read_record

from .test_training import TINY


def test_frames_double_their_steps_survive_a_resume_and_go_on_in_the_next_round(command, toy_file, tmp_path):
    first = ("train", toy_file, "--out", tmp_path / "first", *TINY)
    assert command(*first, "--max-steps", 6).status == 0
    assert command(*first, "--max-steps", 20, "--resume").status == 0
    ran = command(
        "train",
        toy_file,
        "--out",
        tmp_path / "m",
        "--start-from",
        tmp_path / "first",
        *TINY,
        "--max-steps",
        15,
    )
    assert ran.status == 0
    record, model = read_record(tmp_path / "m", LEARNING), encdec.load(tmp_path / "m")
    assert [frame["step"] for frame in record["frames"]] == [0, 1, 2, 4, 8, 16, 20, 32, 35]
    early = [frame["loss"] for frame in record["frames"][1:6]]
    even_guess = np.log(len(model.target_tokenizer))  # random weights are uneven, and so a little worse
    assert even_guess < early[0] < 1.1 * even_guess and early[-1] < early[0]

    *_, before, last = record["frames"]
    gates = np.concatenate([model.trace(phrase).encoder.update for phrase in record["phrases"]])
    assert abs(last["gates"]["encoder z"][1] - np.median(gates)) < 0.01
    assert np.shape(last["points"]) == (2, len(record["map_phrases"]))
    assert np.corrcoef(before["points"][0], last["points"][0])[0, 1] > 0.8
