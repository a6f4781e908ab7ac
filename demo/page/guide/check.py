"""A lecturer's own guide, checked against the page and its model before anything is served."""

from difflib import get_close_matches
from pathlib import Path

from encdec import InputError, Translator

from ..session import Session
from ..shared import Shared
from ..state import SETTINGS
from ..tabs import PLACES
from .parse import Step, parse
from .tokens import read_markdown

MOST_BYTES = 500_000


def read_guide(path: Path, translator: Translator) -> list[Step]:
    """The steps of a Markdown file, each of which the page can show with this model."""
    if not path.is_file():
        raise InputError(f"There is no file {path}. Give --guide a Markdown file.")
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"{path} is over {MOST_BYTES // 1000} kB, which is more than a guide takes.")
    shared, steps = Shared(translator), []
    for step in parse(read_markdown(path), str(path), _is_setting):
        try:
            settings = _whole_state(step.settings, shared)
            _check(settings, shared)
        except InputError as error:
            raise InputError(f"{path}, line {step.line}: {error}") from None
        steps.append(step._replace(settings=settings))
    return steps


def _is_setting(key: str, value: str) -> bool:
    """Many sites have a `tab`, so that counts only if it names one of the page's views."""
    return value in PLACES if key == "tab" else key in SETTINGS


def _whole_state(link: dict[str, str], shared: Shared) -> dict[str, str]:
    """A link that was copied inside the built-in guide holds a step's number, and only what differs from it."""
    if "guide" not in link:
        return link
    shown = _session(link, shared).settings
    inherited = shared.guide[shown["guide"] - 1].settings if shown["guide"] else {}
    kept = {key: value for key, value in inherited.items() if SETTINGS[key].check(value) == shown[key]}
    return {key: value for key, value in (kept | link).items() if key != "guide"}


def _session(link: dict[str, str], shared: Shared) -> Session:
    session = Session(shared).change(link)
    if session.faults:
        raise InputError(session.faults[0].removesuffix(" Nothing was changed."))
    return session


def _check(link: dict[str, str], shared: Shared) -> None:
    linkable = [key for key, setting in SETTINGS.items() if not setting.private]
    for key in link:
        if key not in linkable:
            meant = "".join(f" Did you mean {near}?" for near in get_close_matches(key.lower(), linkable, 1))
            raise InputError(f"a link has no parameter “{key[:40]}”.{meant}")
    session = _session(link, shared)
    if "text" in link:
        session.shared.translator.read(link["text"])
        session.check_length()
