"""Training a small network from nothing, in seconds and with no torch, so that a browser can do it too."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from encdec.playground.loop import Playground

__all__ = ["Playground"]


def __getattr__(name: str) -> Any:
    """Imported on first use, so that a page that only lists the tasks does not wait for autograd."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("encdec.playground.loop"), name)
