"""Pictures of learning: what the network says, how its gates stand and where phrases lie, as training goes on."""

from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from encdec.base.text import word_spans
from encdec.mapping import collection
from encdec.publishing.privacy import SMALL_CORPUS
from encdec.store import origins
from encdec.store.records import LEARNING, read_record, write_record
from encdec.training.data.mix import Mix
from encdec.training.recitation import Targets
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
    origin: str  # of both lists
    targets: Targets  # which a frame's translations may recite

    @classmethod
    def of(cls, mix: Mix, language: str) -> "Watched":
        """The project's own phrases where they fit, so that a shared model quotes none of its corpus."""
        if language == "en":
            own, phrases = collection(["free", "families"]), _ENGLISH  # those that saved runs have watched
            rows, origin = list(zip(own.phrases, own.labels, strict=True)), origins.GIVEN
        else:
            sources = sorted(dict.fromkeys(s for s, _ in mix.dev), key=lambda s: len(word_spans(s)))
            phrases = sources[: len(sources) // 2 + 1 : len(sources) // 10 + 1]
            seen = dict.fromkeys(source for part in mix.parts for source, _ in part.pairs)
            rows = [(source, f"{min(len(word_spans(source)) // 4, 4) * 4}+ words") for source in seen]
            origin = origins.CORPUS
        rows = Random(0).sample(rows, min(len(rows), MAP_PHRASES))
        # A large corpus holds most short sentences, so writing one of them gives nothing away.
        is_small = sum(map(len, mix.parts)) < SMALL_CORPUS
        targets = Targets([pair for part in mix.parts for pair in part.pairs] if is_small else [])
        return cls(phrases, [phrase for phrase, _ in rows], [label for _, label in rows], origin, targets)

    def lists(self) -> dict[str, list[str]]:
        """As the record of learning holds them."""
        return {"phrases": self.phrases, "map_phrases": self.map_phrases, "categories": self.categories}


def begin(state: State, watched: Watched, start_from: Path | None) -> None:
    """A run that goes on from a model adds to that model's frames, if they show the same phrases."""
    earlier = read_record(start_from, LEARNING)
    if all(earlier.get(key) == value for key, value in watched.lists().items()):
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
    origin = origins.CORPUS if any(frame.get("recites") for frame in frames) else watched.origin
    write_record(out, LEARNING, {"origin": origin, **watched.lists(), "frames": frames}, compact=True)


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
    translations = [result.text for result in translator.translate_batch(watched.phrases, n_best=1)]
    return {
        "step": _steps(state),
        **({"loss": round(state.losses[-1], 4)} if state.losses else {}),  # of the step's own batch
        "translations": translations,
        "recites": any(map(watched.targets.is_recited, watched.phrases, translations)),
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
