"""A trained model as a folder of plain files: config, weights and two vocabularies."""

import hashlib
import json
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any, Literal

import safetensors
import safetensors.torch
import torch
from torch import Tensor

from encdec.config import ModelConfig
from encdec.errors import InputError
from encdec.model.architectures import build
from encdec.model.cho import EncoderDecoder
from encdec.model.tokenizer import Tokenizer
from encdec.store.disk import check_fetched, write_files

FORMAT_VERSION = 2  # 1 names no architecture
CONFIG, WEIGHTS, SOURCE, TARGET = "config.json", "model.safetensors", "source.model", "target.model"

Precision = Literal["float32", "float16", "int8"]


@dataclass(frozen=True)
class Checkpoint:
    model: EncoderDecoder
    source: Tokenizer
    target: Tokenizer
    fingerprint: str = ""  # SHA-256 of the stored weights; empty until they are stored


def config_from_json(values: dict[str, Any]) -> ModelConfig:
    return replace(ModelConfig(**values), languages=tuple(values["languages"]))


def save(checkpoint: Checkpoint, folder: Path, precision: Precision = "float16") -> None:
    tensors: dict[str, Tensor] = {}
    for name, parameter in checkpoint.model.named_parameters():  # a shared G is listed once
        weight = parameter.detach().cpu()
        if precision == "int8" and weight.dim() == 2:
            scale = weight.abs().amax(dim=1, keepdim=True).clamp(min=1e-12) / 127
            tensors[name], tensors[f"{name}.scale"] = (weight / scale).round().to(torch.int8), scale
        else:
            tensors[name] = weight.float() if precision == "float32" else weight.half()
    # The weights name their vocabularies, so replacing them is one rename and a mix-up is noticed.
    hashes = {
        WEIGHTS: _fingerprint(tensors),
        SOURCE: hashlib.sha256(checkpoint.source.model).hexdigest(),
        TARGET: hashlib.sha256(checkpoint.target.model).hexdigest(),
    }
    config = {"format_version": FORMAT_VERSION} | asdict(checkpoint.model.config)
    files: dict[str, bytes | str] = {
        SOURCE: checkpoint.source.model,
        TARGET: checkpoint.target.model,
        WEIGHTS: safetensors.torch.save(tensors, {"sha256": json.dumps(hashes)}),
        CONFIG: json.dumps(config, indent=2) + "\n",  # last: a folder is a model once it has this
    }
    write_files(folder, files)


def load(folder: Path) -> Checkpoint:
    for name in (CONFIG, WEIGHTS, SOURCE, TARGET):
        if not (folder / name).is_file():
            raise InputError(f"{folder} is not a whole model: {name} is missing. Copy or train it again.")
        check_fetched(folder / name)
    config = _read_config(folder / CONFIG)
    tensors, hashes = _read_weights(folder / WEIGHTS)
    vocabularies = []
    for name in (SOURCE, TARGET):
        vocabularies.append((folder / name).read_bytes())
        if hashlib.sha256(vocabularies[-1]).hexdigest() != hashes.get(name):
            raise InputError(
                f"{folder / name} is damaged or belongs to other weights. Restore the one saved with {WEIGHTS}."
            )
    source, target = (
        Tokenizer(vocabularies[0], config.fold_capitals, config.languages[0]),
        Tokenizer(vocabularies[1]),
    )
    return Checkpoint(_assemble(config, tensors, folder), source, target, hashes[WEIGHTS])


def _read_config(path: Path) -> ModelConfig:
    try:
        values = json.loads(path.read_bytes())
        version = values.pop("format_version")
        if version in range(1, FORMAT_VERSION + 1):
            wanted = {field.name for field in fields(ModelConfig)} - (
                {"architecture"} if version == 1 else set()
            )
            if missing := wanted - values.keys():  # a default would load, and translate wrongly
                raise ValueError(f"it has lost {', '.join(sorted(missing))}")
            return config_from_json(values)
        newer = version > FORMAT_VERSION
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is damaged or is not an encdec config ({error}). Restore it.") from error
    remedy = "It is from a newer release: upgrade encdec" if newer else "Restore the file"
    raise InputError(
        f"{path} has format version {version}, and this encdec reads 1 to {FORMAT_VERSION}. {remedy}."
    )


def _read_weights(path: Path) -> tuple[dict[str, Tensor], dict[str, str]]:
    try:
        with safetensors.safe_open(path, "pt") as file:
            hashes = json.loads(file.metadata()["sha256"])
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (not a dict)
        if _fingerprint(tensors) != hashes[WEIGHTS]:
            raise ValueError("its checksum does not match")
    except (safetensors.SafetensorError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged ({error}). Copy or train the model again.") from error
    return tensors, hashes


def _assemble(config: ModelConfig, tensors: dict[str, Tensor], folder: Path) -> EncoderDecoder:
    weights = {}
    for name, tensor in tensors.items():
        if tensor.dtype == torch.int8:
            tensor = (tensor * tensors[f"{name}.scale"]).half()  # float16 values, so that they pack exactly
        if not name.endswith(".scale"):
            weights[name] = torch.nn.Parameter(tensor.to(torch.float32, copy=True))
            if not weights[name].sum().isfinite():
                raise InputError(
                    f"{folder / WEIGHTS} holds weights that are not finite: its training diverged. "
                    "Train it again with a lower learning_rate."
                )
    if config.share_output:
        weights.setdefault("decoder.G.weight", weights["decoder.embedding.weight"])
    with torch.device("meta"):
        model = build(config)
    try:
        model.load_state_dict(weights, assign=True)
    except RuntimeError as error:
        raise InputError(
            f"{folder}: the sizes in {CONFIG} do not match {WEIGHTS}. Restore the pair that was saved together."
        ) from error
    return model.eval()


def _fingerprint(tensors: dict[str, Tensor]) -> str:
    digest = hashlib.sha256()
    for name in sorted(tensors):
        digest.update(name.encode())
        digest.update(tensors[name].contiguous().numpy().data)
    return digest.hexdigest()
