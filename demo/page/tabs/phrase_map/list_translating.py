"""The translations of a visitor's list. A short one is translated at once, and a long one when that is needed."""

import math
import time
from collections.abc import Iterable

from markupsafe import Markup

from ... import settings
from ...markup import button, div, note, notice, sets
from ...resources.lists import OwnList
from ...scene import Scene

LONGEST_TRANSLATED = 120  # tokens
TRANSLATED_AT_ONCE, BATCH = 100, 25  # phrases
MOMENT = 2  # seconds
SETTING = settings.text("translate_list", private=True, outdated_by=("own_list",))


def untranslated(own: OwnList, phrases: Iterable[str]) -> list[str]:
    """Those of `phrases` that are still to do, each once."""
    return [phrase for phrase in dict.fromkeys(phrases) if phrase not in own.translations]


def is_due(scene: Scene, own: OwnList) -> bool:
    """Whether there are translations to make before the list is drawn as it should be."""
    left = len(untranslated(own, own.rows.listed.phrases))
    return bool(left and (left <= TRANSLATED_AT_ONCE or scene["translate_list"] or scene["search"].strip()))


def translate(scene: Scene, own: OwnList, phrases: Iterable[str], seconds: float = math.inf) -> None:
    """For so long only. Each batch is kept as it is made, so no work is lost if this is ended."""
    waiting, until = untranslated(own, phrases), time.monotonic() + seconds
    while waiting and time.monotonic() < until:
        batch, waiting = waiting[:BATCH], waiting[BATCH:]
        short = [phrase for phrase in batch if scene.shared.model.length(phrase) <= LONGEST_TRANSLATED]
        said = (result.text for result in scene.translator.translate_batch(short, n_best=1))
        own.translations |= dict.fromkeys(batch, "") | dict(zip(short, said, strict=True))


def advance(scene: Scene, own: OwnList) -> None:
    """For a moment, so that the page can show how far it is, and others get their turn."""
    if is_due(scene, own):
        translate(scene, own, own.rows.listed.phrases, MOMENT)


def progress(scene: Scene, own: OwnList) -> Markup:
    """How many are left, if any are."""
    if not (left := len(untranslated(own, own.rows.listed.phrases))):
        return Markup()
    if is_due(scene, own):
        return notice(f"Translating your list: {left:,} phrases to go.")
    later = note(f"{left:,} are not translated yet. A search or a download does that first.")
    return div("sides", later, button("Translate them now", sets(translate_list="yes")))
