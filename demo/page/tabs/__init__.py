"""The tabs, in order. Each is a `scene.Tab` in a module of its own, and the first is the one that opens."""

from . import (
    candidates_tab,
    compare_tab,
    experiments_tab,
    gates_tab,
    learning_tab,
    map_tab,
    model_tab,
    network_tab,
)

TABS = [
    network_tab.TAB,
    candidates_tab.TAB,
    gates_tab.TAB,
    map_tab.TAB,
    experiments_tab.TAB,
    learning_tab.TAB,
    compare_tab.TAB,
    model_tab.TAB,
]
VIEWS = {view.key: view for tab in TABS for view in tab.views}
TAB_OF = {view.key: tab for tab in TABS for view in tab.views}
