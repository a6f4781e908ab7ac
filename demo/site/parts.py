"""What a site's worker downloads, part by part: Python, the code and the model first, and the rest on demand."""

import json
import pickle
import tempfile
from collections.abc import Callable, Mapping
from itertools import product
from pathlib import Path

from encdec import Translator
from encdec.comparison import CLAUSES, lengthen
from encdec.engines.pytorch import checkpoint
from encdec.engines.pytorch.network import untrained
from encdec.kinds import LANGUAGES
from encdec.publishing import contents
from encdec.store import phrase_map
from encdec.studies import BUNDLED

from ..page.findings import FINDERS
from ..page.shared import Shared
from ..page.tabs import VIEWS
from . import runtime

Folder = dict[str, bytes]  # by path


def parts(shared: Shared, model: Folder, report: Callable[[str], object]) -> dict[str, bytes]:
    """By name. `model` has the model's files."""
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
    if translator.config.languages == LANGUAGES:
        sheets = product(FINDERS, BUNDLED)  # as fields, since this package has another name in a checkout
        packed["findings"] = _stored("findings", {sheet: vars(shared.finding(*sheet)) for sheet in sheets})
    if trio:
        weights = {path: content for path, content in trio.items() if path not in records}
        packed["trio"] = weights | _stored("trio", dict(map(shared.reach, _compared(shared))))
    return whole | {name: _archive(folder) for name, folder in packed.items()}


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
    """A line of names and sizes, and then the files. Unzipping in Pyodide would take far more memory."""
    paths = sorted(folder)
    listing = json.dumps([[path, len(folder[path])] for path in paths])
    return b"".join([listing.encode(), b"\n", *map(folder.__getitem__, paths)])
