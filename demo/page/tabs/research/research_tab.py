"""The Research tab."""

from ...scene import Tab
from . import phrases_view, sheet_view, time_scales_view

TAB = Tab("Research", [phrases_view.VIEW, sheet_view.VIEW, time_scales_view.VIEW])
