"""The Phrase map tab."""

from ...scene import Tab
from ..inside import inside_view
from . import map_view

TAB = Tab("Phrase map", [map_view.VIEW, inside_view.VIEW])
