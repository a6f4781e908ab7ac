"""How a result shows itself: as a few lines in a terminal, and as a table in Jupyter."""

import html
from collections.abc import Sequence
from typing import NamedTuple

MOST_ROWS = 12
_LEFT = 'style="text-align:left"'

Cell = str | float  # a float is a share from 0 to 1, and Jupyter draws it as a bar


class Summary(NamedTuple):
    title: str
    header: Sequence[str] = ()
    rows: Sequence[Sequence[Cell]] = ()
    notes: Sequence[str] = ()


class Shown:
    """For dataclasses with `repr=False`."""

    def _summary(self) -> Summary:
        raise NotImplementedError

    def _shortened(self) -> Summary:
        title, header, rows, notes = self._summary()
        if len(rows) > MOST_ROWS:
            notes = [f"… and {len(rows) - MOST_ROWS:,} more", *notes]
        return Summary(f"{type(self).__name__}: {title}", header, rows[:MOST_ROWS], notes)

    def __repr__(self) -> str:
        title, header, rows, notes = self._shortened()
        table = [[_text(cell) for cell in row] for row in ((header, *rows) if rows else ())]
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in table]
        return "\n  ".join([title, *lines, *notes])

    def _repr_html_(self) -> str:
        title, header, rows, notes = self._shortened()
        head = "".join(f"<th {_LEFT}>{html.escape(name)}</th>" for name in header)
        body = "".join(f"<tr>{''.join(map(_html, row))}</tr>" for row in rows)
        table = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>" if rows else ""
        below = "".join(f"<div><small>{html.escape(note)}</small></div>" for note in notes)
        # The classes keep MathJax from reading two dollar signs in a phrase as a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore"><b>{html.escape(title)}</b>{table}{below}</div>'


def clipped(text: str, most: int = 100) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def _text(cell: Cell) -> str:
    return clipped(cell) if isinstance(cell, str) else f"{cell:.1%}" if cell >= 0.0005 else "<0.1%"


def _html(cell: Cell) -> str:
    if isinstance(cell, str):
        return f"<td {_LEFT}>{html.escape(_text(cell))}</td>"
    bar = f"linear-gradient(to right,#0d948855 {cell:.0%},transparent 0)"
    return f'<td style="min-width:6em;background:{bar}">{html.escape(_text(cell))}</td>'
