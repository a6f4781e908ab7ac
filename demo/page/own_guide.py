"""A lecturer's own guide, checked against the page and its model before anything is served."""

from difflib import get_close_matches
from pathlib import Path

from encdec import InputError, Translator

from .guide_file import Step, parse
from .session import SETTINGS, Session
from .shared import Shared

MOST_BYTES = 500_000


def read_guide(path: Path, translator: Translator) -> list[Step]:
    if not path.is_file():
        raise InputError(f"There is no file {path}. Give --guide a Markdown file.")
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"{path} is over {MOST_BYTES // 1000} kB, which is more than a guide takes.")
    try:
        steps, shared = parse(path.read_text("utf-8-sig"), str(path)), Shared(translator)
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    for step in steps:
        try:
            _check(step, shared)
        except InputError as error:
            raise InputError(f"{path}, line {step.line}: {error}") from None
    return steps


def _check(step: Step, shared: Shared) -> None:
    linkable = [key for key, setting in SETTINGS.items() if not setting.private]
    for key in (key for key in step.settings if key not in linkable):
        meant = "".join(f" Did you mean {near}?" for near in get_close_matches(key.lower(), linkable, 1))
        raise InputError(f"a link has no parameter “{key[:40]}”.{meant}")
    session = Session(shared).change(step.settings)
    for fault in session.faults:
        raise InputError(fault.removesuffix(" Nothing was changed."))
    if "text" in step.settings:
        session.shared.translator.read(step.settings["text"])
        session.check_length()
