"""Fetching a model from the Hugging Face Hub."""

import re
from pathlib import Path

from encdec.errors import InputError

PREFIX = "hf://"
MODEL_FILES = [
    "config.json",
    "model.safetensors",
    "source.model",
    "target.model",
    "phrase_map.safetensors",
    "units.safetensors",
    "concepts.safetensors",
    "presets.json",
    "training.json",
    "learning.json",
    "doubt.json",
    "evaluation.json",
    "examples.json",
    "README.md",
]


def check_repository(name: str) -> str:
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name, re.ASCII):
        raise InputError(f"{name!r} is not a Hub repository. Write it as OWNER/NAME.")
    return name


def download(repository: str) -> Path:
    check_repository(repository)
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(repository, allow_patterns=MODEL_FILES))
    except Exception as error:  # the client's errors share no base class
        if http_status(error) in (401, 403, 404):
            problem = "The Hub has no such model, or it is private. Check the name, or run `hf auth login`."
        else:
            problem = f"{first_line(error)} Check the connection, or download the folder and pass its path."
        raise InputError(f"Cannot fetch {PREFIX}{repository}. {problem}") from error


def http_status(error: Exception) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)


def first_line(error: Exception) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[0]
