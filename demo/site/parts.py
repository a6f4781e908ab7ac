"""What a site's worker downloads, part by part: Python, the code and the model first, and the rest on demand."""

import json
import pickle
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from encdec import InputError, Translator
from encdec.challenge_set import LANGUAGES
from encdec.comparison import trio_for
from encdec.engines.pytorch import checkpoint
from encdec.engines.pytorch.network import untrained
from encdec.publishing import contents
from encdec.store import feature_file, phrase_map

from ..code_files import code_files
from ..page.findings import FINDERS
from ..page.guide.parse import Step
from ..page.resources.abilities import SITE
from ..page.resources.results import REACHING
from ..page.scene import Scene
from ..page.session import Session
from ..page.shared import BUNDLED_TASKS, Shared
from ..page.tabs.learning.pair_view import exercise
from . import runtime

Folder = dict[str, bytes]  # by path


def parts(shared: Shared, model: Folder, report: Callable[[str], object]) -> dict[str, bytes]:
    """By name. `model` has the model's files."""
    whole, packed = runtime.parts(report)
    packed |= _of_model(shared, model, shared.guide)
    # The Training run view reads the trio's records, so those come with the code.
    trio = contents.bundled_files(trio_for(shared.translator.config).values())
    records = {path: content for path, content in trio.items() if path.endswith(".json")}
    packed["code"] = code_files() | records
    packed["guide"] |= _stored("guide", [tuple(step) for step in shared.guide])
    if trio:
        packed["trio"] = {path: content for path, content in trio.items() if path not in records}
    for task in BUNDLED_TASKS:  # all that each needs is small, and is one part
        if (other := shared.for_task(task)) is not shared:
            own = _of_model(
                other, contents.model_files(other.translator, None, with_corpus=True), shared.guide
            )
            packed["guide"] |= {f"{task}/{path}": content for path, content in own.pop("guide").items()}
            packed[task] = {
                f"{task}/{path}": content for part in own.values() for path, content in part.items()
            }
            packed[task] |= contents.bundled_files(trio_for(other.translator.config).values())
    return whole | {name: _archive(folder) for name, folder in packed.items()}


def _of_model(shared: Shared, model: Folder, guide: Sequence[Step]) -> dict[str, Folder]:
    """Its files, and what a browser cannot work out from them.

    All that depends on the guide is in the small part "guide", so that a new guide changes no other.
    """
    translator = shared.translator
    packed = {"model": model | _stored("model", shared.model.languages), "untrained": _untrained(translator)}
    if (path := f"model/{phrase_map.FILE}") in model:
        packed["map"] = {path: packed["model"].pop(path)}
        packed["model"] |= _stored("pca", shared.model.pca)
        if not translator.config.looks_back:
            packed["last-states"] = _stored("last-states", shared.model.last_states)
            with suppress(InputError):  # which the view then says
                packed["components"] = _stored("components", shared.model.components)
    packed["model"] |= _stored("has-features", shared.model.has_features)
    if (path := f"model/{feature_file.FILE}") in model:
        packed["features"] = {path: packed["model"].pop(path)}
    if translator.config.languages == LANGUAGES:
        sheets = [(kind, name) for kind, finder in FINDERS.items() for name in finder.bundled]
        # As fields, since this package has another name in a checkout.
        packed["findings"] = _stored(
            "findings", {sheet: vars(shared.results.finding(*sheet)) for sheet in sheets}
        )
    packed["guide"] = {}
    if shared.model.trio:
        packed["controls"] = _controls(shared)
    if not SITE.practises(translator):
        taught = [example["settings"] for example in shared.examples.practice]
        exercises = map(exercise, _scenes(shared, "practice", [{}, *taught], guide))
        packed["guide"] |= _stored(
            "practice", {tuple(one): shared.results.practice_cache(one) for one in exercises}
        )
    return packed


def _stored(part: str, value: object) -> Folder:
    return {f"{part}.pickle": pickle.dumps(value, protocol=4)}


def _scenes(
    shared: Shared, view: str, links: Sequence[Mapping[str, Any]], guide: Sequence[Step]
) -> Iterator[Scene]:
    """Those of a view that it can draw, and the guide's. What is stored for the first stands in for any other."""
    steps = [step.settings for step in guide if step.settings.get("tab") == view]
    for link in (*links, *steps):
        session = Session(shared, {**link, "tab": view})
        with suppress(InputError):
            session.check_length()
            if session.shared is shared and shared.model.length(session.settings["text"]):
                yield session.scene()


def _untrained(translator: Translator, folder: str = "untrained", encoder_only: bool = False) -> Folder:
    module = untrained(translator.config)
    if encoder_only:  # zeros take no room in a download
        for weight in module.decoder.parameters():
            weight.detach().zero_()
    sides = translator.source_tokenizer, translator.target_tokenizer
    with tempfile.TemporaryDirectory() as scratch:
        checkpoint.save(checkpoint.Checkpoint(module, *sides), Path(scratch), "int8")
        return {f"{folder}/{path.name}": path.read_bytes() for path in Path(scratch).iterdir()}


def _controls(shared: Shared) -> Folder:
    """The untrained encoders whose reach is drawn beside that of the trained ones."""
    names, files = trio_for(shared.translator.config), Folder()
    for key in REACHING:
        files |= _untrained(shared.model.trio[key], f"controls/{names[key]}", encoder_only=True)
    return files


def _archive(folder: Mapping[str, bytes]) -> bytes:
    """A line of names and sizes, and then the files. Unzipping in Pyodide would take far more memory."""
    paths = sorted(folder)
    listing = json.dumps([[path, len(folder[path])] for path in paths])
    return b"".join([listing.encode(), b"\n", *map(folder.__getitem__, paths)])
