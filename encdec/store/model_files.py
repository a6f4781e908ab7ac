"""A trained model's four files, read and checked for any engine: config, weights and two vocabularies."""

import hashlib
import json
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from encdec.base.config import ModelConfig
from encdec.base.errors import InputError
from encdec.store.disk import check_fetched
from encdec.store.tensors import DAMAGE, read_tensors, write_tensors

FORMAT_VERSION = 4
# Earlier formats lack these, and mean their defaults.
_SINCE = {"architecture": 2, "output_ratio": 3, "length_penalty": 4}
CONFIG, WEIGHTS, SOURCE, TARGET = "config.json", "model.safetensors", "source.model", "target.model"


class ModelFiles(NamedTuple):
    config: ModelConfig
    arrays: dict[str, np.ndarray]  # as stored: an int8 one has its rows' scales beside it, as NAME.scale
    source: bytes
    target: bytes
    fingerprint: str


def config_from_json(values: dict[str, Any]) -> ModelConfig:
    return replace(ModelConfig(**values), languages=tuple(values["languages"]))


def config_to_json(config: ModelConfig) -> str:
    """The text of a model's config file."""
    return json.dumps({"format_version": FORMAT_VERSION} | asdict(config), indent=2) + "\n"


def fingerprint(arrays: dict[str, np.ndarray]) -> str:
    digest = hashlib.sha256()
    for name in sorted(arrays):
        digest.update(name.encode())
        digest.update(np.ascontiguousarray(arrays[name]).data)
    return digest.hexdigest()


def model_contents(
    config: ModelConfig, arrays: dict[str, np.ndarray], source: bytes, target: bytes
) -> dict[str, bytes]:
    """The four files, in the order in which to write them: a folder is a model once it has the config."""
    # The weights name their vocabularies, so replacing them is one rename and a mix-up is noticed.
    hashes = {
        WEIGHTS: fingerprint(arrays),
        SOURCE: hashlib.sha256(source).hexdigest(),
        TARGET: hashlib.sha256(target).hexdigest(),
    }
    return {
        SOURCE: source,
        TARGET: target,
        WEIGHTS: write_tensors(arrays, {"sha256": json.dumps(hashes)}),
        CONFIG: config_to_json(config).encode(),
    }


def expand(values: np.ndarray, scale: np.ndarray | None = None) -> np.ndarray:
    """As float32. int8 weights take float16 values, so that they pack exactly."""
    return (values if scale is None else (values * scale).astype(np.float16)).astype(np.float32)


def mismatch(folder: Path) -> InputError:
    return InputError(
        f"{folder}: the sizes in {CONFIG} do not match {WEIGHTS}. Restore the pair that was saved together."
    )


def read_model(folder: Path) -> ModelFiles:
    for name in (CONFIG, WEIGHTS, SOURCE, TARGET):
        if not (folder / name).is_file():
            raise InputError(f"{folder} is not a whole model: {name} is missing. Copy or train it again.")
        check_fetched(folder / name)
    config = _read_config(folder / CONFIG)
    arrays, hashes = _read_weights(folder / WEIGHTS)
    source, target = vocabularies = [(folder / name).read_bytes() for name in (SOURCE, TARGET)]
    for name, vocabulary in zip((SOURCE, TARGET), vocabularies, strict=True):
        if hashlib.sha256(vocabulary).hexdigest() != hashes.get(name):
            raise InputError(
                f"{folder / name} is damaged or belongs to other weights. Restore the one saved with {WEIGHTS}."
            )
    return ModelFiles(config, arrays, source, target, hashes[WEIGHTS])


def _read_config(path: Path) -> ModelConfig:
    try:
        values = json.loads(path.read_bytes())
        version = values.pop("format_version")
        if version in range(1, FORMAT_VERSION + 1):
            wanted = {field.name for field in fields(ModelConfig) if _SINCE.get(field.name, 1) <= version}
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


def _read_weights(path: Path) -> tuple[dict[str, np.ndarray], dict[str, str]]:
    try:
        arrays, metadata = read_tensors(path)
        hashes = json.loads(metadata["sha256"])
        if fingerprint(arrays) != hashes[WEIGHTS]:
            raise ValueError("its checksum does not match")
    except DAMAGE as error:
        raise InputError(f"{path} is damaged ({error}). Copy or train the model again.") from error
    if not all(np.isfinite(x).all() for x in arrays.values() if x.dtype.kind == "f"):
        raise InputError(
            f"{path} holds weights that are not finite: its training diverged. "
            "Train it again with a lower learning_rate."
        )
    return arrays, hashes
