"""What `training.json` says of a run."""

from dataclasses import asdict
from typing import Any

import torch

from encdec.base.config import ModelConfig
from encdec.training.data.mix import Mix, Part
from encdec.training.process_group import ProcessGroup
from encdec.training.recipe import Recipe, unused_settings
from encdec.training.state import State


def training_record(state: State, mix: Mix, processes: ProcessGroup) -> dict[str, Any]:
    """A finished run's data, settings and curve, with the record of the model that it began from."""
    return {
        "steps": state.position.step,
        "minutes": round(state.position.seconds / 60, 1),
        "tokens": state.position.tokens,
        "device": processes.device,
        "processes": processes.size,
        "threads": torch.get_num_threads(),
        "data": [_part(part) for part in mix.parts],
        "dev": mix.dev_name,
        "dev_unseen": mix.dev_unseen,
        "kinds_held_out": mix.challenge_set_held_out,
        "recipe": used_settings(state.recipe, state.checkpoint.model.config, not state.earlier),
        "history": state.position.history,
        "earlier": state.earlier,
    }


def used_settings(recipe: Recipe, built: ModelConfig, from_scratch: bool) -> dict[str, Any]:
    """The settings that had a say in a run. The model's sizes are those that were built, not those asked for."""
    unused = unused_settings(recipe, from_scratch)
    settings = {name: value for name, value in asdict(recipe).items() if name not in unused}
    settings["model"] = asdict(built)
    del settings["model"]["length_penalty"]  # it is chosen after training
    if not recipe.augmentation.casual:
        del settings["augmentation"]["apostrophes"]
    if not recipe.augmentation.numbers:
        del settings["augmentation"]["number_words"]
    return settings


def _part(part: Part) -> dict[str, Any]:
    return {
        "name": part.name,
        "pairs": len(part) // part.copies,
        "weight": part.weight * part.copies,
        "final_weight": part.final_weight and part.final_weight * part.copies,
        "credit": part.credit,
    }
