"""A property that is worked out once for each object."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import cached_property
from typing import Any, TypeVar

Value = TypeVar("Value")


def lazy(make: Callable[[Any], Value]) -> "cached_property[Value]":
    """`cached_property` without Python 3.11's lock, by which one slow object holds up every other of its class."""
    made = cached_property(make)
    vars(made)["lock"] = nullcontext()
    return made
