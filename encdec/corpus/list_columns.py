"""Which column of a list holds the phrases, which their labels, and which the items of an experiment."""

import re

from encdec.corpus import layout
from encdec.corpus.headings import read_heading
from encdec.corpus.layout import Column
from encdec.corpus.sheet import Places, Purpose, ask_for, column_names, heading
from encdec.corpus.table import MAX_COLUMNS, Row, Table, excerpt

_SOURCE, _TARGET = re.compile("(?i)source|src|input|original|front"), re.compile("(?i)target|tgt|cible")
# Headings, the surest first, as `heading` gives them.
_NUMBERED = "s?(id|no|nr|num|number|index|idx|code|name)?"
_LABELS = [re.compile(f"({words}){_NUMBERED}") for words in ("label|étiquette", "cond|condition")]
_ITEMS = [re.compile(f"({words}){_NUMBERED}") for words in ("item", "pair|set|frame|template", "group")]
_SPLIT = re.compile("(?i)tr|va|te|train(ing)?|dev|val(id(ation)?)?|test(ing)?")
FEWEST_ITEMS = 4  # a column with no telling heading and fewer values is a factor of the design


def _guess_for_map(table: Table, role: str, places: Places) -> int | None:
    """A label only colours the map, so the likeliest is taken."""
    if role == "phrase":
        return _phrases(table, places)
    return next((column.index for column in _possible_labels(table, places)), None)


def _guess_for_probe(table: Table, role: str, places: Places) -> int | None:
    """Another label or item gives another number, so any doubt is a question."""
    return {"phrase": _phrases, "label": _labels, "item": _items}[role](table, places)


PHRASES = Purpose(("phrase", "label"), 1, "label", _guess_for_map)
PROBE = Purpose(("phrase", "label", "item"), 2, "label", _guess_for_probe)


def _free(table: Table, places: Places) -> list[Column]:
    return [c for c in layout.columns_of(table.rows, table.header) if c.index not in places.values()]


def _headed(table: Table, columns: list[Column], patterns: list[re.Pattern[str]]) -> list[Column]:
    """Those that fit the first pattern that any fits."""
    for pattern in patterns:
        if found := [c for c in columns if pattern.fullmatch(heading(table, c.index))]:
            return found
    return []


def _phrases(table: Table, places: Places) -> int:
    layout.refuse_split_cells(table)
    if not table.header and table.separator == "\t" and all(len(row.filled()) == 1 for row in table.rows):
        table.rows = [Row(row.line, tuple(row.filled())) for row in table.rows]  # some are only indented
    top, columns = table.header or table.rows[0], _free(table, places)
    _refuse_empty_phrases(table)
    found = [c for c in columns if c.phrases and c.role != "label"]
    named = [c for c in columns if c.role in ("text", "source") and (c.words or not found)]
    if any(c.role == "text" and c.phrases for c in named):  # a source of few values says where they are from
        named = [c for c in named if c.role == "text" or not c.few]
    chosen = named or [c for c in found if c.role not in ("other", "target")] or found
    found = chosen + _rivals(table.header, chosen, found)
    if not found and len(columns) <= 2:  # numbers, or a phrase that repeats
        free = [c for c in columns if c.role not in ("other", "label") or len(columns) == 1]
        found = sorted(free, key=lambda c: not (c.words and c.length > 2))[:1]
    elif len(found) == 2 and not table.header and found[1].length <= max(2, 2 * found[0].length):
        found = found[:1]  # a phrase and its label, unless that is much the longer
    elif found and found[0] is not columns[0] and not named and found[0].groups and found[0].length < 2:
        found = []  # as likely the labels of a list of numbers
    if len(found) != 1:
        cause = f"cannot tell which of {excerpt(*top.filled())} holds the phrases."
        raise table.ask(top, cause, "columns", "--columns PHRASE or --columns PHRASE,LABEL")
    return found[0].index


def _refuse_empty_phrases(table: Table) -> None:
    """Where the column that is headed as the phrases has none, another must not stand in for it."""
    cells = table.header.cells[:MAX_COLUMNS] if table.header else ()
    headed = [i for i, cell in enumerate(cells) if read_heading(cell).role == "text"]
    if headed and not any(row.cell(i) for row in table.rows for i in headed):
        cause = f"the column {column_names(table, headed[:1])} is empty. Fill it, or choose another."
        raise table.ask(table.rows[0], cause, "columns")


def _rivals(header: Row | None, chosen: list[Column], found: list[Column]) -> list[Column]:
    """In an experiment, "target" heads the phrases as often as not. It is a translation only beside its source."""
    if not header or any(_SOURCE.search(header.cell(c.index)) or c.language for c in chosen):
        return []
    others = [c for c in found if c not in chosen and c.role != "other"]
    if any(c.role == "text" for c in chosen):  # beside the sentence, a target of one word is one of its words
        return [c for c in others if _TARGET.search(header.cell(c.index)) and c.length > 2]
    return [c for c in others if _TARGET.search(header.cell(c.index)) or c.sentences]


def _is_split(column: Column) -> bool:
    """Whether it says which rows are for training and which for testing."""
    return all(map(_SPLIT.fullmatch, column.values))


def _possible_labels(table: Table, places: Places) -> list[Column]:
    """The likeliest first."""
    free = _free(table, places)
    if headed := _headed(table, free, _LABELS):
        return headed
    found = [c for c in free if c.role not in ("other", "target") and not _is_split(c)]
    found = [c for c in found if not _headed(table, [c], _ITEMS[:1])]
    follows_phrases = len(free) == 1 and free[0].index > (places["phrase"] or 0)
    found = [c for c in found if c.role == "label" or c.words or c.groups or follows_phrases]
    return sorted(found, key=lambda c: (c.role != "label", not c.groups, not c.words))


def _labels(table: Table, places: Places) -> int:
    found = _possible_labels(table, places)
    found = [c for c in found if c.groups] or found
    found = [c for c in found if not _headed(table, [c], _ITEMS[1:2])] or found
    if not table.header:  # numbers beside words are the items
        found = [c for c in found if c.words] or found
    if len(found) > 1:
        names = column_names(table, [c.index for c in found])
        raise ask_for(table, "label", f"cannot tell whether {names} holds the labels.")
    if not found:
        raise ask_for(table, "label", "there are no labels. Give each phrase one, in a column headed label.")
    return found[0].index


def _items(table: Table, places: Places) -> int | None:
    free = [c for c in _free(table, places) if not _is_split(c)]
    cells = {c: [cell for row in table.rows if (cell := row.cell(c.index))] for c in free}
    repeating = [c for c in free if len(set(cells[c])) < len(cells[c])]
    found = _headed(table, repeating, _ITEMS)
    if len(found) == 1:
        return found[0].index
    found = found or [c for c in repeating if FEWEST_ITEMS <= len(set(cells[c])) <= 0.75 * len(cells[c])]
    if not found:
        return None
    if len(found) == 1 and not found[0].words and (found[0].role == "other" or not table.header):
        return found[0].index  # ids that repeat
    names = column_names(table, [c.index for c in found])
    cause = (
        f"cannot tell whether {names} holds items, whose phrases a split must keep together, or none does."
    )
    raise ask_for(table, "item", cause)
