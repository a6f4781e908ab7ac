"""A run's resumable state: weights, optimiser, vocabularies and position, in one atomic file."""

import json
import zlib
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.torch
import torch
from torch import Tensor

from encdec.base.errors import InputError
from encdec.engines.pytorch.checkpoint import Checkpoint
from encdec.engines.pytorch.modules import build
from encdec.model.tokenizer import tokenizers
from encdec.store.disk import write_files
from encdec.store.model_files import config_from_json
from encdec.training.optimiser import make_optimiser
from encdec.training.recipe import Augmentation, Recipe
from encdec.training.schedule import Budget, Position

FORMAT_VERSION = 4  # earlier ones lack the fields that a model's config lacked then
FOLDER = "state"
LATEST = "latest.safetensors"
PLATEAU = "plateau.safetensors"  # the last state before the rate began to fall


@dataclass
class State:
    recipe: Recipe
    data: str  # fingerprint of the training mix
    budget: Budget
    checkpoint: Checkpoint
    optimiser: torch.optim.Optimizer
    position: Position
    earlier: dict[str, Any] = field(default_factory=dict)  # the record of the model that the run began from
    losses: list[float] = field(default_factory=list)  # of each step since the last dev measurement

    def save(self, path: Path) -> None:
        model = self.checkpoint.model
        tensors = {f"weight/{name}": weight for name, weight in model.named_parameters()}
        tensors_by_name: dict[str, Tensor] = {name: x.detach().cpu() for name, x in tensors.items()}
        for index, moments in self.optimiser.state_dict()["state"].items():
            tensors_by_name |= {f"optimiser/{index}/{name}": x.cpu() for name, x in moments.items()}
        for side, tokenizer in (("source", self.checkpoint.source), ("target", self.checkpoint.target)):
            tensors_by_name[side] = torch.from_numpy(np.frombuffer(tokenizer.model, dtype=np.uint8).copy())
        run = {
            "format_version": FORMAT_VERSION,
            "recipe": asdict(self.recipe),
            "model": asdict(model.config),
            "data": self.data,
            "budget": asdict(self.budget),
            "position": asdict(self.position),
            "earlier": self.earlier,
            "losses": self.losses,
            "checksum": _checksum(tensors_by_name),
        }
        write_files(
            path.parent, {path.name: safetensors.torch.save(tensors_by_name, {"run": json.dumps(run)})}
        )

    @classmethod
    def load(cls, path: Path, device: str = "cpu") -> "State":
        try:
            with safetensors.safe_open(path, "pt") as file:
                run = json.loads(file.metadata()["run"])
                tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
            newer = run["format_version"] > FORMAT_VERSION
            if not newer and run["checksum"] != _checksum(tensors):
                raise ValueError("its checksum does not match")
        except (safetensors.SafetensorError, ValueError, KeyError, TypeError) as error:
            raise InputError(
                f"{path} is damaged ({error}). Restore it, or start again with --overwrite."
            ) from error
        if newer:
            raise InputError(f"{path} was saved by a newer release. Upgrade encdec to resume it.")
        if not all(tensor.isfinite().all() for tensor in tensors.values()):
            raise InputError(
                f"{path} holds numbers that are not finite: its run diverged. Start again with --overwrite "
                "and a lower learning_rate."
            )
        recipe = _saved_recipe(run)
        model = build(config_from_json(run["model"]), recipe.dropout)
        for name, weight in model.named_parameters():
            weight.data = tensors[f"weight/{name}"]
        optimiser = make_optimiser(model.to(device), recipe)
        moments: dict[int, dict[str, Tensor]] = {}
        for key, tensor in tensors.items():
            if key.startswith("optimiser/"):
                _, index, name = key.split("/")
                moments.setdefault(int(index), {})[name] = tensor
        optimiser.load_state_dict(optimiser.state_dict() | {"state": moments})
        source, target = (tensors[side].numpy().tobytes() for side in ("source", "target"))
        checkpoint = Checkpoint(model, *tokenizers(model.config, source, target))
        budget, position = Budget(**run["budget"]), Position(**run["position"])
        earlier, losses = run.get("earlier", {}), run.get("losses", [])
        return cls(recipe, run["data"], budget, checkpoint, optimiser, position, earlier, losses)


def _saved_recipe(run: dict[str, Any]) -> Recipe:
    """In today's terms. Before format 4, names could be swapped, and `batch_pairs` also chose the staircase."""
    settings, position = run["recipe"], run["position"]
    known = {setting.name for setting in fields(Augmentation)}
    augmentation = {name: value for name, value in settings["augmentation"].items() if name in known}
    settings = settings | {
        "model": config_from_json(settings["model"]),
        "augmentation": Augmentation(**augmentation),
    }
    on_staircase = position["step"] and not position["batch"]  # it alone takes steps without counting batches
    if settings["batch_pairs"] and on_staircase:
        settings["staircase_pairs"] = settings.pop("batch_pairs")
        settings |= {"softmax_pieces": None, "joint_vocabulary": True}
    return Recipe(**settings)


def _checksum(tensors: dict[str, Tensor]) -> int:
    checksum = 0
    for name in sorted(tensors):
        checksum = zlib.crc32(tensors[name].contiguous().numpy().reshape(-1).data, checksum)
    return checksum
