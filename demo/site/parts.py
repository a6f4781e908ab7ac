"""What a site's worker downloads, part by part: Python, the code and the model first, and the rest on demand."""

import gzip
import io
import pickle
import tempfile
import zipfile
from collections.abc import Callable, Mapping
from pathlib import Path

from encdec import Translator
from encdec.comparison import CLAUSES, lengthen
from encdec.engines.pytorch import checkpoint
from encdec.engines.pytorch.network import untrained
from encdec.publishing import contents
from encdec.store import phrase_map

from ..page.shared import Shared
from ..page.tabs import VIEWS
from . import runtime

Folder = dict[str, bytes]  # by path


def parts(shared: Shared, model: Folder, report: Callable[[str], object]) -> dict[str, bytes]:
    """By name, each in gzip, whose checksum tells a browser if it came whole. `model` has the model's files."""
    whole, packed = runtime.parts(report)
    translator, trio = shared.translator, contents.trio_files(shared.translator)
    # The Model tab reads the trio's records, so those come with the code.
    records = {path: content for path, content in trio.items() if path.endswith(".json")}
    packed["code"] = contents.code_files(Path(__file__).parents[1]) | records
    packed["model"] = model | _stored("model", shared.languages)
    packed["untrained"] = _untrained(translator)
    if (path := f"model/{phrase_map.FILE}") in model:
        packed["map"] = {path: packed["model"].pop(path)}
        if not translator.config.looks_back:
            packed["last-states"] = _stored("last-states", shared.last_states)
    if trio:
        weights = {path: content for path, content in trio.items() if path not in records}
        packed["trio"] = weights | _stored("trio", dict(map(shared.reach, _compared(shared))))
    unzipped = whole | {name: _archive(folder) for name, folder in packed.items()}
    return {name: gzip.compress(content, 6, mtime=0) for name, content in unzipped.items()}


def _stored(part: str, value: object) -> Folder:
    return {f"{part}.pickle": pickle.dumps(value, protocol=4)}


def _compared(shared: Shared) -> list[str]:
    """The sentences whose reach is stored. The first stands in for any other."""
    opening = shared.examples["defaults"].get("text") or CLAUSES[0].source
    lengthened = [lengthen(opening, clauses) for clauses in range(len(CLAUSES) + 1)]
    examples = [example["settings"] for example in shared.examples["examples"]]
    given = [lengthen(e["text"], e.get("clauses", 0)) for e in examples if e.get("text")]
    return [*lengthened, *(s for s in given if 0 < shared.length(s) <= VIEWS["architectures"].most_tokens)]


def _untrained(translator: Translator) -> Folder:
    sides = translator.source_tokenizer, translator.target_tokenizer
    with tempfile.TemporaryDirectory() as folder:
        checkpoint.save(checkpoint.Checkpoint(untrained(translator.config), *sides), Path(folder), "int8")
        return {f"untrained/{path.name}": path.read_bytes() for path in Path(folder).iterdir()}


def _archive(folder: Mapping[str, bytes]) -> bytes:
    """Undated, so that a part that has not changed keeps its name and stays in visitors' caches."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for path in sorted(folder):
            archive.writestr(zipfile.ZipInfo(path), folder[path])
    return buffer.getvalue()
