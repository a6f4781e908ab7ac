"""The recipe that a run's options come to."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from encdec.base.config import ModelConfig, check_integer, check_number
from encdec.base.errors import InputError
from encdec.engines.pytorch import checkpoint
from encdec.training.options import RecipeOptions
from encdec.training.recipe import Recipe, preset, read_recipe
from encdec.training.state import State


def choose_recipe(
    options: RecipeOptions, begun: Path | None, saved: State | None
) -> tuple[Recipe, dict[str, Any]]:
    """The recipe, and its `[data]` table if it has one. `begun` is the starting model, and `saved` a resumed run."""
    recipe, table = _named_recipe(options, saved)
    architecture = options.architecture
    if saved and not architecture:
        architecture = saved.recipe.model.architecture
    config = recipe.model
    if begun:
        config = checkpoint.load(begun).model.config
        if architecture and architecture != config.architecture:
            raise InputError(
                f"The architecture of {options.start_from} is {config.architecture}, and cannot change."
            )
    if architecture:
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
