"""What one stage learns from: its new translations, the ready ones and the real pairs, as shards of ids."""

import json
import math
from collections.abc import Iterator, Sequence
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

from .english import English
from .held_out import HeldOut, taught_dev
from .names import Names
from .pairs import as_typed, usable
from .teacher import Spelling, Teacher
from .work import read_rows, write_rows

DEV = "wide.dev.tsv"
DEV_FLOOR = -0.75  # fixed, so that runs with other floors share a dev set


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
        return {
            "Wide dev": [(source, target) for source, target in read_rows(self.data / DEV)],
            "Taught dev": taught_dev(self.inputs, usable(_rows(self.ready), DEV_FLOOR)),
        }

    @cached_property
    def held_out(self) -> HeldOut:
        return HeldOut.read(self.data, self.inputs, self.dev_sets["Taught dev"])

    @cached_property
    def sample(self) -> list[Pair]:
        """The ready pairs and a third of the real ones: the same in every stage."""
        return usable([*_rows(self.ready), *islice(_rows(self.real), 0, None, 3)], DEV_FLOOR)

    @cached_property
    def names(self) -> Names:
        return Names(self.inputs / "names", self.sample)

    def typed(self, pairs: Sequence[Pair], seed: str) -> list[Pair]:
        return as_typed(pairs, self.held_out, self.names, self.recipe.augmentation, Random(seed))

    def teach(self, folder: Path, done: int) -> list[Path]:
        """Have the teacher translate the batches after the ready ones and the `done` of earlier stages."""
        english, first = English(self.inputs), len(self.ready) + done
        for path in (path for path in self.ready if not english.is_varied(int(path.stem))):
            if not {row[0] for row in read_rows(path)} <= set(english.batch(int(path.stem))):
                raise InputError(
                    f"{path} is not that batch of this English, so stages would repeat sentences."
                )
        paths = {
            n: folder / f"{n:03}.tsv" for n in islice(english.order(), first, first + self.table["batches"])
        }
        if wanted := {path: english.batch(n) for n, path in paths.items() if not path.exists()}:
            del english  # its tables take gigabytes
            teacher = Teacher(self.data / "adapter", Spelling(row[1] for row in _rows(self.real)))
            for path, lines in wanted.items():
                write_rows(path, teacher.translate(lines))
                print(f"The teacher wrote {path}.", flush=True)
        return list(paths.values())

    def mix(self, new: Sequence[Path], source: Tokenizer, target: Tokenizer, folder: Path) -> Mix:
        """A part that an epoch holds twice is typed twice, each time in its own way. Shards are kept in `folder`."""
        real = json.loads((self.inputs / "real/parts.json").read_bytes())
        listed = [
            ("new", "Taught pairs, new in this stage", self.table["credit"], new),
            ("ready", "Taught pairs, in every stage", self.table["credit"], self.ready),
            *((p.stem, real[p.stem]["name"], real[p.stem]["credit"], [p]) for p in self.real),
        ]
        parts = []
        for stem, name, credit, files in listed:
            weight, final_weight = self.table["weights"][stem]
            copies = max(math.ceil(weight), 1)
            paths = [folder / f"{stem}-{copy}.safetensors" for copy in range(copies)]
            for path in (path for path in paths if not path.exists()):
                pairs = self.typed(
                    usable(_rows(files), self.table["floor"]), f"{self.recipe.seed} {path.stem}"
                )
                Shard.of(encode(pairs, source, target), source, target).save(path)
            parts.append(
                Part(
                    name,
                    [],
                    weight / copies,
                    final_weight / copies,
                    credit,
                    [*map(Shard.load, paths)],
                    copies,
                )
            )
        return Mix(parts, self.dev_sets["Wide dev"], frozenset(), DEV, dev_unseen=False, kinds_held_out=True)


def _rows(paths: Sequence[Path]) -> Iterator[list[str]]:
    return (row for path in paths for row in read_rows(path))
