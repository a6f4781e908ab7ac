"""The training mix, and its length-bucketed batches for each epoch."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from random import Random

from encdec.config import MAX_CHARACTERS
from encdec.corpus import Pair
from encdec.errors import InputError
from encdec.model.tokenizer import Tokenizer
from encdec.text import match_key, normalise
from encdec.training.data.augment import Augmenter
from encdec.training.recipe import Recipe

Example = tuple[list[int], list[int]]
Report = Callable[[str], None]


@dataclass(frozen=True)
class Part:
    """One ingredient of the mix. Its weight is how often an epoch holds each pair: 0.5 is a fresh half."""

    name: str
    pairs: list[Pair]
    weight: float = 1.0
    final_weight: float | None = None  # in the recipe's finish; by default the same
    credit: str = ""

    def draw(self, random: Random, finishing: bool = False) -> list[Pair]:
        weight = self.final_weight if finishing and self.final_weight is not None else self.weight
        return self.pairs * int(weight) + random.sample(self.pairs, round(weight % 1 * len(self.pairs)))


@dataclass(frozen=True)
class Mix:
    parts: list[Part]
    dev: list[Pair]
    held_out: frozenset[str]  # match keys that no training source may have
    dev_name: str = ""  # so that a chart can tell when a later round measures on other pairs

    @classmethod
    def build(
        cls,
        parts: Sequence[Part],
        dev: Sequence[Pair] | None,
        test: Sequence[Pair] = (),
        report: Report = print,
    ) -> "Mix":
        """Normalise the parts and drop every pair whose source matches a dev or test source."""
        parts = [replace(part, pairs=_usable(part.name, part.pairs, report)) for part in parts]
        split = dev is None
        dev = split_dev([pair for part in parts for pair in part.pairs]) if dev is None else dev
        dev = _usable("dev", dev, report)
        if split:
            report(f"No dev set was given, so {len(dev):,} pairs are split off by source.")
        held_out = frozenset(match_key(source) for source, _ in (*dev, *test))
        for i, part in enumerate(parts):
            pairs = [pair for pair in part.pairs if match_key(pair[0]) not in held_out]
            if not split and len(pairs) < len(part.pairs):
                report(
                    f"{part.name}: left out {len(part.pairs) - len(pairs):,} pairs with a dev or test source."
                )
            parts[i] = replace(part, pairs=pairs)
        if not any(part.pairs for part in parts):
            raise InputError(
                "No pairs are left to train on: every source is in the dev set. Give other pairs."
            )
        if not dev:
            raise InputError("The dev set has no usable pairs. Give another, or leave out --dev.")
        return cls(parts, dev, held_out)

    def draw(self, random: Random, finishing: bool = False) -> list[Pair]:
        return [pair for part in self.parts for pair in part.draw(random, finishing)]

    def fingerprint(self) -> str:
        digest = hashlib.sha256()
        for part in self.parts:
            digest.update(f"{part.weight} {part.final_weight}".encode())
            digest.update("\n".join(map("\t".join, part.pairs)).encode(errors="replace"))
        return digest.hexdigest()


def _usable(name: str, pairs: Sequence[Pair], report: Report) -> list[Pair]:
    clean = [(normalise(source), normalise(target)) for source, target in pairs]
    clean = [(s, t) for s, t in clean if 0 < len(s) <= MAX_CHARACTERS and 0 < len(t) <= MAX_CHARACTERS]
    if len(clean) < len(pairs):
        report(
            f"{name}: skipped {len(pairs) - len(clean):,} pairs, blank or over {MAX_CHARACTERS:,} characters."
        )
    return clean


def split_dev(pairs: Sequence[Pair]) -> list[Pair]:
    """All the pairs of one source in twenty, from 1 to 1,000 sources, whatever the order of the rows."""
    keys = [match_key(source) for source, _ in pairs]
    distinct = sorted(set(keys), key=lambda key: hashlib.sha256(key.encode(errors="replace")).digest())
    if len(distinct) < 2:
        raise InputError("Training needs at least two different sources, one of them to measure progress on.")
    chosen = set(distinct[: min(max(len(distinct) // 20, 1), 1000)])
    return [pair for pair, key in zip(pairs, keys, strict=True) if key in chosen]


def encode(pairs: Sequence[Pair], source: Tokenizer, target: Tokenizer) -> list[Example]:
    sources, targets = source.encode_all(s for s, _ in pairs), target.encode_all(t for _, t in pairs)
    return list(zip(sources, targets, strict=True))


def epoch_batches(
    mix: Mix, recipe: Recipe, source: Tokenizer, target: Tokenizer, epoch: int, finishing: bool = False
) -> list[list[Example]]:
    """An epoch's batches. They depend on the seed and the epoch alone, so a resumed run meets the same ones."""
    random = Random(f"{recipe.seed} {epoch} {finishing}")
    augment, pairs = Augmenter(recipe.augmentation, random), []
    for pair in mix.draw(random, finishing):
        varied = augment(pair)
        pairs.append(pair if varied != pair and match_key(varied[0]) in mix.held_out else varied)
    examples = [e for e in encode(pairs, source, target) if max(map(len, e)) <= recipe.max_tokens]
    if not examples:
        raise InputError(f"Every pair is over {recipe.max_tokens} tokens. Split the text into sentences.")
    return bucket(examples, random, recipe.batch_tokens, recipe.batch_pairs)


def bucket(
    examples: list[Example], random: Random, tokens: int, pairs: int | None = None
) -> list[list[Example]]:
    """Shuffled batches of similar length, each of about `tokens` target tokens or exactly `pairs` pairs."""
    # Jitter keeps some variety of length in a batch; otherwise one step teaches only short outputs.
    ordered = sorted(examples, key=lambda e: len(e[0]) + len(e[1]) + random.uniform(0, 10))
    batches: list[list[Example]] = [[]]
    size = 0
    for example in ordered:
        if len(batches[-1]) == pairs if pairs else size >= tokens:
            batches.append([])
            size = 0
        batches[-1].append(example)
        size += len(example[1])
    random.shuffle(batches)
    return batches
