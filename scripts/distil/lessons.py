"""What one stage learns from: its new translations, the ready ones and the real pairs, as shards of ids."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

from encdec.base.errors import InputError
from encdec.corpus import Pair
from encdec.model.tokenizer import Tokenizer
from encdec.training.data.mix import Mix, Part, encode
from encdec.training.data.shards import Shard
from encdec.training.recipe import Recipe

from . import vocabularies
from .english import English
from .held_out import DEV, DEV_FLOOR, HeldOut, dev_sets
from .names import Names
from .pairs import as_typed, usable
from .teacher import Spelling, Teacher
from .tuning import tuned
from .work import all_rows, read_rows, write_rows

READY_BY = "t5-small"  # the teacher of the ready translations
CREDIT = (
    "Translated by a tuned {} (Raffel et al. 2020, Apache 2.0). "
    "The English is credited in docs/sources.md. CC BY-SA 4.0"
)


@dataclass
class Lessons:
    data: Path
    inputs: Path
    recipe: Recipe
    table: dict[str, Any]  # the recipe's [data]

    @cached_property
    def ready(self) -> list[Path]:
        return sorted(self.inputs.glob("taught/*.tsv"))

    @cached_property
    def real(self) -> list[Path]:
        return sorted(self.inputs.glob("real/*.tsv"))

    @cached_property
    def dev_sets(self) -> dict[str, list[Pair]]:
        return dev_sets(self.data, self.inputs)

    @cached_property
    def held_out(self) -> HeldOut:
        return HeldOut.read(self.data, self.inputs, self.dev_sets["Taught dev"])

    @cached_property
    def sample(self) -> list[Pair]:
        """The ready pairs and a third of the real ones: the same in every stage."""
        return usable([*all_rows(self.ready), *islice(all_rows(self.real), 0, None, 3)], DEV_FLOOR)

    @cached_property
    def names(self) -> Names:
        return Names(self.inputs / "names", self.sample)

    @property
    def teacher(self) -> str:
        return Path(self.table["teacher"]["model"]).name if self.table["batches"] else READY_BY

    def vocabularies(self) -> tuple[Tokenizer, Tokenizer]:
        size = self.recipe.model.source_vocabulary_size
        return vocabularies.learn(self.typed(self.sample, "vocabularies"), size)

    def typed(self, pairs: Sequence[Pair], seed: str) -> list[Pair]:
        return as_typed(pairs, self.held_out, self.names, self.recipe.augmentation, Random(seed))

    def teach(self, runs: Path, done: int, device: str) -> dict[str, list[Path]]:
        """Have the teacher translate the batches after any ready ones in use and the `done` of earlier stages."""
        english = English(self.inputs, self.table["formal"])
        ready = self.ready if any(self.table["weights"]["ready"]) else []
        for path in (path for path in ready if not english.is_varied(int(path.stem))):
            if not {row[0] for row in read_rows(path)} <= set(english.batch(int(path.stem))):
                raise InputError(
                    f"{path} is not that batch of this English, so stages would repeat sentences."
                )
        folder, first = runs / f"{self.teacher}-{self.table['formal']:g}", len(ready) + done
        paths = {
            n: folder / f"{n:03}.tsv" for n in islice(english.order(), first, first + self.table["batches"])
        }
        kinds = {
            "real": [path for n, path in paths.items() if not english.is_varied(n)],
            "varied": [path for n, path in paths.items() if english.is_varied(n)],
            "ready": ready,
        }
        if wanted := {path: english.batch(n) for n, path in paths.items() if not path.exists()}:
            del english  # its tables take gigabytes
            weights = tuned(self.table["teacher"], self.data, self.inputs, folder / "teacher", device)
            teacher = Teacher(weights, Spelling(row[1] for row in all_rows(self.real)), device)
            for path, rows in zip(wanted, teacher.translate(list(wanted.values())), strict=True):
                write_rows(path, rows)
                print(f"The teacher wrote {path}.", flush=True)
        return kinds

    def copies(self, part: str) -> int:
        """A part that an epoch holds twice is typed twice, each time in its own way."""
        return max(math.ceil(self.table["weights"][part][0]), 1)

    def shard(self, file: Path, copy: int, source: Tokenizer, target: Tokenizer, folder: Path) -> Shard:
        """It is kept in `folder`."""
        path = folder / f"{file.stem}-{copy}.safetensors"
        if not path.exists():
            pairs = self.typed(
                usable(read_rows(file), self.table["floor"]), f"{self.recipe.seed} {path.stem}"
            )
            Shard.of(encode(pairs, source, target), source, target).save(path)
        return Shard.load(path)

    def mix(self, taught: dict[str, list[Path]], source: Tokenizer, target: Tokenizer, folder: Path) -> Mix:
        real = json.loads((self.inputs / "real/parts.json").read_bytes())
        listed = [
            ("real", "Taught pairs, of real English", CREDIT.format(self.teacher), taught["real"]),
            ("varied", "Taught pairs, of varied English", CREDIT.format(self.teacher), taught["varied"]),
            ("ready", "Taught pairs, in every stage", CREDIT.format(READY_BY), taught["ready"]),
            *((p.stem, real[p.stem]["name"], real[p.stem]["credit"], [p]) for p in self.real),
        ]
        parts = []
        for stem, name, credit, files in (entry for entry in listed if entry[-1]):
            (weight, final_weight), copies = self.table["weights"][stem], self.copies(stem)
            shards = [self.shard(file, n, source, target, folder) for file in files for n in range(copies)]
            parts.append(Part(name, [], weight / copies, final_weight / copies, credit, shards, copies))
        dev, unseen = self.dev_sets["Wide dev"], not self.table["start"]
        return Mix(
            parts, dev, frozenset(), DEV, unseen, challenge_set_held_out=True, vocabularies=(source, target)
        )
