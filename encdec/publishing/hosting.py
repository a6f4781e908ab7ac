"""Staging a Hugging Face Space: a folder that runs the demo where encdec is not installed.

Nothing in it comes from the staging machine's Python or packages, so every machine stages the same files.
"""

import json
from pathlib import Path

from encdec.base.errors import InputError
from encdec.comparison import TRIO
from encdec.kinds import LANGUAGES
from encdec.publishing import card
from encdec.publishing.quoted import quoted_sentences
from encdec.store import phrase_map
from encdec.store.disk import all_or_none, bundled, write_files
from encdec.store.download import MODEL_FILES
from encdec.translator import Translator

HARDWARE = ("cpu", "zerogpu")
# The versions that the tests ran with. A Space installs gradio from its front matter, and with it
# huggingface_hub, markupsafe, rich and typer; ZeroGPU adds `spaces`.
GRADIO, TORCH = "6.34.0", "2.13.0"
PINS = {
    "babel": "2.19.0",
    "cachetools": "8.0.5",
    "chardet": "7.8.0",
    "defusedxml": "0.7.1",
    "filelock": "4.7.0",
    "joblib": "1.6.0",
    "numpy": "2.4.6",
    "openpyxl": "3.1.5",
    "plotly": "7.3.0",
    "sacrebleu": "2.6.0",
    "safetensors": "0.8.0",
    "scikit-learn": "1.9.1",
    "scipy": "1.17.1",
    "sentencepiece": "0.2.3",
    "threadpoolctl": "3.8.0",
    "umap-learn": "0.6.1",
}
_PYTHON = {"cpu": "3.11", "zerogpu": "3.12"}
_TORCH_LINES = {
    "cpu": ["--extra-index-url https://download.pytorch.org/whl/cpu", f"torch=={TORCH}+cpu"],
    "zerogpu": ["torch"],  # ZeroGPU takes only some versions, and brings one of them
}
_STAGED = ("app.py", "requirements.txt", "README.md", "model", "encdec", "encdec_demo")

_APP = {
    "cpu": '''"""The encdec demo, as a Hugging Face Space."""

from pathlib import Path

import encdec
from encdec_demo.app import launch

if __name__ == "__main__":
    launch(encdec.load(Path(__file__).parent / "model"))
''',
    "zerogpu": '''"""The encdec demo, as a Hugging Face Space on ZeroGPU. It computes on the CPU."""

import os
from pathlib import Path

os.environ["NUMBA_DISABLE_CUDA"] = "1"

import spaces  # before torch, which it patches

import encdec
from encdec_demo.app import launch


@spaces.GPU
def never_called() -> None:
    """ZeroGPU starts only an app that has such a function. Left uncalled, it uses nobody's quota."""


if __name__ == "__main__":
    launch(encdec.load(Path(__file__).parent / "model"))
''',
}

_README = """---
title: {title}
emoji: 🔭
colorFrom: blue
colorTo: pink
sdk: gradio
sdk_version: {gradio}
python_version: "{python}"
app_file: app.py
short_description: Watch an RNN Encoder-Decoder translate, gate by gate
{about}---

# encdec

The RNN Encoder-Decoder of Cho et al. (2014){translating}: its candidates, its gates over time, and a
map of its phrase vectors. [The model card](model/README.md) gives the data, credits and scores.

To run this folder elsewhere: `pip install gradio=={gradio}{spaces} -r requirements.txt`, then `python app.py`.
"""


def stage_space(
    translator: Translator,
    out: Path,
    demo_code: Path,
    overwrite: bool = False,
    hardware: str = "cpu",
    licence: str | None = None,
    with_corpus: bool = False,
) -> None:
    """Write the front matter, requirements, `app.py`, both packages and the model into `out`.

    The licence is the one given, or else that of the model's card, if it has one. Files that quote the
    model's corpus are left out, unless `with_corpus`.
    """
    folder, library = translator.folder, Path(__file__).parents[1]
    assert folder is not None
    left_out = {} if with_corpus else quoted_sentences(folder)
    names = [name for name in MODEL_FILES if (folder / name).is_file() and name not in left_out]
    if phrase_map.FILE in names:
        translator.phrase_map  # noqa: B018 (refuses a stale map now, not once it is hosted)
    _check_out(out, (folder, library), overwrite)

    files = {f"model/{name}": (folder / name).read_bytes() for name in names}
    for name, root, patterns in (
        ("encdec", library, ["**/*.py"]),
        ("encdec/_data/assets", bundled("assets"), ["*.json"]),
        ("encdec_demo", demo_code, ["**/*.py", "page/static/[!.]*"]),
    ):
        for path in (path for pattern in patterns for path in root.glob(pattern)):
            files[f"{name}/{path.relative_to(root).as_posix()}"] = path.read_bytes()
    if translator.config.languages == LANGUAGES:  # the Compare tab's models
        for path in (
            bundled("checkpoints") / model / name for model in TRIO.values() for name in MODEL_FILES
        ):
            if path.is_file():
                files[f"encdec/_data/checkpoints/{path.parent.name}/{path.name}"] = path.read_bytes()
    if licence or f"model/{card.FILE}" not in files:
        files[f"model/{card.FILE}"] = card.licensed_card(translator, licence).encode()
    requirements = [*_TORCH_LINES[hardware], *(f"{name}=={version}" for name, version in PINS.items())]
    files |= {
        "app.py": _APP[hardware].encode(),
        "requirements.txt": "".join(f"{line}\n" for line in requirements).encode(),
        "README.md": _readme(translator, hardware, licence or card.licence_of(folder)).encode(),
    }
    with all_or_none(out) as fresh:
        for name, content in files.items():
            write_files((fresh / name).parent, {(fresh / name).name: content})


def _check_out(out: Path, sources: tuple[Path, ...], overwrite: bool) -> None:
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. Give a folder for --out.")
    if any(path.resolve().is_relative_to((out / name).resolve()) for path in sources for name in _STAGED):
        raise InputError(f"Staging in {out} would replace the model or encdec itself. Choose another --out.")
    if not overwrite and any((out / name).exists() for name in _STAGED):
        raise InputError(
            f"{out} already holds files that a Space would replace. Choose another --out, or --overwrite."
        )


def _readme(translator: Translator, hardware: str, licence: str | None) -> str:
    direction = " to ".join(map(card.language_name, card.known_languages(translator)))
    return _README.format(
        title=json.dumps(f"encdec, {direction}" if direction else "encdec", ensure_ascii=False),
        gradio=GRADIO,
        python=_PYTHON[hardware],
        about=card.front_matter(translator, licence),
        translating=f", translating {direction}" if direction else "",
        spaces=" spaces" if hardware == "zerogpu" else "",
    )
