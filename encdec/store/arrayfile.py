"""Arrays and texts that belong to one set of weights, as a safetensors file. Never a pickle."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from encdec.base.errors import InputError, pasteable
from encdec.store.disk import write_files
from encdec.store.tensors import DAMAGE, read_tensors

FORMAT_VERSION = 3  # 2 and 3 add fields to a map. A file is written as the lowest version that holds it
T = TypeVar("T")


def save(path: Path, fields: dict[str, Any], version: int = 1) -> None:
    """Fields that are not arrays go into one JSON document, stored as the bytes of `texts`."""
    import safetensors.numpy

    arrays = {name: np.ascontiguousarray(x) for name, x in fields.items() if isinstance(x, np.ndarray)}
    others = {name: x for name, x in fields.items() if name not in arrays}
    texts = json.dumps(others, separators=(",", ":"), ensure_ascii=False)
    arrays["texts"] = np.frombuffer(texts.encode(errors="surrogatepass"), dtype=np.uint8)
    write_files(path.parent, {path.name: safetensors.numpy.save(arrays, {"format_version": str(version)})})


def load(build: Callable[..., T], path: Path, what: str, fingerprint: str | None, model: Path | str) -> T:
    """A file that `encdec map` writes."""
    places = f"--model {pasteable(model)} --out {pasteable(path.parent)}"
    if not path.is_file():
        raise InputError(f"{path.parent} has no {what}. Build one with: encdec map PHRASES {places}")
    found = read(build, path, f"Rebuild it with: encdec map PHRASES {places} --overwrite")
    if fingerprint not in (None, vars(found)["fingerprint"]):
        raise InputError(
            f"{path} was made for other weights. Rebuild it with: encdec map {places} --overwrite"
        )
    return found


def read(build: Callable[..., T], path: Path, remedy: str = "Restore it or delete it.") -> T:
    try:
        fields, metadata = read_tensors(path)
        if (version := int(metadata["format_version"])) <= FORMAT_VERSION:
            texts = json.loads(fields.pop("texts").tobytes())
            return build(**fields, **texts)
    except InputError:
        raise
    except DAMAGE as error:
        raise InputError(f"{path} is damaged. {remedy}") from error
    raise InputError(f"{path} has format version {version}, from a newer release. Upgrade encdec.")
