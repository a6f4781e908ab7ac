"""From a visitor's file or typed text to their list: a new one, a longer one, or the same under other labels."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from encdec import InputError
from encdec.base.config import MAX_CHARACTERS
from encdec.corpus import PHRASES, PhraseList
from encdec.corpus.phrase_list import phrase_list
from encdec.mapping.build import UNLABELLED, Labelled
from encdec.mapping.projection import Pca

from ...resources.lists import MAX_PHRASES, MAX_TOKENS, OwnList, Rows, Upload
from ...scene import Scene
from ..sheet_chooser import Chooser, within_limit

CHOOSER = Chooser(PHRASES, "", "Map it this way", 2 * MAX_PHRASES)  # some rows hold no phrase
TYPED = "typed"  # the label of a phrase that joins a labelled file without one
_UNSEARCHED = {"search": "", "category": ""}


def precheck(scene: Scene, given: Upload | None) -> None:
    """Refuse what `add` would, without running the model."""
    upload = within_limit(given)
    if not CHOOSER.preview(upload, CHOOSER.afresh).question:
        _listed(scene, CHOOSER.read(upload, CHOOSER.afresh, phrase_list))


def add(scene: Scene, given: Upload | None) -> dict[str, Any]:
    """Map pasted text or a file at once, or ask how to read it. A refused one leaves all as it was."""
    upload, own = within_limit(given), scene.shared.visitors.lists.get(scene["own_list"])
    asks = CHOOSER.preview(upload, CHOOSER.afresh).question
    if own and own.rows.from_file and not upload.name:
        if asks:
            raise InputError(f"{asks} To add to your file's list, type one phrase to a line.")
        return _extend(scene, own, _listed(scene, CHOOSER.read(upload, CHOOSER.afresh, phrase_list)))
    changes = {} if asks else _map(scene, upload, CHOOSER.afresh)
    return changes | CHOOSER.keep(scene, upload, was_read=not asks)


def reread(scene: Scene, _: object) -> dict[str, Any]:
    """Map the upload as the visitor has chosen to read it."""
    same = scene["upload"] in scene["read_as"]
    return _map(scene, CHOOSER.upload(scene), scene.settings, same) | {"read_as": CHOOSER.choice(scene)}


def clear(scene: Scene, _: object) -> dict[str, Any]:
    scene.shared.visitors.lists.drop(scene["own_list"])
    scene.shared.visitors.uploads.drop(scene["upload"])
    return {"own_list": "", "upload": "", "read_as": ""} | _UNSEARCHED


def _listed(scene: Scene, read: PhraseList) -> Labelled:
    _check_size(scene, read.phrases)
    return Labelled.of(read.phrases, read.labels, read.columns)


def _check_size(scene: Scene, phrases: list[str]) -> None:
    if len(phrases) > MAX_PHRASES:
        raise InputError(f"That is {len(phrases):,} phrases, and the page takes {MAX_PHRASES:,}. Give fewer.")
    readable = [phrase for phrase in phrases if len(phrase) <= MAX_CHARACTERS]
    if (tokens := sum(map(len, scene.translator.source_tokenizer.encode_all(readable)))) > MAX_TOKENS:
        raise InputError(f"That is {tokens:,} tokens, and the page takes {MAX_TOKENS:,}. Give fewer phrases.")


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


def _map(scene: Scene, upload: Upload, chosen: Mapping[str, Any], same: bool = False) -> dict[str, Any]:
    """`same` says that the present list is from this upload too."""
    read, tokenizer = CHOOSER.read(upload, chosen, phrase_list), scene.translator.source_tokenizer
    listed, own = _listed(scene, read), scene.shared.visitors.lists.get(scene["own_list"]) if same else None
    summary = read.summary() + (f". Mapped {listed.summary()}" if listed.skipped else "") + "."
    if unknown := sum(bool(tokenizer.unknown_characters(p)) for p in listed.phrases):
        summary += f" The model does not know some characters in {unknown:,} of them."
    before, count = own.rows.listed if own else None, len(listed.phrases)
    if own and before and before.phrases[: own.rows.from_file or None] == listed.phrases:
        relabelled = _followed(listed, before.phrases[count:], before.labels[count:])
        own.rows = Rows(
            relabelled, summary, own.rows.vectors, own.rows.by_pca, own.rows.placed, own.rows.from_file
        )
        return {"category": ""}
    vectors, placed = _embedded(scene, listed.phrases)
    rows = Rows(listed, summary, vectors, Pca.fit(vectors)(vectors), placed, count * bool(upload.name))
    scene.shared.visitors.lists.drop(scene["own_list"])
    shown = {"layout": "own" if upload.name else "fixed", "colour": "", "own_point": -1, "own_selection": ()}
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
