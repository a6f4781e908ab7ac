"""The `[data]` table of a recipe file, turned into a training mix."""

import math
from dataclasses import dataclass, field, fields, replace
from functools import cache
from pathlib import Path
from typing import Any

from encdec.base.config import check_integer, check_number
from encdec.base.errors import InputError
from encdec.challenge_set import cases
from encdec.corpus import Pair, read_pairs
from encdec.store.disk import write_files
from encdec.store.sources import Seen
from encdec.training.data.alignment import extract_phrases
from encdec.training.data.mix import Mix, Part, Report
from encdec.training.data.split import RULES, Rules
from encdec.training.state import FOLDER


@dataclass(frozen=True)
class Ingredient:
    """One `[[data.parts]]` entry. Its pairs come from `file`, are the phrases of `phrases_from`, or are `taught`."""

    name: str
    credit: str = ""
    weight: float = 1.0
    final_weight: float | None = None
    file: str | None = None
    phrases_from: list[str] = field(default_factory=list)
    min_count: int = 4
    taught: str | None = None  # "real" or "varied": the English that the recipe's teacher translates

    def __post_init__(self) -> None:
        given = [source for source in (self.file, self.phrases_from, self.taught) if source]
        if len(given) != 1:
            raise InputError(f"The recipe's part {self.name} needs either file or phrases_from.")
        for name in ("weight", "final_weight"):
            check_number(f"The {name} of {self.name}", getattr(self, name) or 0, 0, 10_000)
        check_integer(f"The min_count of {self.name}", self.min_count, 1, 10**7)


@dataclass(frozen=True)
class DataTable:
    """A recipe's `[data]` table."""

    parts: list[Ingredient]
    dev: str | None = None
    test: list[str] = field(default_factory=list)
    hold_out_kinds: bool = False  # keep the challenge set out of training
    teacher: dict[str, Any] = field(default_factory=dict)  # for scripts/distil, which makes the taught parts

    @classmethod
    def parse(cls, table: dict[str, Any]) -> "DataTable":
        """From the table as TOML gives it."""
        try:
            parts = [Ingredient(**entry) for entry in table["parts"]]
        except (KeyError, TypeError) as error:
            raise InputError(f"The recipe's [[data.parts]] are missing or wrong: {error}") from error
        known = [key.name for key in fields(cls)]
        if unknown := [key for key in table if key not in known]:
            raise InputError(f"A recipe's [data] has no key {unknown[0]}. Its keys are {', '.join(known)}.")
        test = table.get("test", [])
        return replace(cls(**table), parts=parts, test=[test] if isinstance(test, str) else test)


def read_mix(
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

    data = DataTable.parse(table)
    if data.teacher or any(ingredient.taught for ingredient in data.parts):
        raise InputError(
            'This recipe learns from a teacher. In a clone, run it with: make model ARGS="--recipe FILE"'
        )
    dev = read(data.dev) if data.dev else None
    test = [pair for name in data.test for pair in read(name)]
    listed = [case for row in cases() for case in row] if data.hold_out_kinds else []
    test += [(case.source, case.shows) for case in listed]
    held_out = {rules.key(source) for source, _ in (*(dev or ()), *test)}
    parts = []
    for number, ingredient in enumerate(data.parts):
        if ingredient.file:
            pairs = read(ingredient.file)
        else:
            saved = out / FOLDER / f"phrases-{number}.tsv"
            if not (reuse and saved.exists()):
                listed_pairs = (pair for name in ingredient.phrases_from for pair in read(name))
                sentences = [pair for pair in listed_pairs if rules.key(pair[0]) not in held_out]
                found = extract_phrases(sentences, min_count=ingredient.min_count, report=report)
                write_files(saved.parent, {saved.name: "".join(f"{s}\t{t}\t{n}\n" for s, t, n in found)})
            rows = (line.split("\t") for line in saved.read_text(encoding="utf-8").splitlines())
            pairs = [(source, target) for source, target, seen in rows for _ in range(_copies(int(seen)))]
        parts.append(
            Part(ingredient.name, pairs, ingredient.weight, ingredient.final_weight, ingredient.credit)
        )
    mix = Mix.build(parts, dev, test, report, earlier, rules)
    return replace(mix, dev_name=data.dev or "", challenge_set_held_out=bool(listed))


def _copies(seen: int) -> int:
    """Common phrases are typed more often, so they are met more often: twice from 20 sightings, up to four times."""
    return min(max(int(math.log(seen / 4, 5)) + 1, 1), 4)
