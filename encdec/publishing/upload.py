"""Pushing a staged Space to the Hugging Face Hub."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from encdec.errors import InputError
from encdec.store.download import check_repository, first_line, http_status

_ZERO_GPU = "zero-a10g"  # the Hub's name for it
_LOG_IN = "Run `hf auth login`, or set HF_TOKEN to a token with write access."
_CONDITIONS = {
    "cpu": "A Gradio Space on CPU needs a paid plan. A free account can pass --hardware zerogpu.",
    "zerogpu": "A free account may host two ZeroGPU Spaces, once it is over 30 days old and its e-mail address is "
    "verified. With a paid plan, pass --hardware cpu; or serve the page yourself with `encdec demo`.",
}


def check_token() -> None:
    from huggingface_hub import get_token

    if not get_token():
        raise InputError(f"Pushing needs a Hugging Face token, and none was found. {_LOG_IN}")


def push_space(folder: Path, repository: str, private: bool = False, hardware: str = "cpu") -> str:
    """Create the Space if need be and upload a folder that was staged for `hardware`. Returns its address."""
    check_repository(repository)
    check_token()
    from huggingface_hub import HfApi

    api, url = HfApi(), None
    _check_hardware(api, repository, hardware)
    options: dict[str, Any] = {"space_hardware": _ZERO_GPU} if hardware == "zerogpu" else {}
    try:
        url = api.create_repo(
            repository,
            repo_type="space",
            space_sdk="gradio",
            private=private or None,
            exist_ok=True,
            **options,
        )
        # Files of an earlier push must not outlive it: an old map would not match new weights.
        stale = ["model/*", "encdec/*", "encdec_demo/*"]
        api.upload_folder(repo_id=repository, repo_type="space", folder_path=folder, delete_patterns=stale)
    except Exception as error:  # the client's errors share no base class
        problem = _explain(error, repository.partition("/")[0], None if url else hardware)
        raise InputError(f"Cannot push {repository}. {problem}") from error
    return str(url)


def _check_hardware(api: Any, repository: str, hardware: str) -> None:
    """A Space keeps its hardware, and one staged for the other kind would replace a working app and not start."""
    has = None
    with suppress(Exception):  # as a rule there is no such Space yet; creating it reports any other trouble
        runtime = api.space_info(repository).runtime
        has = runtime.requested_hardware or runtime.hardware
    if has and (needed := "zerogpu" if has.startswith("zero") else "cpu") != hardware:
        raise InputError(
            f"{repository} runs on {has}. Pass --hardware {needed}, or change its hardware in its settings first."
        )


def _explain(error: Exception, owner: str, creating_on: str | None) -> str:
    status, said = http_status(error), " ".join(str(getattr(error, "server_message", None) or "").split())
    if status is None:
        return f"{first_line(error)} Check the connection."
    answer = f"The Hub answered {status}" + (f": {said[:300].rstrip('.')}." if said else ".")
    if status == 401:
        return f"{answer} It did not accept the token. {_LOG_IN}"
    if creating_on and status in (400, 402, 403):
        rights = f" The token must also have write access to {owner}." if status == 403 else ""
        return f"{answer} {_CONDITIONS[creating_on]}{rights}"
    return f"{answer} The token may not write to {owner}. {_LOG_IN}" if status == 403 else answer
