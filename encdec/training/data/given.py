"""The pairs that a run is given, as files, as lists or by its recipe, turned into a training mix."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from encdec.base.errors import InputError
from encdec.corpus.pairs import Corpus, Pair, read_corpora
from encdec.store.sources import Seen
from encdec.training.data import ingredients
from encdec.training.data.mix import Mix, Part, Report
from encdec.training.data.split import Rules
from encdec.training.options import DataOptions

Files = Sequence[str | Path | Corpus]


class GivenData:
    """It takes in any iterators at once, since a resumed run may read its pairs twice."""

    def __init__(self, options: DataOptions) -> None:
        self.options = options
        self.files = _files(options.pairs, "pairs")
        self.dev = _files(options.dev, "dev")
        self.excluded = _files(options.exclude, "exclude")

    def read(
        self,
        table: dict[str, Any],
        languages: tuple[str, str],
        out: Path,
        reuse: bool,
        earlier: Seen,
        rules: Rules,
        report: Report,
    ) -> tuple[Mix, tuple[str, str]]:
        """The mix, from the recipe's `table` or else the files, and its languages, by default `languages`."""
        options = self.options
        if table:
            if self.files or options.aligned or self.dev or self.excluded:
                raise InputError(
                    "This recipe names its own data. Leave out the files, and point --data at their folder."
                )
            mix = ingredients.read_mix(table, Path(options.data), out, report, reuse, earlier, rules)
            return mix, _languages(options.languages, [], languages)
        corpora = read_corpora(self.files, options.aligned, options.reading, report)
        dev = self._pairs(self.dev, report) if self.dev else None
        excluded = self._pairs(self.excluded, report) if self.excluded else []
        parts = [Part(corpus.name, corpus.pairs) for corpus in corpora]
        mix = Mix.build(parts, dev, excluded, report, earlier, rules)
        return mix, _languages(options.languages, corpora, languages)

    def _pairs(self, files: Files, report: Report) -> list[Pair]:
        corpora = read_corpora(files, None, self.options.reading, report)
        return [pair for corpus in corpora for pair in corpus.pairs]


def _files(given: Any, name: str) -> Files:
    if given is None or isinstance(given, str | Path):
        return [given] if given else []
    items = list(given) if isinstance(given, Iterable) else [given]
    if all(isinstance(item, str | Path) for item in items):
        return items
    for number, item in enumerate(items, 1):
        if not (isinstance(item, tuple | list) and len(item) == 2 and all(isinstance(x, str) for x in item)):
            raise InputError(
                f"Item {number} of {name} is {item!r:.60}, and must be two texts: source and target."
            )
    return [Corpus(name, [(source, target) for source, target in items], {}, None)]


def _languages(
    given: str | tuple[str, str] | None, corpora: list[Corpus], default: tuple[str, str]
) -> tuple[str, str]:
    if given is not None:
        written = given if isinstance(given, str) else ",".join(given)
        codes = re.fullmatch(r"([\w-]{1,30}), ?([\w-]{1,30})", written)
        if not codes:
            raise InputError(f"--languages takes two codes, such as en,fr, not {given!r}.")
        return codes[1], codes[2]
    named = {corpus.languages: corpus.name for corpus in corpora if corpus.languages}
    if len(named) > 1:
        found = "; ".join(f"{name} is {' to '.join(pair)}" for pair, name in named.items())
        raise InputError(f"The files differ in their languages: {found}. Choose with --columns.")
    return next(iter(named), default)
