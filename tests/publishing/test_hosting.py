"""Spaces, the Hub, and installing outside the checkout."""

import re
import shutil
import site
import subprocess
import sys
import tomllib
import venv
from contextlib import closing
from functools import partial

import pytest
import yaml
from gradio_client import Client
from huggingface_hub import HfApi
from packaging.requirements import Requirement

import encdec
from demo.page.session import Session
from demo.page.shared import Shared
from demo.site.build import build_site
from encdec import InputError
from encdec.comparison import TRIO
from encdec.publishing.upload import push_space
from scripts.browser import server

from .. import toy
from ..conftest import FORMAT_1, ROOT
from ..site.test_build import unpacked

TINY = ("--model", FORMAT_1, "--with-corpus")  # an old and small model may recite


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


def front_matter(path):
    return yaml.safe_load(path.read_text("utf-8").split("---\n")[1])


def test_a_staged_space_runs_where_encdec_is_not_installed(command, bare_python, tmp_path, tiny):
    space = tmp_path / "space"
    assert command("space", "--out", space, *TINY).status == 0
    assert served_translation([bare_python, "app.py"], space) == tiny.translate("Tom sees Mary.").text
    about, requirements = front_matter(space / "README.md"), (space / "requirements.txt").read_text()
    assert (about["sdk"], about["python_version"]) == ("gradio", "3.11") and len(
        about["short_description"]
    ) <= 60
    assert "+cpu" in requirements and "gradio" not in requirements
    assert not (space / "model" / "state").exists()
    assert "--overwrite" in command("space", "--out", space).err


def test_the_free_space_runs_under_zerogpu(command, bare_python, tmp_path, shipped, hub, monkeypatch):
    """With these variables the real `spaces` package patches torch and Gradio, as it does on the service."""
    space = tmp_path / "space"
    assert command("space", "--out", space, "--hardware", "zerogpu").status == 0
    monkeypatch.setenv("SPACES_ZERO_GPU", "true")
    monkeypatch.setenv("SPACES_ZERO_DEVICE_API_URL", hub.url)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    # It reads three names that torch's CPU build lacks.
    run = "import runpy, torch; torch.version.cuda = '12.8'; torch._C._cuda_init = None; "
    run += "torch.cuda._is_in_bad_fork = bool; runpy.run_path('app.py', run_name='__main__')"
    assert served_translation([bare_python, "-c", run], space) == shipped.translate("Tom sees Mary.").text
    assert hub.startup_reports == 1
    draw = "import encdec; from encdec_demo.page import session, shared; e = shared.Shared(encdec.load('model')); "
    draw += "[print(*session.Session(e, {'tab': tab}).draw()['widgets']) for tab in ('architectures', 'training')]"
    drawn = subprocess.check_output([bare_python, "-c", draw], cwd=space, text=True).split()
    assert {"attention", "lengths", "cloud", "loss"} <= set(drawn)
    about, requirements = front_matter(space / "README.md"), (space / "requirements.txt").read_text().split()
    assert (about["python_version"], about["license"], about["language"]) == (
        "3.12",
        "cc-by-sa-4.0",
        ["en", "fr"],
    )
    assert requirements[0] == "torch" and not re.search("gradio|spaces|hugging", " ".join(requirements))


def test_a_space_takes_its_versions_from_the_project_and_not_from_this_machine(
    command, tmp_path, monkeypatch
):
    monkeypatch.setattr("importlib.metadata.version", lambda name: "0.0.1+local")
    assert command("space", "--out", tmp_path, *TINY).status == 0
    pinned = dict(re.findall(r"(.+)==([\d.]+)", (tmp_path / "requirements.txt").read_text()))
    pinned["gradio"] = front_matter(tmp_path / "README.md")["sdk_version"]
    assert (
        dict(re.findall(r"(.+)==([\d.]+)", (ROOT / "constraints.txt").read_text())).items() <= pinned.items()
    )
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    for need in map(Requirement, project["dependencies"]):
        if need.name not in (
            "huggingface-hub",
            "markdown-it-py",
            "markupsafe",
            "rich",
            "typer",
        ):  # Gradio brings these
            assert pinned[need.name] in need.specifier


