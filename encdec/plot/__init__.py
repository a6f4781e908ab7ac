"""Results in, Plotly figures out, for the page and for notebooks. Importing this loads neither torch nor Gradio."""

from encdec.plot.figures import candidates, gates, intervention, network, occlusion, search_tree
from encdec.plot.map_charts import phrase_map

__all__ = ["candidates", "gates", "intervention", "network", "occlusion", "phrase_map", "search_tree"]
