"""A build replaces all of the one before it, and nothing of the user's."""

import shutil
import subprocess
import sys

import pytest

import encdec
from encdec import InputError
from encdec.publishing.builds import MANIFEST, write_build
from encdec.store.disk import all_or_none

from ..conftest import FORMAT_1

SPACE = {"README.md": b"A Space\n", "app.py": b"run()\n", "model/examples.json": b"a secret"}
SITE = {"README.md": b"A site\n", "index.html": b"<p>", "encdec-files/part.bin": b"0"}


def held(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != MANIFEST)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def test_a_build_of_another_kind_leaves_nothing_of_the_first(tiny, tmp_path):
    write_build(tmp_path, SPACE, tiny, overwrite=False)
    (tmp_path / "CNAME").write_bytes(b"mine")
    (tmp_path / "model" / "__pycache__").mkdir()
    (tmp_path / "model" / "__pycache__" / "a.pyc").write_bytes(b"")
    (tmp_path / "app.py").write_bytes(b"run()\r\n")  # as git checks it out on Windows
    with pytest.raises(InputError, match="--overwrite"):
        write_build(tmp_path, {"index.html": b""}, tiny, overwrite=False)
    write_build(tmp_path, SITE, tiny, overwrite=True)
    assert held(tmp_path) == SITE | {"CNAME": b"mine"}


@pytest.mark.parametrize("files", [SPACE, SITE], ids=["same kind", "other kind"])
@pytest.mark.parametrize(
    ("name", "cause"),
    [("model/notes.txt", "no earlier build"), ("model/examples.json", "changed"), ("README.md", "changed")],
)
def test_what_the_user_added_or_changed_is_never_replaced(tiny, tmp_path, files, name, cause):
    write_build(tmp_path, SPACE, tiny, overwrite=False)
    (tmp_path / name).write_bytes(b"mine")
    with pytest.raises(InputError, match=f"would delete {name}.*{cause}"):
        write_build(tmp_path, files, tiny, overwrite=True)
    assert held(tmp_path) == SPACE | {name: b"mine"}


@pytest.mark.parametrize("name", ["model", "encdec", "Model"])
def test_a_folder_that_no_build_wrote_stays(command, tmp_path, name):
    shutil.copytree(FORMAT_1, tmp_path / name)
    before = held(tmp_path)
    ran = command("space", "--out", tmp_path, "--model", "digits", "--overwrite")
    assert ran.status == 1 and f"would delete {name}/" in ran.err and held(tmp_path) == before


def test_a_build_does_not_replace_the_model_that_it_is_made_from(command, tmp_path):
    assert command("space", "--out", tmp_path, "--model", "digits").status == 0
    with pytest.raises(InputError, match="would replace the model"):
        write_build(tmp_path, SITE, encdec.load(tmp_path / "model"), overwrite=True)


def test_the_leftovers_of_a_killed_build_go_and_those_of_a_running_one_stay(tiny, tmp_path):
    killed = (
        "import os, pathlib, sys; from encdec.store.disk import all_or_none\n"
        "with all_or_none(pathlib.Path(sys.argv[1])) as fresh:\n"
        "    (fresh / 'examples.json').write_text('a secret'); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", killed, tmp_path]).returncode == 9
    assert b"a secret" in held(tmp_path).values()
    (tmp_path / ".partial-my-notes").mkdir()
    (tmp_path / ".partial-my-notes" / "a.txt").write_bytes(b"mine")
    with all_or_none(tmp_path) as running:
        (running / "late.txt").write_bytes(b"late")
        write_build(tmp_path, SITE, tiny, overwrite=False)
    assert held(tmp_path) == SITE | {"late.txt": b"late", ".partial-my-notes/a.txt": b"mine"}


def test_files_are_made_in_a_folder_that_is_no_more_private_than_their_own(tmp_path):
    """On Windows, a file keeps the permissions of the folder in which it was made."""
    (tmp_path / "out").mkdir()
    with all_or_none(tmp_path / "out") as fresh:
        assert fresh.parent.stat().st_mode == (tmp_path / "out").stat().st_mode
