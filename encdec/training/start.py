"""Beginning a run: afresh, from a trained model, or from what an earlier sitting saved."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from random import Random
from typing import TypeVar

import numpy as np

from encdec.base.config import UNKNOWN, ModelConfig
from encdec.base.errors import InputError
from encdec.corpus import Pair
from encdec.engines.pytorch import checkpoint
from encdec.engines.pytorch.modules import build
from encdec.model.fixed_vocabulary import character_vocabulary
from encdec.model.tokenizer import Tokenizer, tokenizers
from encdec.store.records import TRAINING, read_record
from encdec.training import schedule
from encdec.training.data.augment import Augmenter
from encdec.training.data.joint_vocabulary import learn_joint
from encdec.training.data.mix import Mix, Report, encode
from encdec.training.data.split import FORMAT_2_RULES, RULES, Rules
from encdec.training.optimiser import make_optimiser
from encdec.training.recipe import Recipe, unused_settings
from encdec.training.schedule import Budget, Position
from encdec.training.state import FOLDER, LATEST, PLATEAU, State

T = TypeVar("T")
SURVEYED = 200_000  # pairs; the lengths in larger shards are estimated from so many


def fresh(mix: Mix, recipe: Recipe, device: str, report: Report, start_from: Path | None = None) -> State:
    """A run at its first step. `start_from` is a model whose sizes, vocabularies and weights it takes over."""
    random, begun = Random(recipe.seed), checkpoint.load(start_from) if start_from else None
    given = (begun.source, begun.target) if begun else mix.vocabularies
    source, target = given or _vocabularies(mix, recipe, random)
    share = SURVEYED / max(SURVEYED, sum(len(shard) for part in mix.parts for shard in part.shards))
    drawn = replace(mix, parts=[replace(part, weight=part.weight * share) for part in mix.parts])
    examples = encode(drawn.draw(random), source, target) + drawn.draw_ids(source, target, random)
    usable = [example for example in examples if max(map(len, example)) <= recipe.max_tokens]
    if not usable:
        raise InputError(f"Every pair is over {recipe.max_tokens} tokens. Split the text into sentences.")
    pairs, tokens = len(usable) / share, sum(len(ids) for _, ids in usable) / share
    report(
        f"An epoch is {pairs:,.0f} pairs and {tokens:,.0f} target tokens; skipped {len(examples) / share - pairs:,.0f} "
        f"over {recipe.max_tokens} tokens. Vocabularies: {len(source):,} and {len(target):,} pieces."
    )
    if begun:
        shares = (
            sum(ids.count(UNKNOWN) for ids in side) / sum(map(len, side))
            for side in zip(*usable, strict=True)
        )
        report(
            "Unknown to its vocabularies: {:.1%} of source tokens and {:.1%} of target tokens.".format(
                *shares
            )
        )
    length = math.ceil(np.quantile([len(ids) for ids, _ in usable], 0.999))
    # Five tokens of the limit's ten are for short sources, and five stay spare.
    ratio = (
        math.ceil(10 * np.quantile([(len(y) - 5) / len(x) for x, y in usable], 0.999, method="higher")) / 10
    )
    config = replace(
        begun.model.config if begun else recipe.model,
        languages=recipe.model.languages,
        source_vocabulary_size=len(source),
        target_vocabulary_size=len(target),
        trained_length=max(length, begun.model.config.trained_length) if begun else length,
        output_ratio=max(ratio, (begun.model.config if begun else recipe.model).output_ratio),
    )
    batch_pairs = recipe.batch_pairs or recipe.staircase_pairs
    batches = pairs / batch_pairs if batch_pairs else tokens / recipe.batch_tokens
    default = Budget(max(round(recipe.epochs * batches), recipe.min_steps), None)
    model, earlier = build(config, recipe.dropout), {}
    if begun:
        model.load_state_dict(begun.model.state_dict())
        earlier = read_record(start_from, TRAINING) | {"weights": begun.fingerprint}
    else:
        model.initialise(recipe.seed, recipe.paper_initialisation)
    saved = checkpoint.Checkpoint(model.to(device), source, target)
    optimiser = make_optimiser(model, recipe)
    return State(recipe, mix.fingerprint(), _budget(recipe, default), saved, optimiser, Position(), earlier)


def _vocabularies(mix: Mix, recipe: Recipe, random: Random) -> tuple[Tokenizer, Tokenizer]:
    """They see one epoch as training will, with its lower-case sources and changed numbers."""
    pairs, sizes = mix.draw(random), recipe.model
    pairs = list(map(Augmenter(recipe.augmentation, random, sizes.languages[0]), pairs)) + (
        pairs if len(pairs) < 10_000 else []
    )
    if recipe.characters:
        return _character_vocabularies(mix, pairs, sizes)
    source_size = _fitting(sizes.source_vocabulary_size, pairs, 0)
    target_size = _fitting(sizes.target_vocabulary_size, pairs, 1)
    if recipe.joint_vocabulary:
        return learn_joint(
            pairs, replace(sizes, source_vocabulary_size=source_size, target_vocabulary_size=target_size)
        )
    source = Tokenizer.train((s for s, _ in pairs), source_size, sizes.fold_capitals, sizes.languages[0])
    return source, Tokenizer.train((t for _, t in pairs), target_size, language=sizes.languages[1])


def _character_vocabularies(mix: Mix, varied: list[Pair], config: ModelConfig) -> tuple[Tokenizer, Tokenizer]:
    """Every character that training will meet, as each side reads it."""
    pairs = [pair for part in mix.parts for pair in part.pairs] + varied
    empty = character_vocabulary([])
    source, target = tokenizers(config, empty, empty)
    return tokenizers(
        config,
        character_vocabulary(source.prepare(text) for text, _ in pairs),
        character_vocabulary(target.prepare(text) for _, text in pairs),
    )


def blend(state: State, start_from: Path) -> None:
    """Move the weights part of the way back to where they began, which restores some of what the round forgot."""
    begun = checkpoint.load(start_from).model
    for name, weight in state.checkpoint.model.named_parameters():
        weight.data.lerp_(begun.get_parameter(name).detach().to(weight.device), state.recipe.blend)


def mix_as_saved(
    read: Callable[[Rules, Report], tuple[Mix, T]], fingerprint: str | None, report: Report
) -> tuple[Mix, T]:
    """The mix by today's rules, unless a saved run's `fingerprint` is that of the rules of its format."""
    try:
        found: tuple[Mix, T] | InputError = read(RULES, report)
    except InputError as error:
        found = error
    if fingerprint and (isinstance(found, InputError) or found[0].fingerprint() != fingerprint):
        with suppress(InputError):
            if (older := read(FORMAT_2_RULES, lambda message: None))[0].fingerprint() == fingerprint:
                report("An earlier release began this run, so it keeps the dev set that it had then.")
                return older
    if isinstance(found, InputError):
        raise found
    return found


def resumed(
    mix: Mix, recipe: Recipe, out: Path, device: str, report: Report, start_from: Path | None = None
) -> State:
    state = State.load(out / FOLDER / LATEST, device)
    if start_from and checkpoint.load(start_from).fingerprint != state.earlier.get("weights"):
        raise InputError(
            f"The run in {out} did not begin from the weights now in {start_from}. Choose another --out, "
            "or start it again with --overwrite."
        )
    if state.data != mix.fingerprint():
        raise InputError(
            f"The run in {out} was started on other pairs. Resume it with the same files and options."
        )
    if not (recipe.minutes or recipe.max_steps):
        recipe = replace(recipe, minutes=state.recipe.minutes, max_steps=state.recipe.max_steps)
    before, now = asdict(state.recipe), asdict(recipe)
    free = {"minutes", "max_steps", "precision", "mixed_precision", "blend"}
    free |= unused_settings(recipe, not state.earlier) & unused_settings(state.recipe, not state.earlier)
    if recipe.learning_rate < state.recipe.learning_rate:  # the way on for a run that diverged
        report(
            f"The learning_rate is now {recipe.learning_rate:g}, down from {state.recipe.learning_rate:g}."
        )
        before["learning_rate"] = recipe.learning_rate
    if changed := [name for name in now if name not in free and now[name] != before[name]]:
        raise InputError(
            f"The run in {out} has another {', '.join(changed)}. Resume it with the same options."
        )
    budget = _budget(recipe, state.budget)
    was, used = state.budget.used(state.position), budget.used(state.position)
    if used == 1 > was:
        raise InputError(
            f"The run in {out} has already had {state.position.step:,} steps and "
            f"{state.position.seconds / 60:.1f} min. Give a budget above that, so that the rate can fall."
        )
    if used < was and schedule.cooling(recipe, was) and (out / FOLDER / PLATEAU).exists():
        # The cool-down was shaped for the old budget. Redoing it gives the weights of an unbroken run.
        state = State.load(out / FOLDER / PLATEAU, device)
        report("The budget grew, so training goes back to the last step before the rate began to fall.")
    report(
        f"Resuming at step {state.position.step:,}, {state.position.seconds / 60:.1f} min in, of {budget}."
    )
    return replace(state, recipe=recipe, budget=budget)


def _budget(recipe: Recipe, default: Budget) -> Budget:
    return Budget(recipe.max_steps, recipe.minutes) if recipe.max_steps or recipe.minutes else default


def _fitting(size: int, pairs: list[tuple[str, str]], side: int) -> int:
    """No more pieces than a small corpus can show several times each."""
    return min(size, 200 + sum(len(pair[side].encode(errors="replace")) for pair in pairs) // 100)
