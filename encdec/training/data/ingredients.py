"""The `[data]` table of a recipe file, turned into a training mix."""

import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from encdec.corpus import Pair, read_pairs
from encdec.errors import InputError
from encdec.store.disk import write_files
from encdec.text import match_key
from encdec.training.data.alignment import extract_phrases
from encdec.training.data.cldr import cldr_pairs
from encdec.training.data.mix import Mix, Part, Report
from encdec.training.recipe import Recipe
from encdec.training.state import FOLDER


@dataclass(frozen=True)
class Ingredient:
    """One `[[data.parts]]` entry. Its pairs come from `file`, `phrases_from` or `cldr`."""

    name: str
    credit: str = ""
    weight: float = 1.0
    final_weight: float | None = None
    file: str | None = None
    phrases_from: list[str] = field(default_factory=list)
    min_count: int = 4
    cldr: bool = False


def read_mix(
    recipe: Recipe, table: dict[str, Any], folder: Path, out: Path, report: Report, reuse: bool = True
) -> Mix:
    """File names are relative to `folder`. Phrase tables are kept with the run's state, for resuming."""

    def read(name: str) -> list[Pair]:
        corpus = read_pairs(folder / name)
        report(corpus.summary())
        return corpus.pairs

    try:
        ingredients = [Ingredient(**entry) for entry in table["parts"]]
    except (KeyError, TypeError) as error:
        raise InputError(f"The recipe's [[data.parts]] are missing or wrong: {error}") from error
    dev = read(table["dev"]) if "dev" in table else None
    test = read(table["test"]) if "test" in table else []
    held_out = {match_key(source) for source, _ in (*(dev or ()), *test)}
    parts = []
    for number, ingredient in enumerate(ingredients):
        if ingredient.file:
            pairs = read(ingredient.file)
        elif ingredient.cldr:
            pairs = cldr_pairs(recipe.model.languages, _number_words(recipe.model.languages))
        else:
            saved = out / FOLDER / f"phrases-{number}.tsv"
            if not (reuse and saved.exists()):
                sentences = [
                    p
                    for name in ingredient.phrases_from
                    for p in read(name)
                    if match_key(p[0]) not in held_out
                ]
                found = extract_phrases(sentences, min_count=ingredient.min_count, report=report)
                write_files(saved.parent, {saved.name: "".join(f"{s}\t{t}\t{n}\n" for s, t, n in found)})
            rows = (line.split("\t") for line in saved.read_text(encoding="utf-8").splitlines())
            pairs = [(source, target) for source, target, seen in rows for _ in range(_copies(int(seen)))]
        parts.append(
            Part(ingredient.name, pairs, ingredient.weight, ingredient.final_weight, ingredient.credit)
        )
    return Mix.build(parts, dev, test, report)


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
