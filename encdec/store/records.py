"""The JSON files beside a model: how it was trained, how it scored, its examples, and when to doubt it."""

import json
from pathlib import Path
from typing import Any

from encdec.base.errors import InputError
from encdec.store.disk import write_files

TRAINING, EVALUATION, EXAMPLES = "training.json", "evaluation.json", "examples.json"
DOUBT = "doubt.json"
LEARNING = "learning.json"
CHALLENGE_SET = "kinds of input"  # the name that the challenge set's scores are stored under


def read_record(folder: Path | None, name: str) -> dict[str, Any]:
    """Empty if the model has no such file."""
    if folder is None or not (folder / name).is_file():
        return {}
    try:
        return dict(json.loads((folder / name).read_bytes()))
    except (ValueError, TypeError) as error:
        raise InputError(f"{folder / name} is damaged ({error}). Restore it or delete it.") from error


def write_record(folder: Path, name: str, record: dict[str, Any], compact: bool = False) -> None:
    write_files(folder, {name: json.dumps(record, indent=None if compact else 1, ensure_ascii=False) + "\n"})


def training_rounds(folder: Path | None) -> list[dict[str, Any]]:
    """The training records of a model and of those it was started from, the first first."""
    rounds, record = list[dict[str, Any]](), read_record(folder, TRAINING)
    while "steps" in record:
        rounds.insert(0, record)
        record = record.get("earlier", {})
    return rounds


def training_data(rounds: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The parts of every round's mix. One that a later round repeats is listed as it last stood."""
    parts: list[dict[str, Any]] = []
    for record in rounds:
        again = {_identity(part) for part in record["data"]}
        parts = [part for part in parts if _identity(part) not in again] + record["data"]
    return parts


def _identity(part: dict[str, Any]) -> tuple[str, str | int]:
    return part["name"], part["credit"] or part["pairs"]  # a file's name alone says too little


def training_history(rounds: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Every round's dev measurements, with steps, minutes and tokens counted from the first."""
    history, before = [], {"step": 0, "minutes": 0, "tokens": 0}
    for number, record in enumerate(rounds, 1):
        history += [
            row | {k: row[k] + n for k, n in before.items()} | {"round": number, "dev": record.get("dev", "")}
            for row in record["history"]
        ]
        before = {key: history[-1][key] for key in before}
    return history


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
