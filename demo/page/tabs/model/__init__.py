"""The Model tab. model_tab.py lists its views."""
