"""Pictures of learning: what the network says, how its gates stand and where phrases lie, as training goes on."""

from dataclasses import asdict, dataclass
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from encdec.base.text import word_spans
from encdec.mapping import collection
from encdec.store.records import LEARNING, read_record, write_record
from encdec.training.data.mix import Mix
from encdec.training.state import State

MAP_PHRASES = 1000
GRID = 1000  # positions are whole numbers, within about this much of zero
_ENGLISH = [
    "Good morning.",
    "I love you.",
    "Where is the station?",
    "The cat follows the bird.",
    "The bird follows the cat.",
    "Nadia has 52 books.",
]


@dataclass(frozen=True)
class Watched:
    phrases: list[str]  # translated in every frame
    map_phrases: list[str]
    categories: list[str]

    @classmethod
    def of(cls, mix: Mix, language: str) -> "Watched":
        """The project's own phrases where they fit, so that a shared model quotes none of its corpus."""
        if language == "en":
            own, phrases = collection(["free", "families"]), _ENGLISH  # those that saved runs have watched
            rows = list(zip(own.phrases, own.labels, strict=True))
        else:
            sources = sorted(dict.fromkeys(s for s, _ in mix.dev), key=lambda s: len(word_spans(s)))
            phrases = sources[: len(sources) // 2 + 1 : len(sources) // 10 + 1]
            seen = dict.fromkeys(source for part in mix.parts for source, _ in part.pairs)
            rows = [(source, f"{min(len(word_spans(source)) // 4, 4) * 4}+ words") for source in seen]
        rows = Random(0).sample(rows, min(len(rows), MAP_PHRASES))
        return cls(phrases, [phrase for phrase, _ in rows], [label for _, label in rows])


def begin(state: State, watched: Watched, start_from: Path | None) -> None:
    """A run that goes on from a model adds to that model's frames, if they show the same phrases."""
    earlier = read_record(start_from, LEARNING)
    if all(earlier.get(key) == value for key, value in asdict(watched).items()):
        state.position.frames = earlier["frames"]
    else:
        observe(state, watched)


def is_due(state: State) -> bool:
    """1, 2, 4, 8 … steps after the first frame, which no change of budget moves."""
    frames = state.position.frames
    since = _steps(state) - (frames[0]["step"] if frames else 0)
    return since & (since - 1) == 0


def observe(state: State, watched: Watched) -> None:
    state.position.frames.append(_frame(state, watched))


def write(state: State, watched: Watched, out: Path) -> None:
    frames = [*state.position.frames, _frame(state, watched)]
    write_record(out, LEARNING, asdict(watched) | {"frames": frames}, compact=True)


def _steps(state: State) -> int:
    """Counted from the first round."""
    steps, record = state.position.step, state.earlier
    while "steps" in record:
        steps, record = steps + record["steps"], record.get("earlier", {})
    return steps


def _frame(state: State, watched: Watched) -> dict[str, Any]:
    saved, before = state.checkpoint, state.position.frames
    translator = saved.translator()
    traces = [translator.trace(phrase) for phrase in watched.phrases]
    gates = {
        f"{side} {letter}": np.concatenate([getattr(getattr(trace, side), gate) for trace in traces])
        for side in ("encoder", "decoder")
        for letter, gate in (("z", "update"), ("r", "reset"))
        if translator.config.gated
    }
    vectors = (
        None if translator.config.looks_back else translator.embed(watched.map_phrases)
    )  # it has no one c
    return {
        "step": _steps(state),
        "translations": [result.text for result in translator.translate_batch(watched.phrases)],
        "gates": {name: np.quantile(x, [0.1, 0.5, 0.9]).round(3).tolist() for name, x in gates.items()},
        "points": [] if vectors is None else _flatten(vectors, before[-1]["points"] if before else None),
    }


def _flatten(vectors: NDArray[np.floating], before: list[list[int]] | None) -> list[list[int]]:
    """The first two principal components, as x and y lists, turned to lie closest to the frame before."""
    left, sizes, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    points = np.pad(left[:, :2] * sizes[:2], [(0, 0), (0, 2 - len(sizes[:2]))])
    if before:
        u, _, v = np.linalg.svd(points.T @ np.transpose(before))
        points = points @ u @ v
    return (points.T * GRID / (np.abs(points).max() or 1)).round().astype(int).tolist()
