"""The RNN Encoder-Decoder of Cho et al. (2014), open to inspection. Start with `encdec.load()`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from encdec.base.config import ModelConfig
from encdec.base.errors import InputError

if TYPE_CHECKING:
    from encdec.base.intervention import Intervention
    from encdec.base.results import Activations, Hypothesis, Node, SearchTree, Trace, Translation
    from encdec.loading import load
    from encdec.store.phrase_map import Neighbour, PhraseMap
    from encdec.training.run import train
    from encdec.translator import Translator

__version__ = "0.4.0"

# Imported on first use, so that `--help` and the UMAP worker do not wait for torch.
_LAZY = {
    "load": "loading",
    "train": "training.run",
    "Intervention": "base.intervention",
    "Translator": "translator",
    **dict.fromkeys(["Neighbour", "PhraseMap"], "store.phrase_map"),
    **dict.fromkeys(
        ["Activations", "Hypothesis", "Node", "SearchTree", "Trace", "Translation"], "base.results"
    ),
}

__all__ = [
    "Activations",
    "Hypothesis",
    "InputError",
    "Intervention",
    "ModelConfig",
    "Neighbour",
    "Node",
    "PhraseMap",
    "SearchTree",
    "Trace",
    "Translation",
    "Translator",
    "load",
    "train",
]


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'encdec' has no attribute {name!r}")
    return getattr(import_module(f"encdec.{_LAZY[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
