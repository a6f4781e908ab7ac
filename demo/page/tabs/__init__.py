"""The tabs, in order. Each is a `scene.Tab` in a folder of its own, and the first is the one that opens."""

from .candidates import candidates_tab
from .gates import gates_tab
from .learning import learning_tab
from .network import network_tab
from .phrase_map import map_tab
from .research import research_tab

TABS = [
    network_tab.TAB,
    candidates_tab.TAB,
    gates_tab.TAB,
    map_tab.TAB,
    learning_tab.TAB,
    research_tab.TAB,
]
VIEWS = {view.key: view for tab in TABS for view in tab.views}
TAB_OF = {view.key: tab for tab in TABS for view in tab.views}
# Every name that `tab` takes, with the view that it opens and whatever else it sets.
PLACES = {
    name: {**shown, "tab": view.key}
    for view in VIEWS.values()
    for name, shown in {view.key: {}, **view.sections}.items()
}
