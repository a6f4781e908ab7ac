"""The notation of equations.py as MathML, with numbers under its terms.

It needs no font for mathematics: letters stay ordinary ones that the styles slant, and no bracket stretches.
"""

import re
from collections.abc import Iterator, Sequence

from markupsafe import Markup

from ..markup import join, tag

SYMBOL = r"[A-Za-z]\u0303?'?(?:_(?:\w|\{[^}]*\}))?"
_TOKEN = re.compile(
    r"(?P<base>[a-z]{3,}|[σΣ]|[A-Za-z]\u0303?'?|\d+|\S)(?:_(?P<index>\w|\{[^}]*\}))?|(?P<gap> )"
)
_COLOURS = {"z": "z", "r": "r", "c": "yours", "b": "bias"}
_SPACED = "=+−⊙·|"
_STRUT = Markup('<mspace height="0.95em" depth="0.6em"></mspace>')  # so that the numbers stand in one line
_INDEX_STRUT = Markup(
    '<mspace height="0.95em"></mspace>'
)  # without a font for mathematics, an index sits too high

Term = tuple[str, str]  # a part of the notation, and what to write under it


def _base(text: str, in_index: bool) -> Markup:
    if text.isdigit():
        return tag("mn", text)
    if not text[0].isalpha():
        space = "0.25em" if text in _SPACED and not in_index else "0em"
        return tag("mo", text, lspace=space, rspace=space, stretchy="false")
    is_letter = (text.isascii() and len(text) < 3) or text[1:2] == "\u0303"
    css = "letter" if is_letter else "sum" if text == "Σ" else ""
    written = tag("mi", text.rstrip("'"), css=css, mathvariant="normal")
    return tag("mrow", written, tag("mrow", _base("′", True), css="prime")) if text.endswith("'") else written


def _nodes(notation: str, in_index: bool = False) -> Iterator[Markup]:
    for token in _TOKEN.finditer(notation):
        if token["gap"]:
            neighbours = notation[max(token.start() - 1, 0)] + notation[token.end() : token.end() + 1]
            if not set(neighbours) & set(_SPACED):
                yield tag("mspace", width="0.2em")
            continue
        node = _base(token["base"], in_index)
        if token["index"]:
            index = tag("mrow", _INDEX_STRUT, *_nodes(token["index"].strip("{}"), in_index=True))
            node = tag("msub", node, index, css="primed" if token["base"].endswith("'") else "")
        colour = "" if in_index else _COLOURS.get(token["base"].rstrip("'"))
        yield tag("mrow", node, css=colour) if colour else node


def inline(notation: str, punctuation: str = "") -> Markup:
    """A symbol or a short formula, for running text, with the `punctuation` that must stay on its line."""
    return tag("span", tag("math", *_nodes(notation)), punctuation, css="inline")


def _with_number(term: str, number: str) -> Markup:
    under = tag("mrow", _STRUT, tag("mn", number), css="worked")
    return tag("munder", tag("mrow", _STRUT, *_nodes(term), css="term"), under)


def _cut(notation: str, terms: Sequence[Term]) -> Iterator[Term]:
    """The whole notation in order: each term with its number, and what lies between them with none."""
    start = 0
    for term, number in [*terms, ("", "")]:
        found = re.compile(rf"(?<![A-Za-z_]){re.escape(term)}").search(notation, start) if term else None
        end = found.start() if found else len(notation)
        yield from ((between, "") for between in re.split(r"(?= [+=] (?!j))", notation[start:end]) if between)
        if found:
            yield term, number
            start = found.end()


def display(notation: str, terms: Sequence[Term] = ()) -> Markup:
    """An equation on a line of its own, with `terms` in the order in which they stand in it.

    Browsers do not break MathML, so it comes in several elements, between which a narrow line can break.
    """
    runs: list[list[Markup]] = [[]]
    for text, number in _cut(notation, terms):
        if text.startswith((" + ", " = ")) and not number:
            runs.append([])
        runs[-1] += [_with_number(text, number)] if number else _nodes(text)
    return tag("div", join(tag("math", *run) + Markup("<wbr>") for run in runs), css="typeset")
