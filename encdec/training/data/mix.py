"""The training mix, and its length-bucketed batches for each epoch."""

import hashlib
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from random import Random

from encdec.base.config import MAX_CHARACTERS
from encdec.base.errors import InputError
from encdec.corpus import Pair
from encdec.model.tokenizer import Tokenizer
from encdec.store.sources import Seen
from encdec.training.data.augment import Augmenter
from encdec.training.data.shards import Example, Shard, vocabulary_mark
from encdec.training.data.split import RULES, Rules, check_direction, split_dev
from encdec.training.recipe import Recipe

Report = Callable[[str], None]


@dataclass(frozen=True)
class Part:
    """One ingredient of the mix. Its weight is how often an epoch holds each pair: 0.5 is a fresh half."""

    name: str
    pairs: list[Pair]
    weight: float = 1.0
    final_weight: float | None = None  # in the recipe's finish; by default the same
    credit: str = ""
    shards: list[Shard] = field(default_factory=list)  # more pairs, already varied, checked and tokenised
    copies: int = 1  # how often it holds each of its pairs, varied in another way each time

    @classmethod
    def of_shards(
        cls, name: str, shards: list[Shard], copies: int, weight: float, final_weight: float, credit: str = ""
    ) -> "Part":
        """For shards that hold each pair `copies` times. The weights are those of a pair, over all its copies."""
        return cls(name, [], weight / copies, final_weight / copies, credit, shards, copies)

    def __len__(self) -> int:
        return len(self.pairs) + sum(map(len, self.shards))

    @property
    def finishing_weight(self) -> float:
        """Its weight in the recipe's finish."""
        return self.weight if self.final_weight is None else self.final_weight

    def rows(self, count: int, random: Random, finishing: bool) -> list[int]:
        """Which of `count` pairs an epoch holds."""
        weight = self.finishing_weight if finishing else self.weight
        return [*range(count)] * int(weight) + random.sample(range(count), round(weight % 1 * count))


@dataclass(frozen=True)
class Mix:
    parts: list[Part]
    dev: list[Pair]
    held_out: frozenset[str]  # match keys that no training source may have
    dev_name: str = ""  # so that a chart can tell when a later round measures on other pairs
    dev_unseen: bool = True  # known to be new to the model that the run starts from, too
    challenge_set_held_out: bool = False  # no training source is in the challenge set
    rules: Rules = RULES
    vocabularies: tuple[Tokenizer, Tokenizer] | None = None  # the shards', for a run from scratch

    @classmethod
    def build(
        cls,
        parts: Sequence[Part],
        dev: Sequence[Pair] | None,
        test: Sequence[Pair] = (),
        report: Report = print,
        earlier: Seen | None = None,
        rules: Rules = RULES,
    ) -> "Mix":
        """Normalise the parts and drop every pair whose source matches a dev or test source.

        The dev set gets no source that the `earlier` model, from which the run starts, was trained on.
        """
        parts = [replace(part, pairs=_usable(part.name, part.pairs, report, rules)) for part in parts]
        pairs, split, earlier = (
            [pair for part in parts for pair in part.pairs],
            dev is None,
            earlier or Seen.nothing(),
        )
        if dev is None:
            dev = split_dev(pairs, earlier.among(source for source, _ in pairs), rules.key)
            report(f"No dev set was given, so {len(dev):,} pairs are split off by source.")
        elif rules == RULES:
            check_direction("dev", dev, pairs)
        if rules == RULES:
            check_direction("test", test, pairs)
        dev = _usable("dev", dev, report, rules)
        held_out = frozenset(rules.key(source) for source, _ in (*dev, *test))
        if seen := earlier.among(source for source, _ in dev):
            dev = [pair for pair in dev if pair[0] not in seen]
            report(f"dev: left out {len(seen):,} sources that the model in --start-from was trained on.")
        if not earlier.whole:
            report(
                "The model in --start-from does not list its sources, so it may have seen some of the dev set."
            )
        for i, part in enumerate(parts):
            pairs = [pair for pair in part.pairs if rules.key(pair[0]) not in held_out]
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
        return cls(parts, dev, held_out, dev_unseen=earlier.whole, rules=rules)

    def draw(self, random: Random, finishing: bool = False) -> list[Pair]:
        """An epoch's pairs of text."""
        return [part.pairs[i] for part in self.parts for i in part.rows(len(part.pairs), random, finishing)]

    def draw_ids(
        self, source: Tokenizer, target: Tokenizer, random: Random, finishing: bool = False
    ) -> list[Example]:
        """An epoch's pairs from the shards."""
        examples, mark = [], vocabulary_mark(source, target)
        for part in self.parts:
            for shard in part.shards:
                if shard.vocabularies != mark:
                    raise InputError(f"{part.name} was tokenised for another model. Make its shards again.")
                examples += shard.examples(part.rows(len(shard), random, finishing))
        return examples

    def fingerprint(self) -> str:
        digest = hashlib.sha256()
        for part in self.parts:
            digest.update(f"{part.weight} {part.final_weight}".encode())
            digest.update("\n".join(map("\t".join, part.pairs)).encode(errors="replace"))
            for shard in part.shards:
                digest.update(shard.ids.data)
        return digest.hexdigest()


