"""The Learning tab."""

from ...scene import Tab
from . import attention_view, pair_view, training_view

TAB = Tab("Learning", [pair_view.VIEW, training_view.VIEW, attention_view.VIEW])
