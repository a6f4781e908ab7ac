"""Reading and writing a safetensors file, which is one JSON header. Its own library has no build for browsers."""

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


def write_tensors(arrays: dict[str, np.ndarray], metadata: dict[str, str]) -> bytes:
    """The file's content. Wider numbers come first, so that every array starts at a multiple of its own width."""
    header: dict[str, object] = {"__metadata__": metadata}
    contents, size = [], 0
    for name, x in sorted(arrays.items(), key=lambda item: (-item[1].itemsize, item[0])):
        kind = "BOOL" if x.dtype.kind == "b" else f"{x.dtype.kind.upper()}{8 * x.itemsize}"
        header[name] = {"dtype": kind, "shape": x.shape, "data_offsets": [size, size + x.nbytes]}
        contents.append(x.astype(x.dtype.newbyteorder("<"), copy=False).tobytes())
        size += x.nbytes
    text = json.dumps(header, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 8)
    return b"".join([len(text).to_bytes(8, "little"), text, *contents])
