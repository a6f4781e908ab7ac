"""From a visitor's file or typed text to their list: a new one, a longer one, or the same under other labels."""

from typing import Any

import numpy as np

from encdec import InputError
from encdec.base.config import MAX_CHARACTERS
from encdec.corpus import PHRASES
from encdec.corpus.phrase_list import phrase_list
from encdec.corpus.sheet import PASTED, Sheet
from encdec.mapping.build import UNLABELLED, Labelled
from encdec.mapping.projection import Pca

from ...findings import TooLarge
from ...resources.lists import MAX_PHRASES, MAX_TOKENS, OwnList, Rows, Upload
from ...scene import Scene
from ..sheet_chooser import Chooser, held, within_limit

TYPED = "typed"  # the label of a phrase that joins a labelled file without one
_UNSEARCHED = {"search": "", "category": ""}


def precheck(scene: Scene, given: Upload | None) -> None:
    """Refuse what `add` would, without running the model."""
    CHOOSER.is_ready(scene, within_limit(given), CHOOSER.afresh)


def add(scene: Scene, given: Upload | None) -> dict[str, Any]:
    """Map pasted text or a file at once, or ask how to read it. Typed text never takes the place of a file."""
    upload, own = within_limit(given), scene.shared.visitors.lists.get(scene["own_list"])
    joins_file = own is not None and own.rows.from_file > 0
    sheet = held(scene)
    if upload.name or not (joins_file or (sheet and sheet.name)):
        return CHOOSER.add(scene, upload)
    if question := CHOOSER.preview(upload, CHOOSER.afresh).question:
        raise InputError(f"{question} Type one phrase to a line.")
    if own and joins_file:
        return _extend(scene, own, CHOOSER.read(scene, upload, CHOOSER.afresh, _listed))
    return CHOOSER.read(scene, upload, CHOOSER.afresh, _map)


def clear(scene: Scene, _: object) -> dict[str, Any]:
    """Take the list off the map. A file stays held, for its other uses."""
    scene.shared.visitors.lists.drop(scene["own_list"])
    sheet = held(scene)
    kept = scene["upload"] if sheet and sheet.name else ""
    return {"own_list": "", "upload": kept, "read_as": "", "asking": ""} | _UNSEARCHED


def _listed(scene: Scene, sheet: Sheet, leave_out: list[str]) -> Labelled:
    read = phrase_list(sheet, leave_out)
    _check_size(scene, read.phrases)
    return Labelled.of(read.phrases, read.labels, read.columns)


def _check_size(scene: Scene, phrases: list[str]) -> None:
    if len(phrases) > MAX_PHRASES:
        raise TooLarge(f"That is {len(phrases):,} phrases, and the page takes {MAX_PHRASES:,}. Give fewer.")
    readable = [phrase for phrase in phrases if len(phrase) <= MAX_CHARACTERS]
    if (tokens := sum(map(len, scene.translator.source_tokenizer.encode_all(readable)))) > MAX_TOKENS:
        raise TooLarge(f"That is {tokens:,} tokens, and the page takes {MAX_TOKENS:,}. Give fewer phrases.")


def _embedded(scene: Scene, phrases: list[str]) -> tuple[np.ndarray, np.ndarray | None]:
    """Their vectors, and their places on the fixed map if there is one."""
    vectors = scene.translator.embed(phrases)
    try:
        return vectors.astype(np.float16), scene.shared.model.phrase_map.locate_all(vectors)
    except InputError:
        return vectors.astype(np.float16), None


def _followed(listed: Labelled, phrases: list[str], labels: list[str]) -> Labelled:
    """With more rows, whose other columns are empty."""
    unnamed = TYPED if set(listed.labels) != {UNLABELLED} else UNLABELLED
    named = [unnamed if label in (UNLABELLED, TYPED) else label for label in labels]
    columns = {name: [*cells, *[""] * len(phrases)] for name, cells in listed.columns.items()}
    return Labelled(listed.phrases + phrases, listed.labels + named, listed.skipped, columns)


def _map(scene: Scene, sheet: Sheet, leave_out: list[str]) -> dict[str, Any]:
    """The same phrases as the present list's keep its layout and its fit, under their new labels."""
    read, tokenizer = phrase_list(sheet, leave_out), scene.translator.source_tokenizer
    listed, own = _listed(scene, sheet, leave_out), scene.shared.visitors.lists.get(scene["own_list"])
    is_file = read.name != PASTED
    summary = read.summary() + (f". Mapped {listed.summary()}" if listed.skipped else "") + "."
    if unknown := sum(bool(tokenizer.unknown_characters(p)) for p in listed.phrases):
        summary += f" The model does not know some characters in {unknown:,} of them."
    before, count = own.rows.listed if own else None, len(listed.phrases)
    same_source = own is not None and is_file == (own.rows.from_file > 0)
    if own and before and same_source and before.phrases[: own.rows.from_file or None] == listed.phrases:
        relabelled = _followed(listed, before.phrases[count:], before.labels[count:])
        own.rows = Rows(
            relabelled, summary, own.rows.vectors, own.rows.by_pca, own.rows.placed, own.rows.from_file
        )
        return {"category": ""}
    vectors, placed = _embedded(scene, listed.phrases)
    rows = Rows(listed, summary, vectors, Pca.fit(vectors)(vectors), placed, count if is_file else 0)
    scene.shared.visitors.lists.drop(scene["own_list"])
    shown = {"layout": "own" if is_file else "fixed", "colour": "", "own_point": -1, "own_selection": ()}
    return {"own_list": scene.shared.visitors.lists.add(OwnList(rows))} | shown | _UNSEARCHED


def _extend(scene: Scene, own: OwnList, typed: Labelled) -> dict[str, Any]:
    """The box keeps its text, so a phrase that is in the list already is not added again."""
    rows, known = own.rows, set(own.rows.listed.phrases)
    if new := [row for row in zip(typed.phrases, typed.labels, strict=True) if row[0] not in known]:
        listed = _followed(rows.listed, *map(list, zip(*new, strict=True)))
        _check_size(scene, listed.phrases)
        vectors, placed = _embedded(scene, listed.phrases[-len(new) :])
        by_pca = Pca.fit(rows.vectors[: rows.from_file])(
            vectors
        )  # on the file's axes, so that no point moves
        both = None if placed is None or rows.placed is None else np.vstack([rows.placed, placed])
        whole = np.vstack([rows.vectors, vectors]), np.vstack([rows.by_pca, by_pca])
        own.rows = Rows(listed, rows.summary, *whole, both, rows.from_file)
        scene.shared.visitors.lists.resize(scene["own_list"])
    return {"own_point": own.rows.listed.phrases.index(typed.phrases[-1])} | _UNSEARCHED


CHOOSER = Chooser(PHRASES, "", "Map", 2 * MAX_PHRASES, _listed, _map)  # some rows hold no phrase
