"""What a visitor has made for a phrase, such as typed translations, and what becomes of it when the phrase changes.

It stays while the phrase is an edit of the one that it was made for. For another phrase it waits on a shelf.
"""

from difflib import SequenceMatcher
from typing import Any

Shelf = dict[str, Any]  # the settings that were made, and under "text" the phrase that they were made for

LEAST_LIKENESS = 0.75
MOST_COMPARED = 300  # characters


def is_edit(text: str, shelf: Shelf) -> bool:
    """Whether a phrase is mostly the one that the shelf's work was made for."""
    if "text" not in shelf:
        return False
    matcher = SequenceMatcher(None, text[:MOST_COMPARED], shelf["text"][:MOST_COMPARED], autojunk=False)
    return matcher.ratio() >= LEAST_LIKENESS


def on(shelf: Shelf) -> dict[str, Any]:
    """The shelf's work, without its phrase."""
    return {key: value for key, value in shelf.items() if key != "text"}


def shelved(shelf: Shelf, text: str, made: dict[str, Any]) -> Shelf:
    """The shelf once the visitor leaves `text`, for which they now have `made`."""
    if made == on(shelf):
        return shelf  # with its first phrase, so that many small edits do not add up to another one
    if made:
        return made | {"text": text}
    was_cleared = is_edit(text, shelf)
    return {} if was_cleared else shelf
