"""The edits of c that are made of features: how a link holds them, and the changes that they are."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from encdec import InputError, Translator
from encdec.base.config import check_number
from encdec.features import Feature, Part, Split, split
from encdec.features.edits import ADDING, TAKING, as_part, least_amount

from ...scene import Scene
from ...settings import LONGEST_LINK_VALUE, Setting
from .editing import Change, Edit, adding, signed, vector_of

PARTS, ADDED = "parts", "added"
LEAST = "auto"  # in place of a factor: the least change that has an effect
LOWEST, HIGHEST = -2, 3
MOST_EDITS = 16  # of each kind

Factors = dict[str, float | str]  # by a part's key, or an added feature's number


def parse(written: str) -> Factors:
    """From "cold:auto;coffee:0.5"."""
    factors: Factors = {}
    for entry in filter(None, written.split(";")):
        key, _, factor = entry.rpartition(":")
        try:
            factors[key] = (
                factor if factor == LEAST else check_number("factor", float(factor), LOWEST, HIGHEST)
            )
        except (InputError, ValueError):
            raise InputError(
                f"“{entry[:40]}” is not an edit. Write a name, a colon, "
                f"and {LEAST} or a factor from {LOWEST} to {HIGHEST}."
            ) from None
    if len(factors) > MOST_EDITS:
        raise InputError(f"Up to {MOST_EDITS} parts can be changed at once, and as many added.")
    return factors


def written(factors: Factors) -> str:
    """As `parse` reads them."""
    return ";".join(f"{key}:{x if isinstance(x, str) else format(x, 'g')}" for key, x in factors.items())


def setting(key: str) -> Setting:
    """One that holds such edits. They stay while the phrase is an edit of the one that they were made for."""

    def check(value: Any) -> str:
        if not isinstance(value, str) or len(value) > LONGEST_LINK_VALUE:
            raise InputError(f"{key} must be text of up to {LONGEST_LINK_VALUE:,} characters.")
        return written(parse(value.encode(errors="replace").decode()))

    return Setting(key, "", check, made=True)


@lru_cache(maxsize=64)
def _split(translator: Translator, text: str) -> Split:
    return split(translator, text, vector_of(translator, text))


def split_of(scene: Scene) -> Split:
    """The parts of the visitor's phrase."""
    scene.shared.model.load_features()
    return _split(scene.translator, scene["text"])


class Piece(NamedTuple):
    """A part of c, or a feature that was added to it, as it stands in the edit."""

    setting: str
    key: str
    part: Part
    factor: float  # how many times it is in the edited c
    is_least: bool = False  # the factor was found, not given
    has_effect: bool = True  # if it was found

    @property
    def amount(self) -> float:
        """How many times it is added to c."""
        return round(self.factor - (self.setting == PARTS), 6)


def _piece(scene: Scene, setting: str, key: str, part: Part, given: float | str) -> Piece:
    if not isinstance(given, str):
        return Piece(setting, key, part, given)
    amounts = TAKING if setting == PARTS else ADDING
    unedited = Edit(scene, {}, n_best=1)

    def text_at(amount: float) -> str:
        return unedited.instead(PARTS, [adding("", amount * part.vector, {})]).result.text

    found = least_amount(scene.translator, unedited.usual, part, amounts, text_at)
    return Piece(setting, key, part, (found or amounts[0]) + (setting == PARTS), True, found is not None)


def pieces(scene: Scene) -> list[Piece]:
    """The named parts, strongest first; the added features; the unnamed; and the unexplained."""
    found, factors = split_of(scene), parse(scene[PARTS])
    named = [_piece(scene, PARTS, part.name, part, factors.get(part.name, 1.0)) for part in found.parts]
    rest = [
        _piece(scene, PARTS, f"({part.name})", part, factors.get(f"({part.name})", 1.0))
        for part in (found.unnamed, found.unexplained)
        if part.strength
    ]
    added = []
    for key, given in parse(scene[ADDED]).items():
        if key.isascii() and key.isdigit() and int(key) < len(scene.translator.features):
            feature = Feature(scene.translator, int(key))
            added.append(_piece(scene, ADDED, key, as_part(feature), given))
    return [*named, *added, *rest]


def with_factor(scene: Scene, setting: str, key: str, factor: float | str | None) -> Mapping[str, str]:
    """The setting with one edit in place of any that it has of that key. With None it has none."""
    factors = {other: x for other, x in parse(scene[setting]).items() if other != key}
    return {setting: written(factors if factor is None else factors | {key: factor})}


def changes(scene: Scene) -> list[Change]:
    """What the edits add to c. An edit of a part that this phrase lacks adds nothing."""
    if not (scene[PARTS] or scene[ADDED]):
        return []
    return [
        adding(
            signed(piece.amount, piece.part.name),
            piece.amount * piece.part.vector,
            with_factor(scene, piece.setting, piece.key, None),
        )._replace(reset={PARTS: "", ADDED: ""})
        for piece in pieces(scene)
        if piece.amount
    ]
