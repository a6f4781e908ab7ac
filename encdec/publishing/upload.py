"""Pushing a staged Space to the Hugging Face Hub."""

from pathlib import Path

from encdec.errors import InputError
from encdec.store.download import check_repository, first_line, http_status

_LOG_IN = "Run `hf auth login`, or set HF_TOKEN to a token with write access."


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
            f"Cannot push {repository}. {problems.get(http_status(error), first_line(error))}"
        ) from error
    return str(url)
