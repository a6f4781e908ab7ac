"""Results in, Plotly figures out, for the page and for notebooks. Importing this loads neither torch nor Gradio."""

from encdec.plot.figures import (
    attention,
    candidates,
    gates,
    intervention,
    network,
    occlusion,
    probe,
    reach,
    search_tree,
    study,
    sweep,
)
from encdec.plot.notebook_map import phrase_map

__all__ = [
    "attention",
    "candidates",
    "gates",
    "intervention",
    "network",
    "occlusion",
    "phrase_map",
    "probe",
    "reach",
    "search_tree",
    "study",
    "sweep",
]
