"""The two calls to the Hugging Face Hub: fetch a model, and push a Space."""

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
    "training.json",
    "evaluation.json",
    "examples.json",
    "README.md",
]
_LOG_IN = "Run `hf auth login`, or set HF_TOKEN to a token with write access."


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
        if _status(error) in (401, 403, 404):
            problem = "The Hub has no such model, or it is private. Check the name, or run `hf auth login`."
        else:
            problem = f"{_first_line(error)} Check the connection, or download the folder and pass its path."
        raise InputError(f"Cannot fetch {PREFIX}{repository}. {problem}") from error


def check_token() -> None:
    from huggingface_hub import get_token

    if not get_token():
        raise InputError(f"Pushing needs a Hugging Face token, and none was found. {_LOG_IN}")


def push_space(folder: Path, repository: str, private: bool = False) -> str:
    """Create the Space if need be and upload a staged folder. Returns its address."""
    check_repository(repository)
    check_token()
    from huggingface_hub import HfApi

    api = HfApi()
    try:
        url = api.create_repo(
            repository, repo_type="space", space_sdk="gradio", private=private or None, exist_ok=True
        )
        # Files of an earlier push must not outlive it: an old map would not match new weights.
        stale = ["model/*", "encdec/*", "encdec_demo/*"]
        api.upload_folder(repo_id=repository, repo_type="space", folder_path=folder, delete_patterns=stale)
    except Exception as error:  # the client's errors share no base class
        problems: dict[int | None, str] = {
            401: f"The Hub did not accept the token. {_LOG_IN}",
            402: "The Hub answered 402: a Gradio Space needs a paid plan. Upgrade, or run `encdec demo` yourself.",
            403: f"The token may not write to {repository.split('/')[0]}. {_LOG_IN}",
        }
        raise InputError(
            f"Cannot push {repository}. {problems.get(_status(error), _first_line(error))}"
        ) from error
    return str(url)


def _status(error: Exception) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)


def _first_line(error: Exception) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[0]
