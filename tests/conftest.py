import os
import shutil
import signal
import subprocess
import sys
import threading
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest
from huggingface_hub.constants import HF_ASSETS_CACHE
from hypothesis import settings

import encdec
from encdec import cli

from . import toy
from .hub import Hub

ROOT = Path(__file__).resolve().parents[1]
FORMAT_1 = ROOT / "tests" / "fixtures" / "format-1"
RELEASE = ROOT / "tests" / "fixtures" / "release-0.1"  # written by that release, and never to be remade
FORMAT_2 = ROOT / "tests" / "fixtures" / "format-2"  # likewise, by commit d2bfd89

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
os.environ["TRITON_INTERPRET"] = "1"  # the kernels for a GPU then run on the processor
# One thread, here and in child processes: weights compare exactly, and nothing spins while Chromium has a core.
os.environ.update(dict.fromkeys(["OMP_NUM_THREADS", "NUMBA_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1"))
# A shell starts a background job with Ctrl-C ignored, and some tests press it.
signal.signal(signal.SIGINT, signal.default_int_handler)

# The marks that `make test-quick` leaves out. A test gets one from its folder, from a fixture, or from a decorator.
MARK_OF_FOLDER = {"browser": "browser", "training": "training", "distil": "training", "teach": "training"}
MARK_OF_FIXTURE = {
    "browser": "browser",
    "bare_python": "install",
    "hub": "install",
    "built_site": "install",
    "reciter": "training",
    "beginner": "training",
}

posix_only = pytest.mark.skipif(os.name != "posix", reason="Windows cannot send a process this signal")


@pytest.hookimpl(tryfirst=True)  # before -m and pytest-xdist read the marks
def pytest_collection_modifyitems(items):
    for item in items:
        folder = item.path.parent.name
        for mark in {MARK_OF_FOLDER.get(folder), *map(MARK_OF_FIXTURE.get, item.fixturenames)} - {None}:
            item.add_marker(mark)
        # One process runs a whole group, so the browser's tests build one site, and a file its fixtures once.
        group = folder if folder == "browser" else f"{folder}.{item.path.stem}"
        item.add_marker(pytest.mark.xdist_group(group))


def pytest_make_parametrize_id(val, argname):
    """A test's name must be the same in every process, which a gzip with its date is not, and short, for Windows."""
    if isinstance(val, bytes) or (isinstance(val, str) and len(val) > 200):
        return argname
    return None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("ENCDEC_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"ENCDEC_NO_SKIPS is set: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def tiny():
    """A tiny model of the toy language, with a map."""
    return encdec.load(FORMAT_1)


@pytest.fixture(scope="session")
def featured(tmp_path_factory):
    """The tiny model, with features."""
    from encdec.training.features import fit_features

    folder = shutil.copytree(FORMAT_1, tmp_path_factory.mktemp("featured") / "model")
    fit_features(encdec.load(folder), *zip(*toy.pairs(), strict=True)).save(folder)
    return encdec.load(folder)


@cache
def tiny_module():
    """The tiny model as training runs it, which is a reference for what crosses the seam."""
    from encdec.engines.pytorch import checkpoint  # once the threads are set

    return checkpoint.load(FORMAT_1).model


@pytest.fixture(scope="session")
def shipped():
    return encdec.load()


@pytest.fixture
def tiny_folder(tmp_path):
    """A copy that a test may change."""
    return shutil.copytree(FORMAT_1, tmp_path / "model")


@pytest.fixture
def toy_file(tmp_path):
    return toy.write(tmp_path / "toy.tsv")


class Ran(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def command(capfd):
    """Run `encdec …` in this process."""

    def run(*arguments):
        capfd.readouterr()
        return Ran(cli.run([str(argument) for argument in arguments]), *capfd.readouterr())

    return run


def spawn(*arguments, **options):
    """Start `encdec …` in a process of its own."""
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    command = [sys.executable, "-m", "encdec", *map(str, arguments)]
    return subprocess.Popen(command, **pipes | {"encoding": "utf-8"} | options)


@pytest.fixture
def hub(tmp_path):
    """A stand-in Hub. Its `run` runs `encdec …` against it."""
    with Hub() as running:
        threading.Thread(target=running.serve_forever, daemon=True).start()

        def run(*arguments, token=""):
            ours = {"HF_ENDPOINT": running.url, "HF_HOME": str(tmp_path / "hf"), "HF_TOKEN": token}
            ours["HF_ASSETS_CACHE"] = HF_ASSETS_CACHE  # which has a site's runtime
            others = {
                name: value for name, value in os.environ.items() if not name.startswith(("HF_", "HUGGING"))
            }
            process = spawn(
                *arguments, env=others | ours | {"HF_HUB_DISABLE_XET": "1", "NO_PROXY": "127.0.0.1"}
            )
            out, err = process.communicate(timeout=300)
            assert "Traceback" not in err
            return process.returncode, out, err

        running.run = run
        yield running
        running.shutdown()
