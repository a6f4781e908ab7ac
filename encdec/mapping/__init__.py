"""Maps of phrases. The names here are imported on first use, so that UMAP's worker does not wait for torch."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from encdec.mapping.build import Labelled, build_map, collection, nearest_words, word_embeddings

__all__ = ["Labelled", "build_map", "collection", "nearest_words", "word_embeddings"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("encdec.mapping.build"), name)
