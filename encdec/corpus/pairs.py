"""Pairs of source and target, from one table or from two line-aligned files."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from encdec.base.errors import InputError
from encdec.corpus import layout
from encdec.corpus.flaws import flaws
from encdec.corpus.formats import aligned_table, read_tables
from encdec.corpus.headings import language_of_code, read_heading
from encdec.corpus.table import DEFAULTS, ReadOptions, Table, counted, excerpt, sum_up
from encdec.corpus.unpack import unpack

Pair = tuple[str, str]


@dataclass(frozen=True)
class Corpus:
    """Pairs of source and target, in the file's order."""

    name: str
    pairs: list[Pair]
    skipped: dict[str, int]  # reason -> rows
    languages: tuple[str, str] | None
    notes: tuple[str, ...] = ()  # what the reader dropped or guessed

    def summary(self) -> str:
        """One line on what was read, skipped and guessed."""
        direction = f", {' to '.join(self.languages)}" if self.languages else ""
        return sum_up(self.name, counted(len(self.pairs), "pair") + direction, self.skipped, self.notes)


def read_pairs(path: str | Path, options: ReadOptions = DEFAULTS) -> Corpus:
    """Read a TSV, CSV, JSON Lines, xlsx, TMX or Parquet file, which may be compressed, or OPUS's Moses zip."""
    table = layout.choose_sheet(read_tables(path, options, is_list=False), options.sheet, is_list=False)
    layout.take_header(table, options, is_list=False)
    return _corpus(table, *choose_sides(table, options))


def choose_sides(table: Table, options: ReadOptions) -> list[int]:
    """The columns of the source and the target."""
    sides = layout.requested_columns(table, options, (2,)) if options.columns else _choose_columns(table)
    return sides[:: -1 if options.swap else 1]


def read_corpora(
    given: Sequence[str | Path | Corpus] | None,
    aligned: tuple[Path, Path] | None,
    options: ReadOptions,
    report: Callable[[str], object],
) -> list[Corpus]:
    corpora = [one if isinstance(one, Corpus) else read_pairs(one, options) for one in given or ()]
    if aligned:
        corpora.append(read_aligned(*aligned, options))
    if not corpora:
        raise InputError("Give a file of pairs, or two line-aligned files with --aligned SOURCE TARGET.")
    for corpus in corpora:
        report(corpus.summary())
    return corpora


def check_direction(name: str, found: Sequence[str | None] | None, model: tuple[str, str]) -> None:
    source, target = model
    if source != target and tuple(found or ()) == (target, source):
        raise InputError(
            f"{name} runs {target} to {source}, and the model {source} to {target}. Pass --swap."
        )


def read_aligned(source: str | Path, target: str | Path, options: ReadOptions = DEFAULTS) -> Corpus:
    """Read two text files in which line n of one translates line n of the other."""
    sides = [unpack(path, options.max_bytes)[:2] for path in (source, target)]
    if packed := [name for name, files in sides if len(files) != 1]:
        raise InputError(f"{packed[0]} is a workbook or a zip. Aligned files are text, one phrase per line.")
    table = aligned_table([(name, b"".join(files.values())) for name, files in sides], options.encoding)
    if options.header and table.rows:
        layout.take_header(table, options, is_list=False)
    return _corpus(table, int(options.swap), int(not options.swap))


def _corpus(table: Table, source: int, target: int) -> Corpus:
    pairs = [pair for row in table.rows if all(pair := (row.cell(source), row.cell(target)))]
    if not pairs:
        raise InputError(f"{table.name}: no row has both a source and a target. Is a side empty?")
    table.skip("with an empty side", len(table.rows) - len(pairs))
    return Corpus(
        table.name,
        pairs,
        table.skipped,
        languages_of(table, source, target),
        (*table.notes, *flaws([pair[side] for side in (0, 1) for pair in pairs])),
    )


def languages_of(table: Table, source: int, target: int) -> tuple[str, str] | None:
    """The languages of these two columns, if the header or something else in the file tells them."""
    named = [read_heading(table.header.cell(i) if table.header else "").language for i in (source, target)]
    if table.languages and not all(named):
        named = list(table.languages if source < target else reversed(table.languages))
    first, second = named
    return (first, second) if first and second and first != second else None


def _choose_columns(table: Table) -> list[int]:
    layout.refuse_split_cells(table)
    top, columns = table.header or table.rows[0], layout.columns_of(table.rows, table.header)
    if len(columns) < 2 and len(top.cells) > 1:
        empty = next(i for i in range(len(top.cells)) if i != columns[0].index)
        heading = f" ({excerpt(top.cells[empty])})" if top.cells[empty] else ""
        raise InputError(
            f"{table.name}: column {empty + 1}{heading} is empty. Every row needs a source and a target."
        )
    if len(columns) < 2:
        raise table.ask(top, "found 1 column, expected source and target.", "separator")
    free = [c for c in columns if len(columns) == 2 or not (c.few or c.role in ("other", "label"))]
    sources, targets = ([c for c in free if c.role == role] for role in ("source", "target"))
    languages = [c for c in free if c.language and (c.words or c.role != "other")]  # "id" may be Indonesian
    named = sources + targets if sources and targets else languages
    found = [c for c in free if c.phrases]
    if len(named) == 2:  # unless the names and the content disagree, as when "source" holds addresses
        agree = len(found) < 2 or all(c.phrases for c in named)
        found = named if agree else [c for c in free if c in named or c.phrases]
    elif len(columns) == 2 and not any(c.codes for c in columns):
        # Digits can be one side, as in 21⇥twenty-one. Beside sentences, or with letters, they are ids.
        odd, usual = sorted(columns, key=lambda column: column.words)
        lettered = all(any(map(str.isalpha, value)) for value in odd.values)
        found = found if usual.words > odd.words and (usual.sentences or lettered) else columns
    if len(found) != 2:
        how, shown = ("any", found) if len(found) > 2 else ("no", columns)
        cause = f"{how} two of {excerpt(*(top.cell(c.index) for c in shown))} look like source and target."
        raise table.ask(top, cause, "columns", f"--columns, as in {shown[0].index + 1},{shown[1].index + 1}")
    sides = [column.index for column in sorted(found, key=lambda column: column.role == "target")]
    if len(columns) > 2:
        table.notes.append(f"used only columns {sides[0] + 1} and {sides[1] + 1}")
    if len(codes := [value for c in columns if c.codes and c not in found for value in c.values]) == 2:
        table.languages = tuple(map(language_of_code, codes))
    return sides
