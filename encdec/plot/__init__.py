"""Results in, Plotly figures out, for the page and for notebooks. Importing this loads neither torch nor Gradio."""