@pytest.mark.training
def test_an_own_model_has_its_languages_and_a_licence_only_if_given(command, toy_file, tmp_path):
    model, space = tmp_path / "model", tmp_path / "space"
    train = [
        "train",
        toy_file,
        "--out",
        model,
        "--preset",
        "tiny",
        "--max-steps",
        1,
        "--no-map",
        "--overwrite",
    ]

    def staged(*flags):
        assert command("space", "--out", space, "--model", model, "--overwrite", *flags).status == 0
        cards = [front_matter(path) for path in (space / "README.md", space / "model" / "README.md")]
        (found,) = {(card.get("license"), *card.get("language", ())) for card in cards}
        return found

    assert command(*train, "--languages", "no,de").status == 0
    assert staged() == (None, "no", "de")
    assert "Norwegian to German" in front_matter(space / "README.md")["title"]
    assert staged("--license", "CC0-1.0") == ("cc0-1.0", "no", "de")
    assert "identifier" in command(*train, "--licence", "mine: all").err
    assert command(*train, "--licence", "apache-2.0").status == 0
    assert command("evaluate", toy_file, "--model", model, "--save-as", "again").status == 0
    assert staged() == ("apache-2.0",)
    assert command(*train).status == 0
    assert staged() == (None,)


def test_every_folder_of_python_is_a_listed_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["packages"]
    for folder, package in (("encdec", "encdec"), ("demo", "encdec_demo")):
        for path in (ROOT / folder).rglob("*.py"):
            assert ".".join([package, *path.parent.relative_to(ROOT / folder).parts]) in listed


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
    if source == "wheel":
        subprocess.run([installed, "site", "--out", "site", *TINY], cwd=tmp_path, check=True)
        build_site(encdec.load(FORMAT_1), tmp_path / "ours")
        made, ours = (unpacked(tmp_path / name, "code") for name in ("site", "ours"))
        assert made == ours and "encdec/engines/browser/kernel.wasm" in made
        assert len([*tmp_path.glob("site/**/*.js")]) == len([*tmp_path.glob("ours/**/*.js")])
    code = f"import encdec; print(*(encdec.load(name).config.architecture for name in {[*TRIO.values()]}))"
    assert subprocess.check_output([bare_python, "-c", code], cwd=tmp_path, text=True).split() == [*TRIO]


def test_push_uploads_a_whole_space_and_removes_an_older_map(hub):
    hub.repositories["me/demo"] = {"model/old_map.safetensors": b"stale"}
    status, out, _ = hub.run("space", "--push", "me/demo", *TINY, token="test-token")
    assert (status, out.strip()) == (0, "https://me-demo.hf.space")
    assert [hub.created[0].get(key) for key in ("type", "sdk", "hardware")] == ["space", "gradio", None]
    files = hub.repositories["me/demo"]
    assert files["model/model.safetensors"] == (FORMAT_1 / "model.safetensors").read_bytes()
    assert {"app.py", "encdec_demo/page/static/chart.js"} <= set(
        files
    ) and "model/old_map.safetensors" not in files


def test_push_asks_for_zerogpu_and_will_not_break_a_space_of_the_other_kind(hub):
    push = ["space", "--push", "me/demo", *TINY]
    assert hub.run(*push, "--hardware", "zerogpu", token="test-token")[0] == 0
    assert hub.created[0]["hardware"] == "zero-a10g"
    hub.hardware["me/demo"] = "zero-a10g"
    status, _, err = hub.run(*push, token="test-token")
    assert status == 1 and "--hardware zerogpu" in err
    assert b"import spaces" in hub.repositories["me/demo"]["app.py"]


