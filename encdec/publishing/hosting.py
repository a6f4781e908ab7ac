"""Staging a Hugging Face Space: a folder that runs the demo where encdec is not installed."""

import shutil
import sys
from importlib import metadata
from pathlib import Path

from encdec.errors import InputError
from encdec.publishing.card import language_name
from encdec.store import phrase_map
from encdec.store.disk import bundled, write_files
from encdec.store.download import MODEL_FILES
from encdec.translator import Translator

# gradio is left out: the Space installs the `sdk_version` of its front matter, and huggingface_hub with it.
REQUIREMENTS = [
    "babel",
    "charset-normalizer",
    "defusedxml",
    "numpy",
    "openpyxl",
    "plotly",
    "sacrebleu",
    "safetensors",
    "scikit-learn",
    "sentencepiece",
    "umap-learn",
]
_STAGED = ("app.py", "requirements.txt", "README.md", "model", "encdec", "encdec_demo")

APP = '''"""The encdec demo, as a Hugging Face Space."""

from pathlib import Path

import encdec
from encdec_demo.app import launch

if __name__ == "__main__":
    launch(encdec.load(Path(__file__).parent / "model"))
'''

README = """---
title: encdec
emoji: 🔭
colorFrom: blue
colorTo: pink
sdk: gradio
sdk_version: {gradio}
python_version: "{python}"
app_file: app.py
license: mit
short_description: Watch an RNN Encoder-Decoder translate, gate by gate
---

# encdec

The RNN Encoder-Decoder of Cho et al. (2014), translating {languages}: its candidates, its gates over time, and a
map of its phrase vectors. [The model card](model/README.md) gives the data, credits and scores.

To run this folder elsewhere: `pip install gradio=={gradio} -r requirements.txt`, then `python app.py`.
"""


def stage_space(translator: Translator, out: Path, demo_code: Path, overwrite: bool = False) -> None:
    """Write the front matter, pinned requirements, `app.py`, both packages and the model into `out`."""
    folder, library = translator.folder, Path(__file__).parents[1]
    assert folder is not None
    if (folder / phrase_map.FILE).exists():
        translator.phrase_map  # noqa: B018 (refuses a stale map now, not once it is hosted)
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. Give a folder for --out.")
    if any(
        path.resolve().is_relative_to((out / name).resolve())
        for path in (folder, library)
        for name in _STAGED
    ):
        raise InputError(f"Staging in {out} would replace the model or encdec itself. Choose another --out.")
    if not overwrite and any((out / name).exists() for name in _STAGED):
        raise InputError(
            f"{out} already holds files that a Space would replace. Choose another --out, or --overwrite."
        )

    files: dict[str, bytes] = {
        f"model/{n}": (folder / n).read_bytes() for n in MODEL_FILES if (folder / n).is_file()
    }
    for name, root, patterns in (
        ("encdec", library, ["**/*.py"]),
        ("encdec/_data/assets", bundled("assets"), ["*.json"]),
        ("encdec_demo", demo_code, ["*.py", "*/*.py", "static/*"]),
    ):
        for path in (path for pattern in patterns for path in root.glob(pattern)):
            files[f"{name}/{path.relative_to(root).as_posix()}"] = path.read_bytes()
    files |= {
        "app.py": APP.encode(),
        "requirements.txt": _requirements().encode(),
        "README.md": _readme(translator),
    }
    for name in _STAGED:
        if (out / name).is_dir():
            shutil.rmtree(out / name)
    for name, content in files.items():
        write_files((out / name).parent, {(out / name).name: content})


def _requirements() -> str:
    torch = metadata.version("torch").partition("+")[0]
    pins = [f"{name}=={metadata.version(name)}" for name in REQUIREMENTS]
    return (
        "\n".join(["--extra-index-url https://download.pytorch.org/whl/cpu", f"torch=={torch}+cpu", *pins])
        + "\n"
    )


def _readme(translator: Translator) -> bytes:
    return README.format(
        gradio=metadata.version("gradio"),
        python=f"{sys.version_info.major}.{sys.version_info.minor}",  # the one that the pins were resolved for
        languages=" to ".join(map(language_name, translator.config.languages)),
    ).encode()
