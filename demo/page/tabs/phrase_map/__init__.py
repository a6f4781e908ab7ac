"""The Phrase map tab. map_tab.py lists its views."""