def _usable(name: str, pairs: Sequence[Pair], report: Report, rules: Rules) -> list[Pair]:
    clean = [(rules.normalise(source), rules.normalise(target)) for source, target in pairs]
    clean = [(s, t) for s, t in clean if 0 < len(s) <= MAX_CHARACTERS and 0 < len(t) <= MAX_CHARACTERS]
    if len(clean) < len(pairs):
        report(
            f"{name}: skipped {len(pairs) - len(clean):,} pairs, blank or over {MAX_CHARACTERS:,} characters."
        )
    return clean


def encode(pairs: Sequence[Pair], source: Tokenizer, target: Tokenizer) -> list[Example]:
    sources, targets = source.encode_all(s for s, _ in pairs), target.encode_all(t for _, t in pairs)
    return list(zip(sources, targets, strict=True))


def _varied(pairs: Sequence[Pair], mix: Mix, augment: Augmenter) -> list[Pair]:
    """A pair stays as it is where its variation would be a dev or test source."""
    varied = []
    for pair in pairs:
        changed = augment(pair)
        is_held_out = changed != pair and mix.rules.key(changed[0]) in mix.held_out
        varied.append(pair if is_held_out else changed)
    return varied


def as_shards(mix: Mix, recipe: Recipe, source: Tokenizer, target: Tokenizer) -> list[Part]:
    """The parts as ids alone. Text is varied once and for all, in as many ways as an epoch holds it."""
    augment = Augmenter(recipe.augmentation, Random(recipe.seed), source.language)
    parts = [replace(part, pairs=[]) for part in mix.parts if part.shards]
    for part in (part for part in mix.parts if part.pairs):
        copies = max(math.ceil(part.weight), 1)
        texts = (_varied(part.pairs, mix, augment) for _ in range(copies))
        shards = [Shard.of(encode(pairs, source, target), source, target) for pairs in texts]
        parts.append(Part.of_shards(part.name, shards, copies, part.weight, part.finishing_weight))
    return parts


def epoch_batches(
    mix: Mix, recipe: Recipe, source: Tokenizer, target: Tokenizer, epoch: int, finishing: bool = False
) -> list[list[Example]]:
    """An epoch's batches. They depend on the seed and the epoch alone, so a resumed run meets the same ones."""
    random = Random(f"{recipe.seed} {epoch} {finishing}")
    augment = Augmenter(recipe.augmentation, random, source.language)
    pairs = _varied(mix.draw(random, finishing), mix, augment)
    examples = encode(pairs, source, target) + mix.draw_ids(source, target, random, finishing)
    examples = [example for example in examples if max(map(len, example)) <= recipe.max_tokens]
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
