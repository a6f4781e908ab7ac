"""What would give away the corpus that a model was trained on: files that quote it, and weights that recite it."""

import filecmp
from collections.abc import Callable
from pathlib import Path

from encdec import survey
from encdec.base.errors import InputError
from encdec.store import model_files, origins, phrase_map
from encdec.store.disk import bundled
from encdec.store.records import EXAMPLES, LEARNING, read_record, training_rounds

SMALL_CORPUS = 50_000  # pairs; a network can learn fewer than this by heart
RECITATION = "recitation"  # the key of its measurement in a training record


def check_publishing(
    folder: Path, model: str, with_corpus: bool, report: Callable[[str], object]
) -> list[str]:
    """Refuse to publish a model that recites. Returns the files that are left out, and reports what becomes of them."""
    if risk := recital_risk(folder):
        if not with_corpus:
            raise InputError(f"{model} {risk}. Pass --with-corpus if the corpus may be public.")
        report(f"This publishes a model that {risk}.")
    private = private_files(folder)
    if not private:
        return []
    quotes = "quotes" if set(private.values()) == {origins.CORPUS} else "may quote"
    what = f"what {quotes} the model's corpus: {', '.join(private)}"
    if with_corpus:
        report(f"This publishes {what}.")
        return []
    report(f"Left out {what}. --with-corpus publishes it.")
    return list(private)


def check_sharing(folder: Path, model: str, with_corpus: bool, report: Callable[[str], object]) -> None:
    """As `check_publishing`, for a page that is served from the model's own folder, where nothing can be left out."""
    if not with_corpus and (private := private_files(folder)):
        raise InputError(
            f"--share would show anyone what may quote the corpus of {model}: {', '.join(private)}. "
            "Pass --with-corpus if the corpus may be public."
        )
    check_publishing(folder, model, with_corpus, report)


def private_files(folder: Path) -> dict[str, str]:
    """The origin of each file whose sentences are, or may be, from the corpus, by the file's name."""
    found = {}
    for name in (phrase_map.FILE, survey.FILE, EXAMPLES, LEARNING):
        if (folder / name).is_file() and not _is_bundled(folder / name):
            origin = _origin(folder, name)
            if origin != origins.GIVEN:
                found[name] = origin
    return found


def recital_risk(folder: Path) -> str | None:
    """Why the model's answers may be sentences of its corpus, as words to follow its name. None if they will not."""
    if _is_bundled(folder / model_files.WEIGHTS):
        return None
    rounds = training_rounds(folder)
    if not rounds or rounds[0].get("earlier"):
        return "may recite its corpus, since some of its training is not recorded"
    for record in reversed(rounds):
        # A model keeps some of what the one that it was started from had learnt.
        when = "" if record is rounds[-1] else ", in an earlier round"
        measured = record.get(RECITATION)
        pairs = sum(part["pairs"] for part in record["data"])
        if measured is None and pairs < SMALL_CORPUS:
            return (
                f"may recite its corpus: it was trained on only {pairs:,} pairs{when}, and was never measured"
            )
        if measured is not None and measured["recites"]:
            return (
                f"recites its corpus: {measured['inputs']:,} made-up inputs drew "
                f"{measured['sentences']:,} of its sentences from it, word for word{when}"
            )
    return None


def _origin(folder: Path, name: str) -> str:
    if name == phrase_map.FILE:
        return phrase_map.PhraseMap.load(folder).origin
    if name == survey.FILE:
        return _survey_origin(folder)
    return read_record(folder, name).get("origin", origins.UNKNOWN)


def _survey_origin(folder: Path) -> str:
    """A survey of the units is made over the map's phrases, and has their origin while that map is beside it."""
    if not (folder / phrase_map.FILE).is_file():
        return origins.UNKNOWN
    stored = phrase_map.PhraseMap.load(folder)
    if set(survey.UnitSurvey.load(folder).phrases) <= set(stored.phrases):
        return stored.origin
    return origins.UNKNOWN


def _is_bundled(path: Path) -> bool:
    """Whether encdec itself ships this very file, which is then public already."""
    shipped = bundled("checkpoints").glob(f"*/{path.name}")
    return any(path.samefile(other) or filecmp.cmp(path, other, shallow=False) for other in shipped)