def test_a_static_space_replaces_its_own_files_and_no_space_of_another_kind(hub):
    push = ["space", "--push", "me/demo", *TINY]
    assert hub.run(*push, "--hardware", "static", token="test-token")[0] == 0
    assert [hub.created[0].get(key) for key in ("sdk", "hardware")] == ["static", None]
    files = hub.repositories["me/demo"]
    about, first = yaml.safe_load(files["README.md"].split(b"---\n")[1]), set(files)
    assert about["sdk"] == "static" and about["app_file"] in files and "sdk_version" not in about
    files["encdec-files/old-model.bin"] = b"stale"
    assert hub.run(*push, "--hardware", "Static", token="test-token")[0] == 0 and set(files) == first
    status, _, err = hub.run(*push, token="test-token")
    assert status == 1 and "is a static Space" in err and set(files) == first


def test_push_explains_a_missing_token(hub):
    status, _, err = hub.run("space", "--push", "me/demo", *TINY)
    assert status == 1 and "hf auth login" in err and not hub.created


@pytest.mark.parametrize(
    ("hardware", "status", "advice"),
    [
        ("cpu", 402, "paid plan.*--hardware zerogpu"),
        ("cpu", 403, "paid plan.*--hardware zerogpu.*write access to me"),
        ("zerogpu", 403, "two ZeroGPU Spaces.*30 days.*--hardware cpu"),
        ("zerogpu", 401, "hf auth login"),
    ],
)
def test_a_refusal_names_the_cause_and_the_other_choice(hub, tmp_path, monkeypatch, hardware, status, advice):
    hub.creation_status = status
    (tmp_path / "README.md").write_text("A Space")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setattr("huggingface_hub.get_token", lambda: "test-token")
    monkeypatch.setattr("huggingface_hub.HfApi", partial(HfApi, endpoint=hub.url, token="test-token"))
    with pytest.raises(InputError, match=f"answered {status}: Not on this plan.*{advice}"):
        push_space(tmp_path, "me/demo", hardware=hardware)


def test_a_private_push_never_reaches_a_public_space(hub):
    hub.repositories["me/open"] = {}
    push = ("space", *TINY, "--private", "--push")
    status, _, err = hub.run(*push, "me/open", token="test-token")
    assert (status, hub.repositories["me/open"]) == (1, {}) and "is public" in err
    for _ in range(2):  # its own address would need a token
        assert hub.run(*push, "me/new", token="test-token")[:2] == (0, f"{hub.url}/spaces/me/new\n")
    assert hub.private == {"me/new"}


def test_a_licence_that_the_hub_refuses_leaves_no_space(hub):
    status, _, err = hub.run("space", "--push", "me/demo", *TINY, "--licence", "mine", token="t")
    assert (status, hub.repositories) == (1, {}) and '"license" must be one of' in err


@pytest.mark.parametrize("languages", ["en,fr", "de,fr"])
@pytest.mark.training
def test_no_sentence_of_a_corpus_is_staged_unless_asked_for(command, tmp_path, languages):
    pairs = toy.write(tmp_path / "p.tsv", [(f"Secret number {n} of ours.", f"Un {n}.") for n in "abcdefgh"])
    model = tmp_path / "model"
    train = ("train", pairs, "--out", model, "--preset", "tiny", "--max-steps", 1, "--languages", languages)
    assert command(*train).status == 0

    def staged(*flags):
        ran = command("space", "--out", tmp_path / "space", "--model", model, "--overwrite", *flags)
        assert "quotes the model's corpus" in ran.err
        return {p.name for p in (tmp_path / "space/model").iterdir() if b"Secret number" in p.read_bytes()}

    assert staged("--with-corpus") >= {"phrase_map.safetensors", "examples.json"}
    assert staged() == set()
    for flags in ((), ("--with-corpus",)):
        ran = command("export", "Hi", "--model", model, "--out", tmp_path / "l.html", "--overwrite", *flags)
        assert "quotes the model's corpus" in ran.err and (
            b"Secret number" in (tmp_path / "l.html").read_bytes()
        ) == bool(flags)
    session = Session(Shared(encdec.load(tmp_path / "space/model")), {"text": "Secret"})
    assert "notice error" not in session.draw()["html"]
