"""The Candidates tab."""

from ...scene import Tab
from . import list_view, tree_view

TAB = Tab("Candidates", [list_view.VIEW, tree_view.VIEW])
