"""Parts: c as a sum of features, each drawn as a tile that can be taken out or scaled."""

import math
from collections.abc import Iterator
from functools import lru_cache

from markupsafe import Markup

from encdec import Translator
from encdec.export import Table
from encdec.features import Split
from encdec.features.edits import ADDING, TAKING
from encdec.features.labels import GRAMMAR
from encdec.features.splitting import appearances

from ...markup import button, div, join, note, notice, sets, span, tag
from ...scene import Scene
from . import feature_card, part_edits
from .editing import Edit, Panels, Way
from .part_edits import ADDED, HIGHEST, LEAST, LOWEST, PARTS, Piece

ROWS, MOST_IN_ROW = 3, 5
ROOMY = 50  # letters of a phrase, beside which the hint fits
TIPS = {
    "(unnamed)": "Features with no name, or too weak here for their names to be trusted",
    "(unexplained)": "What the features leave of c. Every edit keeps it",
}

Span = tuple[int, int]


@lru_cache(maxsize=64)
def _appearances(translator: Translator, found: Split) -> dict[str, Span]:
    spans = appearances(translator, found.source, found.parts)
    return {part.name: where for part, where in zip(found.parts, spans, strict=True)}


def _reading(text: str, spans: list[Span]) -> Markup:
    """The phrase, with a place to light at each word where a part appeared."""
    drawn, at = [], 0
    for start, end in sorted(set(spans)):
        drawn += [text[at:start], span("", text[start:end], data_word=start)]
        at = end
    return div(
        "reading-line",
        tag("p", *drawn, text[at:], dir="auto"),
        span("note", "Point at a part to see the word at which it appeared") if len(text) <= ROOMY else "",
    )


def _rows(pieces: list[Piece]) -> Iterator[list[Piece]]:
    """Rows of about equal strength, in order."""
    count = max(min(ROWS, len(pieces) // 2), math.ceil(len(pieces) / MOST_IN_ROW), 1)
    left, row = sum(piece.part.strength for piece in pieces), list[Piece]()
    for piece in pieces:
        held = sum(one.part.strength for one in row)
        if row and (len(row) == MOST_IN_ROW or (count > 1 and held + piece.part.strength / 2 > left / count)):
            yield row
            left, count, row = left - held, max(count - 1, 1), []
        row.append(piece)
    yield row


def _state(piece: Piece) -> str:
    if not piece.has_effect:
        return "no effect"
    if piece.setting == PARTS and piece.is_least:
        return "out"
    return f"× {piece.factor:g}".replace("-", "−") if piece.amount or piece.setting == ADDED else ""


def _tile(piece: Piece, text: str, where: Span | None, strongest: float) -> Markup:
    name, is_named = piece.part.name, piece.key not in TIPS
    if piece.setting == ADDED:
        kind, action = "added", "Remove the added"
    else:
        kind = "grammar" if name in GRAMMAR else "word" if is_named else name
        action = "Put back" if piece.amount else "Take out"
    face = tag(
        "button",
        tag("b", name),
        span("state", _state(piece)),
        type="button",
        css="face",
        aria_label=f"{action} “{name}”",
        aria_description=f"It appeared at “{text[slice(*where)]}”. Arrow keys scale it." if where else None,
        data_focus=f"{piece.setting} {piece.key}",
        data_tip=TIPS.get(piece.key),
    )
    size, about = min(piece.part.strength / strongest, 1), ""
    if is_named:
        about = button(
            "i", sets(feature=piece.part.features[0].index), css="about", aria_label=f"About “{name}”"
        )
    return div(
        f"tile is-{kind}",
        face,
        about,
        style=f"flex-grow:{100 * piece.part.strength:.0f};--size:{size:.2f};--factor:{piece.factor:g}",
        data_setting=piece.setting,
        data_part=piece.key,
        data_factor=f"{piece.factor:g}",
        data_appeared=where and where[0],
    )


def _no_effect(piece: Piece) -> Markup:
    if piece.setting == PARTS:
        return notice(f"Taking out “{piece.part.name}” changes no word, even {-TAKING[-1]:g} times over.")
    return notice(
        f"Adding “{piece.part.name}” changes no word, even at {ADDING[-1]:g} times its usual strength."
    )


def _offer(scene: Scene, pieces: list[Piece]) -> None:
    numbers: Table = {
        "part": [piece.part.name for piece in pieces],
        "strength": [piece.part.strength for piece in pieces],
        "factor": [piece.factor for piece in pieces],
        "features": [" ".join(str(feature.index) for feature in piece.part.features) for piece in pieces],
    }
    scene.offer_table("parts", numbers, "The parts of c")


def _draw(scene: Scene, edit: Edit) -> Panels:
    found, pieces = part_edits.split_of(scene), part_edits.pieces(scene)
    text, spans = edit.usual.source, _appearances(scene.translator, found)
    strongest = max(piece.part.strength for piece in pieces[: len(found.parts) or None])
    rows = (
        div(
            "tile-row",
            *(
                _tile(piece, text, spans.get(piece.key) if piece.setting == PARTS else None, strongest)
                for piece in row
            ),
            style=f"flex-grow:{100 * sum(piece.part.strength for piece in row):.0f}",
        )
        for row in _rows(pieces)
    )
    board = div(
        "parts",
        scene.widget("parts", {"least": LEAST, "lowest": LOWEST, "highest": HIGHEST}),
        *(
            tag("input", type="hidden", data_key=key, data_live=True, value=scene[key])
            for key in (PARTS, ADDED)
        ),
        _reading(text, list(spans.values())),
        div("tiles", *rows, role="group", aria_label="The parts of c, strongest first"),
    )
    _offer(scene, pieces)
    active = sum(len(part.features) for part in (*found.parts, found.unnamed))
    method = note(
        f"A sparse autoencoder writes this c with {active} of its {len(scene.translator.features):,} features, which "
        f"explain {max(found.explained, 0):.0%} of it. A tile's area shows its strength, but for the smallest. "
        "The names come from c alone, so some are wrong. Only the pieces of a rare word are joined by your spelling."
    )
    unchanged = (_no_effect(piece) for piece in pieces if not piece.has_effect)
    return Panels(join([board, *unchanged]), feature_card.side(scene), method)


WAY = Way(
    PARTS,
    "Parts",
    "c is a sum of parts. Click one to take it out, or drag it sideways to scale it.",
    part_edits.changes,
    _draw,
    [part_edits.setting(PARTS), part_edits.setting(ADDED), *feature_card.SETTINGS],
)
