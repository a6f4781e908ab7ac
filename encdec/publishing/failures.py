"""Where a model fails, for its card: what holds of any such network, and what its own scores show."""

from collections.abc import Iterator
from typing import Any

from encdec.base.config import ModelConfig

WEAK = 0.8  # a kind of input with a smaller share right is listed
FEWEST, FALL = 30, 5  # sources of a length, and points of chrF, for a fall with length to be listed


def failures(config: ModelConfig, scores: dict[str, Any]) -> list[str]:
    """Paragraphs: what holds of any such network, and then what was measured."""
    limit = "" if config.looks_back else ": all of it must fit in one vector"
    always = (
        f"- Long input{limit}. It was trained on sources of up to about {config.trained_length} tokens.\n"
        "- Text unlike its training data, whose biases it repeats. Do not rely on its translations."
    )
    measured = "\n".join(f"- {line}" for line in (*_kinds(scores), *_lengths(scores)))
    return [always, "Its scores show these weaknesses:", measured] if measured else [always]


def _kinds(scores: dict[str, Any]) -> Iterator[str]:
    kinds = {kind["kind"]: kind for result in scores.values() for kind in result.get("kinds", [])}
    for name, kind in sorted(kinds.items(), key=lambda item: item[1]["right"] / item[1]["total"]):
        if kind["right"] < WEAK * kind["total"]:
            yield f"{name.capitalize()}: {kind['total'] - kind['right']} of {kind['total']} are wrong."


def _lengths(scores: dict[str, Any]) -> Iterator[str]:
    for name, result in scores.items():
        if groups := [group for group in result.get("by_length", []) if group["sources"] >= FEWEST]:
            best, longest = max(groups, key=lambda group: group["chrf"]), groups[-1]
            if best["chrf"] - longest["chrf"] >= FALL:
                yield (
                    f"On {name}, chrF falls from {best['chrf']:.0f} at {best['words']} words "
                    f"to {longest['chrf']:.0f} at {longest['words']}."
                )
