"""Finding the phrases that hold a word, however it is typed."""

import re
from collections.abc import Sequence

from encdec.base.text import searchable


class Lookup:
    """Over columns of equal length, such as phrases and their translations. Case and accents do not count."""

    def __init__(self, *columns: Sequence[str]) -> None:
        self._rows = ["\n".join(map(searchable, row)) for row in zip(*columns, strict=True)]

    def __call__(self, query: str) -> list[int]:
        """The rows that hold the query: as a whole word first, then as the start of one, then anywhere."""
        if not (query := searchable(query)):
            return []
        start, whole = (re.compile(rf"(?<!\w){re.escape(query)}{end}") for end in ("", r"(?!\w)"))
        found = [i for i, row in enumerate(self._rows) if query in row]
        return sorted(found, key=lambda i: (not whole.search(self._rows[i]), not start.search(self._rows[i])))
