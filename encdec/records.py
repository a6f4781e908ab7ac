"""The JSON files beside a model: how it was trained, how it scored, and its examples."""

import json
from pathlib import Path
from typing import Any

from encdec.errors import InputError
from encdec.storage import write_files

TRAINING, EVALUATION, EXAMPLES = "training.json", "evaluation.json", "examples.json"


def read_record(folder: Path | None, name: str) -> dict[str, Any]:
    """Empty if the model has no such file."""
    if folder is None or not (folder / name).is_file():
        return {}
    try:
        return dict(json.loads((folder / name).read_bytes()))
    except (ValueError, TypeError) as error:
        raise InputError(f"{folder / name} is damaged ({error}). Restore it or delete it.") from error


def write_record(folder: Path, name: str, record: dict[str, Any]) -> None:
    write_files(folder, {name: json.dumps(record, indent=1, ensure_ascii=False) + "\n"})


def read_scores(folder: Path | None, fingerprint: str) -> dict[str, Any]:
    """Scores by the name of their test set. Those of other weights are never returned."""
    record = read_record(folder, EVALUATION)
    return record["sets"] if record.get("weights") == fingerprint else {}


def add_scores(folder: Path, fingerprint: str, name: str, scores: dict[str, Any]) -> None:
    write_record(
        folder,
        EVALUATION,
        {"weights": fingerprint, "sets": read_scores(folder, fingerprint) | {name: scores}},
    )
