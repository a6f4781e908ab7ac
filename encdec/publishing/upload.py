"""Pushing a staged Space to the Hugging Face Hub."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from encdec.base.errors import InputError
from encdec.store.download import check_repository, first_line, http_status

_ZERO_GPU = "zero-a10g"  # the Hub's name for it
_LOG_IN = "Run `hf auth login`, or set HF_TOKEN to a token with write access."
_CONDITIONS = {
    "static": "Any account may host a static Space.",
    "cpu": "A Gradio Space on CPU needs a paid plan. A free account can pass --hardware static or --hardware zerogpu.",
    "zerogpu": "A free account may host two ZeroGPU Spaces, once it is over 30 days old and its e-mail address is "
    "verified. Any account can pass --hardware static, and one with a paid plan --hardware cpu.",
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

    api, url, owner = HfApi(), None, repository.partition("/")[0]
    options: dict[str, Any] = {"space_hardware": _ZERO_GPU} if hardware == "zerogpu" else {}
    try:
        if existing := _existing(api, repository):
            _check_fit(existing, private, hardware)
        # Before the Space is made, so that a refusal leaves no empty one.
        _check_metadata(api, folder, repository)
        url = api.create_repo(
            repository,
            repo_type="space",
            space_sdk="static" if hardware == "static" else "gradio",
            private=private or None,
            exist_ok=bool(existing),
            **options,
        )
        # Files of an earlier push must not outlive it: an old map would not match new weights.
        stale = [f"{path.name}/*" for path in folder.iterdir() if path.is_dir()]
        api.upload_folder(repo_id=repository, repo_type="space", folder_path=folder, delete_patterns=stale)
    except InputError:
        raise
    except Exception as error:  # the client's errors share no base class
        raise InputError(
            f"Cannot push {repository}. {_explain(error, owner, None if url else hardware)}"
        ) from error
    return _address(api, repository, str(url))


def _address(api: Any, repository: str, hub_page: str) -> str:
    """A public Space's own address. The Hub limits visits to its page there, and counts a campus as one visitor."""
    with suppress(Exception):  # the upload is done, whatever happens to this question
        space = api.space_info(repository)
        if space.host and not space.private:  # a private one opens only by way of the Hub
            return space.host
    return hub_page


def _existing(api: Any, repository: str) -> Any:
    from huggingface_hub.errors import RepositoryNotFoundError

    with suppress(RepositoryNotFoundError):
        return api.space_info(repository)


def _check_fit(space: Any, private: bool, hardware: str) -> None:
    """A Space keeps its visibility and hardware. One staged for the other hardware would not start."""
    if private and not space.private:
        raise InputError(
            f"{space.id} is public, so nothing was uploaded. Make it private in its settings, or push to a new name."
        )
    if space.sdk and (space.sdk == "static") != (hardware == "static"):
        raise InputError(f"{space.id} is a {space.sdk} Space, so nothing was uploaded. Push to a new name.")
    has = (
        hardware != "static"
        and space.runtime
        and (space.runtime.requested_hardware or space.runtime.hardware)
    )
    if has and (needed := "zerogpu" if has.startswith("zero") else "cpu") != hardware:
        raise InputError(
            f"{space.id} runs on {has}. Pass --hardware {needed}, or change its hardware in its settings first."
        )


def _check_metadata(api: Any, folder: Path, repository: str) -> None:
    from huggingface_hub import get_session, hf_raise_for_status

    card = {"content": (folder / "README.md").read_text("utf-8"), "repoType": "space"}
    answer = get_session().post(f"{api.endpoint}/api/validate-yaml", json=card)
    if answer.status_code == 400:
        reasons = " ".join(" ".join(error["message"].split()) for error in answer.json()["errors"])
        raise InputError(
            f"The Hub refuses the card of {repository}, so nothing was made. It says: {reasons[:2000]}"
        )
    hf_raise_for_status(answer)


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
