"""What a model learns from: the teacher's translations and the real pairs, as shards of ids."""

import json
import math
from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from random import Random

from encdec.base.errors import InputError
from encdec.corpus import Pair
from encdec.model.tokenizer import Tokenizer
from encdec.training.data.ingredients import DataTable, Ingredient
from encdec.training.data.joint_vocabulary import learn_joint
from encdec.training.data.mix import Mix, Part, encode
from encdec.training.data.shards import Shard
from encdec.training.recipe import Recipe

from .english import English
from .held_out import DEV, DEV_FLOOR, HeldOut, dev_sets
from .names import Names
from .pairs import as_typed, usable
from .teacher import Spelling, Teacher, TeacherSettings
from .tuning import tuned
from .work import all_rows, read_rows, write_rows

CREDIT = (
    "Translated by a tuned {} (Raffel et al. 2020, Apache 2.0). "
    "The English is credited in docs/sources.md. CC BY-SA 4.0"
)


class TaughtCorpus:
    """A recipe's `[data]`. A part's `file` is one of the unpacked `inputs`; dev and test files are in `data`."""

    def __init__(self, data: Path, inputs: Path, recipe: Recipe, table: DataTable) -> None:
        self.data, self.inputs, self.recipe, self.table = data, inputs, recipe, table
        self.teacher = TeacherSettings.parse(table.teacher)
        for part in table.parts:
            if not part.file and part.taught not in ("real", "varied"):
                raise InputError(
                    f'The recipe\'s part {part.name} needs a file, or taught = "real" or "varied".'
                )
        if table.dev != DEV or not table.hold_out_kinds or not recipe.joint_vocabulary:
            raise InputError(
                f'A recipe with a teacher needs joint_vocabulary = true, dev = "{DEV}" and hold_out_kinds = true.'
            )

    @cached_property
    def real(self) -> list[Path]:
        """The files of pairs that people translated."""
        return sorted(self.inputs.glob("real/*.tsv"))

    @cached_property
    def dev_sets(self) -> dict[str, list[Pair]]:
        """What the finished model is scored on, by name."""
        return dev_sets(self.data, self.inputs)

    @cached_property
    def _held_out(self) -> HeldOut:
        test = [(row[0], row[1]) for row in all_rows([self.data / name for name in self.table.test])]
        return HeldOut.read(self.data, self.inputs, self.dev_sets["Taught dev"] + test)

    @cached_property
    def _sample(self) -> list[Pair]:
        """The taught pairs that come with the inputs, and a third of the real ones: the same for every recipe."""
        taught = all_rows(sorted(self.inputs.glob("taught/*.tsv")))
        return usable([*taught, *islice(all_rows(self.real), 0, None, 3)], DEV_FLOOR)

    @cached_property
    def _names(self) -> Names:
        return Names(self.inputs / "names", self._sample)

    @cached_property
    def _vocabularies(self) -> tuple[Tokenizer, Tokenizer]:
        return learn_joint(self._typed(self._sample, "vocabularies"), self.recipe.model)

    def _typed(self, pairs: Sequence[Pair], seed: str) -> list[Pair]:
        return as_typed(pairs, self._held_out, self._names, self.recipe.augmentation, Random(seed))

    def translate(self, runs: Path, device: str) -> dict[str, list[Path]]:
        """Have the teacher translate the batches that `runs` lacks. Returns their files, as "real" and "varied"."""
        settings = self.teacher
        english, folder = English(self.inputs, settings.formal), runs / f"{settings.name}-{settings.formal:g}"
        paths = {n: folder / f"{n:03}.tsv" for n in islice(english.order(), settings.batches)}
        taught = {
            "real": [path for n, path in paths.items() if not english.is_varied(n)],
            "varied": [path for n, path in paths.items() if english.is_varied(n)],
        }
        wanted = {path: english.batch(n) for n, path in paths.items() if not path.exists()}
        del english  # its tables take gigabytes
        if wanted:
            weights = tuned(settings.model, self.inputs / settings.tune, folder / "teacher", device)
            teacher = Teacher(weights, Spelling(row[1] for row in all_rows(self.real)), device)
            for path, rows in zip(wanted, teacher.translate(list(wanted.values())), strict=True):
                write_rows(path, rows)
                print(f"The teacher wrote {path}.", flush=True)
        return taught

    def mix(self, taught: dict[str, list[Path]], folder: Path) -> Mix:
        """The recipe's parts, whose shards are kept in `folder`."""
        credits = json.loads((self.inputs / "real/parts.json").read_bytes())
        parts = []
        for ingredient in self.table.parts:
            if ingredient.file:
                files = [self.inputs / ingredient.file]
                credit = credits.get(files[0].stem, {}).get("credit", "")
            else:
                files, credit = taught[str(ingredient.taught)], CREDIT.format(self.teacher.name)
            if files:
                parts.append(self._part(ingredient, files, ingredient.credit or credit, folder))
        dev = self.dev_sets["Wide dev"]
        return Mix(parts, dev, frozenset(), DEV, challenge_set_held_out=True, vocabularies=self._vocabularies)

    def _part(self, ingredient: Ingredient, files: Sequence[Path], credit: str, folder: Path) -> Part:
        """A part that an epoch holds twice is typed twice, each time in its own way."""
        weight = float(ingredient.weight)
        final_weight = weight if ingredient.final_weight is None else ingredient.final_weight
        copies = max(math.ceil(weight), 1)
        shards = [self._shard(file, copy, folder) for file in files for copy in range(copies)]
        return Part.of_shards(ingredient.name, shards, copies, weight, final_weight, credit)

    def _shard(self, file: Path, copy: int, folder: Path) -> Shard:
        path = folder / f"{file.stem}-{copy}.safetensors"
        if not path.exists():
            pairs = self._typed(
                usable(read_rows(file), self.teacher.floor), f"{self.recipe.seed} {path.stem}"
            )
            Shard.of(encode(pairs, *self._vocabularies), *self._vocabularies).save(path)
        return Shard.load(path)
