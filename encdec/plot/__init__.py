"""Results in, Plotly figures out, for the page and for notebooks. Importing this loads neither torch nor Gradio."""

from encdec.plot.map_charts import phrase_map

__all__ = ["phrase_map"]
