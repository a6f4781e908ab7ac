"""Spaces, the Hub, and installing outside the checkout."""

import shutil
import site
import subprocess
import sys
import venv
from contextlib import closing

import pytest
from gradio_client import Client

from scripts.browser import server

from ..conftest import FORMAT_1, ROOT


@pytest.fixture
def bare_python(tmp_path, monkeypatch):
    """An environment that sees this one's libraries, and not encdec."""
    monkeypatch.delenv("PYTHONPATH", raising=False)
    venv.create(tmp_path / "venv")
    libraries = next((tmp_path / "venv").glob("lib/*/site-packages"))
    (libraries / "libraries.pth").write_text("\n".join(site.getsitepackages()))
    python = tmp_path / "venv" / "bin" / "python"
    code = "from importlib.util import find_spec as f; print(*filter(f, ['encdec', 'encdec_demo', 'torch', 'gradio']))"
    assert subprocess.check_output([python, "-c", code], cwd=tmp_path, text=True).split() == [
        "torch",
        "gradio",
    ]
    return python


def served_translation(command, folder):
    with server(command, cwd=folder) as (url, _), closing(Client(url, verbose=False)) as client:
        return client.predict("Tom sees Mary.", api_name="/translate")["text"]


@pytest.mark.parametrize("model", ["en-fr", FORMAT_1], ids=["bundled", "own"])
def test_a_staged_space_runs_where_encdec_is_not_installed(command, bare_python, tmp_path, model):
    space = tmp_path / "space"
    assert command("space", "--out", space, "--model", model).status == 0
    expected = command("translate", "Tom sees Mary.", "--model", model).out.strip()
    assert served_translation([bare_python, "app.py"], space) == expected
    readme, requirements = (space / "README.md").read_text("utf-8"), (space / "requirements.txt").read_text()
    assert readme.startswith("---\n") and "sdk: gradio" in readme and 'python_version: "3.' in readme
    assert "+cpu" in requirements and "gradio" not in requirements
    assert not (space / "model" / "state").exists()
    assert "--overwrite" in command("space", "--out", space).err


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_outside_the_checkout_the_commands_work(bare_python, shipped, tmp_path, source):
    copy = tmp_path / "source"
    for name in ("encdec", "demo", "assets", "checkpoints"):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, copy)
    if source == "wheel":
        subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation"], cwd=copy, check=True)
        target = next(copy.glob("dist/*.whl"))
    else:
        for step in ("init -q", "add -A", "-c user.name=test -c user.email=test@example.org commit -qm all"):
            subprocess.run(["git", *step.split()], cwd=copy, check=True)
        target = f"git+{copy.as_uri()}"
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed"]
    subprocess.run([bare_python, "-m", "pip", "install", *offline, target], cwd=tmp_path, check=True)
    shutil.rmtree(copy)
    installed, expected = bare_python.with_name("encdec"), shipped.translate("Tom sees Mary.").text
    printed = subprocess.check_output(
        [installed, "translate", "Tom sees Mary."], cwd=tmp_path, encoding="utf-8"
    )
    assert printed.strip() == served_translation([installed, "demo"], tmp_path) == expected


def test_push_uploads_a_whole_space_and_removes_an_older_map(hub):
    hub.repositories["me/demo"] = {"model/old_map.safetensors": b"stale"}
    status, out, _ = hub.run("space", "--push", "me/demo", "--model", FORMAT_1, token="test-token")
    assert (status, out.strip()) == (0, f"{hub.url}/spaces/me/demo")
    assert (hub.created[0]["type"], hub.created[0]["sdk"]) == ("space", "gradio")
    files = hub.repositories["me/demo"]
    assert files["model/model.safetensors"] == (FORMAT_1 / "model.safetensors").read_bytes()
    assert {"app.py", "encdec_demo/static/chart.js"} <= set(
        files
    ) and "model/old_map.safetensors" not in files


def test_push_explains_a_missing_token_and_a_402(hub):
    status, _, err = hub.run("space", "--push", "me/demo", "--model", FORMAT_1)
    assert status == 1 and "hf auth login" in err and not hub.created
    hub.creation_status = 402
    status, _, err = hub.run("space", "--push", "me/demo", "--model", FORMAT_1, token="test-token")
    assert status == 1 and "paid plan" in err


def test_a_model_loads_from_the_hub(hub):
    hub.repositories["me/toy"] = {
        path.name: path.read_bytes() for path in FORMAT_1.iterdir() if path.is_file()
    }
    assert hub.run("translate", "Tom sees Mary.", "--model", "hf://me/toy")[:2] == (0, "Tom voit Mary.\n")
    status, _, err = hub.run("translate", "a", "--model", "hf://me/absent")
    assert status == 1 and "no such model" in err
