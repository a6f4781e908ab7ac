"""A sheet of minimal pairs: sources, each with a right and a wrong translation that differ in one thing."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from encdec.base.errors import InputError
from encdec.corpus import layout
from encdec.corpus.formats import read_tables
from encdec.corpus.table import DEFAULTS, ReadOptions


class MinimalPair(NamedTuple):
    source: str
    right: str
    wrong: str
    condition: str = ""
    donor: str = ""  # a source for which `wrong` would be nearer the mark


_NEEDED = MinimalPair._fields[:3]


def read_minimal_pairs(path: str | Path, options: ReadOptions = DEFAULTS) -> list[MinimalPair]:
    """From any format that `read_pairs` takes. Only a header can say which translation is the right one."""
    table = layout.choose_sheet(read_tables(path, options, is_list=False), options.sheet, is_list=False)
    layout.take_header(table, replace(options, columns=",".join(_NEEDED)), is_list=False)
    names = [cell.casefold() for cell in table.header.cells] if table.header else []
    if absent := [name for name in _NEEDED if name not in names]:
        raise InputError(
            f"{table.name} has no column headed {absent[0]}. Its header must name source, right and wrong, "
            "and may name condition and donor."
        )
    if twice := [name for name in MinimalPair._fields if names.count(name) > 1]:
        raise InputError(f"{table.name} has two columns headed {twice[0]}. Rename one.")
    layout.refuse_split_cells(table)
    pairs = []
    for row in table.rows:
        cells = {name: row.cell(names.index(name)) for name in MinimalPair._fields if name in names}
        if empty := [name for name in _NEEDED if not cells[name]]:
            raise table.ask(row, f"the column {empty[0]} is empty. Fill it, or delete the row.", "")
        pairs.append(MinimalPair(**cells))
    return pairs
