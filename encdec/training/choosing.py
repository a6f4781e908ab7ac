"""The recipe that a run's options come to."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from encdec.base.config import ModelConfig, check_integer, check_number
from encdec.base.errors import InputError
from encdec.engines.pytorch import checkpoint
from encdec.training.options import RecipeOptions
from encdec.training.recipe import Augmentation, Recipe, preset, read_recipe
from encdec.training.state import State

LARGEST_SIZE = 4096
LONGEST_IN_CHARACTERS = 256  # tokens, which is about as much text as a preset's 64 pieces


def choose_recipe(
    options: RecipeOptions, begun: Path | None, saved: State | None
) -> tuple[Recipe, dict[str, Any]]:
    """The recipe, and its `[data]` table if it has one. `begun` is the starting model, and `saved` a resumed run."""
    recipe, table = _named_recipe(options, saved)
    if options.characters:
        recipe = _by_characters(recipe, is_preset=not options.recipe)
    if begun:
        started = checkpoint.load(begun)
        _check_kept(started, options)
        config = started.model.config
    else:
        config = _with_sizes(recipe.model, options)
        architecture = options.architecture or (saved.recipe.model if saved else config).architecture
        config = replace(config, architecture=architecture)
    return _with_flags(replace(recipe, model=config), options), table


def check_languages(of_pairs: tuple[str, str], of_model: tuple[str, str], model_name: str) -> None:
    """Refuse pairs in other languages than those of the starting model, if that was told its own."""
    if of_model not in (of_pairs, ModelConfig.languages):
        raise InputError(
            f"The pairs are {' to '.join(of_pairs)}, and {model_name} is {' to '.join(of_model)}. "
            "Pass --swap if they are the wrong way round, or --languages to go on regardless."
        )


def _named_recipe(options: RecipeOptions, saved: State | None) -> tuple[Recipe, dict[str, Any]]:
    if options.recipe and options.preset:
        raise InputError("Give either --preset or --recipe, not both. A recipe names its own preset.")
    if options.round_number != 1 and not (options.recipe and options.start_from):
        raise InputError("A later --round needs its --recipe, and --start-from with the round before.")
    if options.recipe:
        return read_recipe(Path(options.recipe), options.round_number)
    if saved and not options.preset:
        return saved.recipe, {}
    return preset(options.preset or "small"), {}


def _by_characters(recipe: Recipe, is_preset: bool) -> Recipe:
    """A preset would fold capitals and drop punctuation, which are part of a task on characters."""
    if not is_preset:
        return replace(recipe, characters=True)
    return replace(
        recipe,
        characters=True,
        model=replace(recipe.model, fold_capitals=False),
        augmentation=Augmentation(),
        max_tokens=max(recipe.max_tokens, LONGEST_IN_CHARACTERS),
    )


def _with_sizes(config: ModelConfig, options: RecipeOptions) -> ModelConfig:
    if options.hidden_size is not None:
        config = replace(
            config, hidden_size=check_integer("--hidden-size", options.hidden_size, 1, LARGEST_SIZE)
        )
    if options.embedding_size is None:
        return config
    size = check_integer("--embedding-size", options.embedding_size, 1, LARGEST_SIZE)
    if config.embedding_scale == config.embedding_size**0.5:
        config = replace(config, embedding_scale=size**0.5)
    # Where G is the target embedding, it takes as many maxout units as that has columns.
    return replace(
        config, embedding_size=size, maxout_size=size if config.share_output else config.maxout_size
    )


def _check_kept(started: checkpoint.Checkpoint, options: RecipeOptions) -> None:
    """Refuse a flag that would change the starting model's shape or its tokens."""
    for name in ("architecture", "hidden_size", "embedding_size"):
        own = getattr(started.model.config, name)
        if getattr(options, name) not in (None, own):
            raise InputError(
                f"The {name.replace('_', ' ')} of {options.start_from} is {own}, and cannot change."
            )
    if options.characters and not (started.source.by_characters and started.target.by_characters):
        raise InputError(
            f"{options.start_from} reads pieces of words, and that cannot change. "
            "Leave out --characters or --start-from."
        )


def _with_flags(recipe: Recipe, options: RecipeOptions) -> Recipe:
    minutes, max_steps = options.minutes, options.max_steps
    if minutes is not None or max_steps is not None:
        recipe = replace(
            recipe,
            minutes=None if minutes is None else check_number("--minutes", minutes, 0.001, 10**6),
            max_steps=None if max_steps is None else check_integer("--max-steps", max_steps, 1, 10**9),
        )
    if options.seed is not None:
        recipe = replace(recipe, seed=check_integer("--seed", options.seed, 0, 10**6))
    if options.mixed_precision:
        recipe = replace(recipe, mixed_precision=True)
    return recipe
