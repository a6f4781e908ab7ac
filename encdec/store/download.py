"""Fetching a model from the Hugging Face Hub."""

import re
from contextlib import suppress
from functools import partial
from pathlib import Path

from encdec.base.errors import InputError

PREFIX = "hf://"
PATIENCE = 8  # seconds
MODEL_FILES = [
    "config.json",
    "model.safetensors",
    "source.model",
    "target.model",
    "phrase_map.safetensors",
    "units.safetensors",
    "concepts.safetensors",
    "features.safetensors",
    "presets.json",
    "word_list.tsv.gz",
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


def download(name: str) -> Path:
    """`name` is OWNER/NAME, or OWNER/NAME@REVISION. When the Hub cannot be reached, a cached copy serves."""
    repository, _, revision = name.partition("@")
    check_repository(repository)
    from huggingface_hub import model_info, snapshot_download

    fetch = partial(snapshot_download, repository, revision=revision or None, allow_patterns=MODEL_FILES)
    try:
        model_info(
            repository, revision=revision or None, timeout=PATIENCE
        )  # the download would wait for ever
        return Path(fetch())
    except Exception as error:  # the client's errors share no base class
        with suppress(Exception):
            return Path(fetch(local_files_only=True))
        if http_status(error) in (401, 403, 404):
            absent = "model or revision" if revision else "model"
            problem = (
                f"The Hub has no such {absent}, or it is private. Check the name, or run `hf auth login`."
            )
        else:
            problem = f"{first_line(error)} Check the connection, or download the folder and pass its path."
        raise InputError(f"Cannot fetch {PREFIX}{name}. {problem}") from error


def http_status(error: Exception) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)


def first_line(error: Exception) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[0]
