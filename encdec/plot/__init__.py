"""Results in, Plotly figures out, for the page and for notebooks. Importing this loads neither torch nor Gradio."""

from encdec.plot.figures import (
    attention,
    candidates,
    gates,
    intervention,
    network,
    occlusion,
    reach,
    search_tree,
)
from encdec.plot.map_charts import phrase_map

__all__ = [
    "attention",
    "candidates",
    "gates",
    "intervention",
    "network",
    "occlusion",
    "phrase_map",
    "reach",
    "search_tree",
]
