"""Reading a safetensors file. Its own library has no build for browsers, and the format is one JSON header."""

import json
from pathlib import Path

import numpy as np

from encdec.store.disk import check_fetched

DAMAGE = (ValueError, KeyError, TypeError, AttributeError)  # what reading a damaged file raises
_KINDS = {"F": "f", "I": "i", "U": "u"}


def read_tensors(path: Path) -> tuple[dict[str, np.ndarray], dict[str, str]]:
    """The arrays and the metadata."""
    check_fetched(path)
    data = np.fromfile(path, np.uint8)
    start = 8 + int.from_bytes(data[:8].tobytes(), "little")
    header, arrays = json.loads(data[8:start].tobytes()), {}
    metadata = header.pop("__metadata__")
    for name, entry in header.items():
        (first, last), kind = entry["data_offsets"], entry["dtype"]
        dtype = "?" if kind == "BOOL" else f"<{_KINDS[kind[0]]}{int(kind[1:]) // 8}"
        arrays[name] = data[start + first : start + last].view(dtype).reshape(entry["shape"])
    return arrays, metadata
