"""A run's folder: one run at a time, and nothing in it replaced unasked."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import safetensors
from filelock import FileLock, Timeout

from encdec.base.errors import InputError
from encdec.publishing.card import licence_of
from encdec.publishing.licences import derived_licence
from encdec.store import model_files, sources
from encdec.store.disk import all_or_none
from encdec.store.download import MODEL_FILES
from encdec.store.records import read_record, write_record
from encdec.training.process_group import is_leader
from encdec.training.state import FOLDER, LATEST

LOCK, NEXT = "lock", "next"
INHERITED = "inherited.json"  # beside the state, since a run may be resumed without its --start-from
_OF_A_RUN = (*MODEL_FILES, sources.FILE, "map.html", "vectors.tsv", "metadata.tsv")


@contextmanager
def claim(out: Path, resume: bool, overwrite: bool) -> Iterator[None]:
    """Hold the folder for this run. The system frees it when the process ends, however it ends."""
    if resume and overwrite:
        raise InputError("Pass either --resume or --overwrite, not both.")
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. Give a folder for --out.")
    if not is_leader():
        yield
        return
    path = out / FOLDER / LOCK
    made = [folder for folder in path.parents if not folder.exists()]
    try:
        lock = FileLock(path, is_singleton=True).acquire(timeout=0)
    except Timeout as error:
        raise InputError(
            f"Another run is training into {out}. Wait for it to end, or choose another --out. "
            f"If none is, as after a crash on a cluster's disk, delete {path}."
        ) from error
    except OSError as error:
        raise InputError(f"Cannot write to {out}: {error.strerror or error}.") from error
    try:
        with lock:
            _check(out, resume, overwrite)
            yield
    finally:
        if made and {file.name for file in path.parent.glob("*")} <= {path.name}:
            with suppress(OSError):  # a run that never began leaves nothing behind
                path.unlink(missing_ok=True)
                for folder in made:
                    folder.rmdir()


def run_folder(out: Path, resume: bool, overwrite: bool) -> Path:
    """Where the run writes. One that will replace a model keeps apart from it until it has finished."""
    apart = out / FOLDER / NEXT
    held = any((out / name).exists() for name in _OF_A_RUN)
    return apart if (overwrite and held) or (resume and (apart / FOLDER / LATEST).exists()) else out


def run_licence(wanted: str | None, run: Path, begun: Path | None, resume: bool) -> str | None:
    """The licence for the run's card: that of the model that it began from, unless that one allows `wanted`."""
    inherited = licence_of(begun)
    if resume:
        inherited = inherited or read_record(run / FOLDER, INHERITED).get("licence")
        wanted = wanted or licence_of(run)
    return derived_licence(wanted, inherited, "The model in --start-from")


def note_licence(run: Path, begun: Path | None) -> None:
    """Keep the licence of the model that a new run begins from, for `run_licence`."""
    if inherited := licence_of(begun):
        write_record(run / FOLDER, INHERITED, {"licence": inherited})
    else:
        (run / FOLDER / INHERITED).unlink(missing_ok=True)


def take_place(run: Path, out: Path) -> None:
    """A finished run replaces all that the one before it wrote. Any other file in `out` stays."""
    with all_or_none(out, _OF_A_RUN) as fresh:
        shutil.copytree(run, fresh, ignore=shutil.ignore_patterns(FOLDER), dirs_exist_ok=True)
    for path in (out / FOLDER).iterdir():
        if path.is_file() and path.name != LOCK:
            path.unlink()
    for path in (run / FOLDER).iterdir():
        if path.name != LOCK:
            path.rename(out / FOLDER / path.name)
    shutil.rmtree(run)


def _check(out: Path, resume: bool, overwrite: bool) -> None:
    """Refuse to begin where that would lose a model or a run, or where there is nothing to resume."""
    state = run_folder(out, resume, overwrite) / FOLDER / LATEST
    if resume and not state.exists():
        raise InputError(f"{out} holds no saved training state. Leave out --resume to start a run.")
    if resume or overwrite:
        return
    if any((out / name).exists() for name in (model_files.CONFIG, model_files.WEIGHTS, "README.md")):
        held = "a model or a README"
    elif state.exists() and not _at_first_step(state):
        held = "an unfinished run"
    else:
        return
    options = "--resume to continue it, or --overwrite" if state.exists() else "--overwrite"
    raise InputError(f"{out} already holds {held}. Choose another --out, or pass {options}.")


def _at_first_step(state: Path) -> bool:
    with (
        suppress(safetensors.SafetensorError, ValueError, KeyError, TypeError),
        safetensors.safe_open(state, "pt") as file,
    ):
        return json.loads(file.metadata()["run"])["position"]["step"] == 0
    return False
