"""The `[data]` table of a recipe file, turned into a training mix."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from encdec.base.config import check_integer, check_number
from encdec.base.errors import InputError
from encdec.corpus import Pair, read_pairs
from encdec.kinds import NEW_NAMES, cases
from encdec.store.disk import write_files
from encdec.store.sources import Seen
from encdec.training.data.alignment import extract_phrases
from encdec.training.data.cldr import cldr_pairs
from encdec.training.data.generate import Generator
from encdec.training.data.mix import Mix, Part, Report
from encdec.training.data.split import RULES, Rules
from encdec.training.recipe import Recipe
from encdec.training.state import FOLDER

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\bM\.)(?<!\bM[rs]\.)(?<!\bMrs\.) (?=[A-ZÀÉÇ])")


@dataclass(frozen=True)
class Ingredient:
    """One `[[data.parts]]` entry. Its pairs come from `file`, `phrases_from`, `cldr` or `generate`."""

    name: str
    credit: str = ""
    weight: float = 1.0
    final_weight: float | None = None
    file: str | None = None
    sentences: bool = False  # cut the file's rows into sentences, where both sides have as many
    fill_gaps: int = 0  # keep only the pairs that bring everyday words up to this many sightings
    phrases_from: list[str] = field(default_factory=list)
    min_count: int = 4
    cldr: bool = False
    generate: str | None = None
    count: int = 1000  # pairs to generate

    def __post_init__(self) -> None:
        for name in ("weight", "final_weight"):
            check_number(f"The {name} of {self.name}", getattr(self, name) or 0, 0, 10_000)
        check_integer(f"The count of {self.name}", self.count, 1, 10**7)


def read_mix(
    recipe: Recipe,
    table: dict[str, Any],
    folder: Path,
    out: Path,
    report: Report,
    reuse: bool = True,
    earlier: Seen | None = None,
    rules: Rules = RULES,
) -> Mix:
    """File names are relative to `folder`. Phrase tables are kept with the run's state, for resuming."""

    @cache
    def read(name: str) -> list[Pair]:
        corpus = read_pairs(folder / name)
        report(corpus.summary())
        return corpus.pairs

    def trainable(names: Iterable[str]) -> list[Pair]:
        return [pair for name in names for pair in read(name) if rules.key(pair[0]) not in held_out]

    @cache
    def generator() -> Generator:
        try:
            words = table["words"]
            files = folder / words["dictionary"], folder / words["everyday"]
            return Generator(trainable(words["frames"]), trainable(words["senses"]), *files)
        except (KeyError, TypeError, OSError) as error:
            raise InputError(f"The recipe's [data.words] are missing or wrong: {error}") from error

    try:
        ingredients = [Ingredient(**entry) for entry in table["parts"]]
    except (KeyError, TypeError) as error:
        raise InputError(f"The recipe's [[data.parts]] are missing or wrong: {error}") from error
    dev = read(table["dev"]) if "dev" in table else None
    tests = table.get("test", [])
    test = [pair for name in ([tests] if isinstance(tests, str) else tests) for pair in read(name)]
    listed = [case for row in cases() for case in row] if table.get("hold_out_kinds") else []
    test += [(case.source, case.shows) for case in listed]
    new_names = [case.shows for case in listed if case.kind == NEW_NAMES]
    held_out = {rules.key(source) for source, _ in (*(dev or ()), *test)}
    parts = []
    for number, ingredient in enumerate(ingredients):
        if ingredient.file:
            pairs = _sentences(read(ingredient.file)) if ingredient.sentences else read(ingredient.file)
            pairs = generator().fill_gaps(pairs, ingredient.fill_gaps) if ingredient.fill_gaps else pairs
        elif ingredient.cldr:
            pairs = cldr_pairs(recipe.model.languages, _number_words(recipe.model.languages))
        elif ingredient.generate:
            made = generator().pairs(ingredient.generate, ingredient.count)
            pairs = [pair for pair in made if not any(name in pair[0] for name in new_names)]
        else:
            saved = out / FOLDER / f"phrases-{number}.tsv"
            if not (reuse and saved.exists()):
                sentences = trainable(ingredient.phrases_from)
                found = extract_phrases(sentences, min_count=ingredient.min_count, report=report)
                write_files(saved.parent, {saved.name: "".join(f"{s}\t{t}\t{n}\n" for s, t, n in found)})
            rows = (line.split("\t") for line in saved.read_text(encoding="utf-8").splitlines())
            pairs = [(source, target) for source, target, seen in rows for _ in range(_copies(int(seen)))]
        parts.append(
            Part(ingredient.name, pairs, ingredient.weight, ingredient.final_weight, ingredient.credit)
        )
    mix = Mix.build(parts, dev, test, report, earlier, rules)
    return replace(mix, dev_name=table.get("dev", ""), kinds_held_out=bool(listed))


def _sentences(pairs: list[Pair]) -> list[Pair]:
    cut: list[Pair] = []
    for pair in pairs:
        sources, targets = map(_SENTENCE_END.split, pair)
        cut += zip(sources, targets, strict=True) if len(sources) == len(targets) else [pair]
    return cut


def _copies(seen: int) -> int:
    """Common phrases are typed more often, so they are met more often: twice from 20 sightings, up to four times."""
    return min(max(int(math.log(seen / 4, 5)) + 1, 1), 4)


def _number_words(languages: tuple[str, str]) -> list[Pair]:
    try:
        from num2words import num2words
    except ImportError as error:
        raise InputError(
            'A CLDR part needs num2words. In the encdec folder, run: pip install ".[recipe]"'
        ) from error
    return [(num2words(n, lang=languages[0]), num2words(n, lang=languages[1])) for n in range(2, 1000)]
