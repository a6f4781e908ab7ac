"""The Gradio host: its requests, its workers and its Web API."""
