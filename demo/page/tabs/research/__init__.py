"""The Research tab. research_tab.py lists its views."""
