"""The Learning tab."""

from ...scene import Tab
from . import attention_view, pair_view, training_view
from .playground import view as playground

TAB = Tab("Learning", [playground.VIEW, pair_view.VIEW, training_view.VIEW, attention_view.VIEW])
