"""Staging a Hugging Face Space: a folder that runs the demo where encdec is not installed.

Nothing in it comes from the staging machine's Python or packages, so every machine stages the same files.
"""

import json
from pathlib import Path

from encdec import digits
from encdec.comparison import trio_for
from encdec.publishing import builds, card, contents
from encdec.translator import Translator

from .code_files import code_files
from .page.guide.tokens import read_markdown, without_comments
from .page.shared import BUNDLED_TASKS

HARDWARE = ("static", "zerogpu", "cpu")
# The versions that the tests ran with. A Space installs gradio from its front matter, and with it
# huggingface_hub, markdown-it-py, markupsafe, rich and typer; ZeroGPU adds `spaces`.
GRADIO, TORCH = "6.34.0", "2.13.0"
PINS = {
    "autograd": "1.9.1",
    "babel": "2.19.0",
    "cachetools": "8.0.5",
    "certifi": "2026.10.19",
    "chardet": "7.8.0",
    "defusedxml": "0.7.1",
    "filelock": "4.7.0",
    "joblib": "1.6.0",
    "numpy": "2.4.6",
    "openpyxl": "3.1.5",
    "plotly": "7.3.0",
    "protobuf": "7.37.1",
    "sacrebleu": "2.6.0",
    "sacremoses": "0.2.0",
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
GUIDE = "encdec_demo/guide.md"  # a lecturer's own, in a folder that each staging replaces whole

_APP = {
    "cpu": '''"""The encdec demo, as a Hugging Face Space."""

from pathlib import Path

from encdec_demo.app import launch_space

if __name__ == "__main__":
    launch_space(Path(__file__).parent)
''',
    "zerogpu": '''"""The encdec demo, as a Hugging Face Space on ZeroGPU. It computes on the CPU."""

import os
from pathlib import Path

os.environ["NUMBA_DISABLE_CUDA"] = "1"

import spaces  # before torch, which it patches

from encdec_demo.app import launch_space


@spaces.GPU
def never_called() -> None:
    """ZeroGPU starts only an app that has such a function. Left uncalled, it uses nobody's quota."""


if __name__ == "__main__":
    launch_space(Path(__file__).parent)
''',
}

_README = """---
title: {title}
emoji: 🔭
colorFrom: blue
colorTo: pink
{sdk}
short_description: Watch an RNN Encoder-Decoder translate, gate by gate
{about}---

# encdec

The RNN Encoder-Decoder of Cho et al. (2014){translating}: its candidates, its gates over time, and a
map of its phrase vectors. {ending}"""
_GRADIO_ENDING = """[The model card](model/README.md) gives the data, credits and scores.

To run this folder elsewhere: `pip install gradio=={gradio}{spaces} -r requirements.txt`, then `python app.py`.
"""
_STATIC_ENDING = """It runs in your browser, and links to the model's card at its foot.

Any static host can serve this folder.
"""


def stage_space(
    translator: Translator,
    out: Path,
    overwrite: bool = False,
    hardware: str = "cpu",
    licence: str | None = None,
    with_corpus: bool = False,
    guide: Path | None = None,
) -> None:
    """Write the front matter, requirements, `app.py`, both packages and the model into `out`."""
    model = contents.model_files(translator, licence, with_corpus)
    requirements = [*_TORCH_LINES[hardware], *(f"{name}=={version}" for name, version in PINS.items())]
    own = {
        "app.py": _APP[hardware].encode(),
        "requirements.txt": "".join(f"{line}\n" for line in requirements).encode(),
        "README.md": readme(translator, hardware, licence),
    }
    if guide:
        own[GUIDE] = without_comments(read_markdown(guide)).encode()  # anyone can read a Space's files
    names = [*trio_for(translator.config).values(), *digits.TRIO.values(), *BUNDLED_TASKS.values()]
    others = contents.bundled_files(names)
    builds.write_build(out, model | code_files() | others | own, translator, overwrite)


def readme(translator: Translator, hardware: str, licence: str | None) -> bytes:
    """The Space's README, with the front matter that tells the Hub how to run the Space."""
    assert translator.folder is not None
    direction = " to ".join(map(card.language_name, card.known_languages(translator)))
    if hardware == "static":
        sdk, ending = "sdk: static\napp_file: index.html", _STATIC_ENDING
    else:
        sdk = f'sdk: gradio\nsdk_version: {GRADIO}\npython_version: "{_PYTHON[hardware]}"\napp_file: app.py'
        ending = _GRADIO_ENDING.format(gradio=GRADIO, spaces=" spaces" if hardware == "zerogpu" else "")
    return _README.format(
        title=json.dumps(f"encdec, {direction}" if direction else "encdec", ensure_ascii=False),
        sdk=sdk,
        about=card.front_matter(translator, licence or card.licence_of(translator.folder)),
        translating=f", translating {direction}" if direction else "",
        ending=ending,
    ).encode()
