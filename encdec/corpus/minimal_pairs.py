"""A sheet of minimal pairs: sources, each with a right and a wrong translation that differ in one thing."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from encdec.corpus import layout
from encdec.corpus.sheet import (
    Places,
    Purpose,
    Roles,
    Sheet,
    ask_for,
    column_names,
    heading,
    open_sheet,
    plain_heading,
)
from encdec.corpus.table import DEFAULTS, MAX_COLUMNS, ReadOptions, Table


class MinimalPair(NamedTuple):
    source: str
    right: str
    wrong: str
    condition: str = ""
    donor: str = ""  # a source for which `wrong` would be nearer the mark


_NEEDED = MinimalPair._fields[:3]
_TEXT = "(sentence|translation|target|french)?"
# As `plain_heading` gives them. A role's own name goes before any of these.
_HEADINGS = {
    "source": re.compile("(source|src|english)(sentence|text)?|sentence|phrase|text|stimulus|en"),
    "right": re.compile(f"{_TEXT}(right|correct|good|grammatical|reference){_TEXT}"),
    "wrong": re.compile(f"{_TEXT}(wrong|incorrect|bad|ungrammatical|contrastive|foil){_TEXT}"),
    "condition": re.compile("cond|conditions?"),
    "donor": re.compile("donor(source|sentence)?"),
}


def _known_headings(table: Table) -> list[str]:
    """Those of the row near the top that has most."""

    def is_known(cell: str) -> bool:
        is_sentence = cell.endswith((".", "!", "?"))  # such as "Right."
        return not is_sentence and any(known.fullmatch(plain_heading(cell)) for known in _HEADINGS.values())

    wide = [row.filled()[:MAX_COLUMNS] for row in table.rows[:10] if len(row.filled()) >= len(_NEEDED)]
    return max((list(filter(is_known, cells)) for cells in wide), key=len, default=[])


def _guess(table: Table, role: str, places: Places) -> int | None:
    """Only a header can say which translation is the right one."""
    width = len(table.header.cells) if table.header else 0
    headings = {i: heading(table, i) for i in range(width) if i not in places.values()}
    found = [i for i, name in headings.items() if name == role]
    found = found or [i for i, name in headings.items() if _HEADINGS[role].fullmatch(name)]
    if len(found) > 1:
        raise ask_for(table, role, f"two columns could be {role}: {column_names(table, found)}.")
    if not found and role in _NEEDED:
        cause = f"there is no column headed {role}. A study needs source, right and wrong."
        raise ask_for(table, role, cause)
    return found[0] if found else None


STUDY = Purpose(MinimalPair._fields, len(_NEEDED), "condition", _guess, False, _known_headings)


def read_minimal_pairs(
    path: str | Path,
    options: ReadOptions = DEFAULTS,
    roles: Roles | None = None,
    leave_out: Collection[str] = (),
) -> list[MinimalPair]:
    """From any format that `read_pairs` takes. `roles` names columns whose headings do not tell."""
    return minimal_pairs(open_sheet(path, STUDY, options, roles), leave_out)


def minimal_pairs(sheet: Sheet, leave_out: Collection[str] = ()) -> list[MinimalPair]:
    """The pairs in a sheet that was opened for `STUDY`."""
    table, pairs = sheet.without(leave_out), []
    layout.refuse_split_cells(table)
    for row in table.rows:
        if empty := [role for role in _NEEDED if not sheet.cell(row, role)]:
            raise table.ask(row, f"the column {empty[0]} is empty. Fill it, or delete the row.", "")
        pairs.append(MinimalPair(*(sheet.cell(row, role) for role in STUDY.roles)))
    return pairs
