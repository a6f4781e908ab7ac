"""A model keeps the licence of the one that it is made from."""

import signal

import pytest

from encdec import InputError
from encdec.publishing.card import licence_of
from encdec.publishing.licences import derived_licence
from encdec.training import steps


@pytest.fixture
def go_on(command, tiny_folder, toy_file, tmp_path):
    """Trains into `m`. The model in `tiny_folder` is under a share-alike licence."""
    card = tiny_folder / "README.md"
    card.write_text(card.read_text("utf-8").replace("---\n", "---\nlicense: cc-by-sa-4.0\n", 1), "utf-8")
    train = ("train", toy_file, "--out", tmp_path / "m", "--no-map", "--max-steps", 2)
    return lambda *flags: command(*train, *flags)


def test_only_a_permissive_licence_gives_way():
    assert derived_licence(None, "mit", "M") == "mit" and derived_licence("mit", None, "M") == "mit"
    assert derived_licence("cc-by-sa-4.0", "cc-by-4.0", "M") == "cc-by-sa-4.0"
    assert derived_licence("gpl-3.0", "GPL-3.0", "M") == "gpl-3.0"
    for original in ("cc-by-sa-4.0", "cc-by-nc-4.0", "gpl-3.0", "other"):
        with pytest.raises(InputError, match=f"M is under {original}"):
            derived_licence("mit", original, "M")


@pytest.mark.training
def test_a_licence_is_inherited_and_a_conflict_is_refused_before_training(go_on, tiny_folder, tmp_path):
    ran = go_on("--start-from", tiny_folder, "--licence", "mit")
    assert ran.status == 1 and "cc-by-sa-4.0" in ran.err and not (tmp_path / "m").exists()
    assert go_on("--start-from", tiny_folder).status == 0 and licence_of(tmp_path / "m") == "cc-by-sa-4.0"
    assert go_on("--overwrite", "--preset", "tiny", "--licence", "mit").status == 0
    assert go_on("--resume").status == 0 and licence_of(tmp_path / "m") == "mit"


@pytest.mark.training
def test_it_outlasts_a_resume_that_does_not_name_the_first_model(go_on, tiny_folder, tmp_path, monkeypatch):
    take_step = steps.take_step

    def interrupted(*given):
        signal.raise_signal(signal.SIGINT)
        return take_step(*given)

    with monkeypatch.context() as patch:
        patch.setattr(steps, "take_step", interrupted)
        assert go_on("--start-from", tiny_folder).status == 130
    assert "cc-by-sa-4.0" in go_on("--resume", "--licence", "mit").err
    assert go_on("--resume").status == 0 and licence_of(tmp_path / "m") == "cc-by-sa-4.0"


@pytest.mark.parametrize("name", ["site", "space"])
def test_publishing_cannot_change_it(command, tmp_path, name):
    ran = command(name, "--out", tmp_path / "out", "--licence", "mit")
    assert ran.status == 1 and "en-fr is under cc-by-sa-4.0" in ran.err and not (tmp_path / "out").exists()
