"""The Candidates tab. candidates_tab.py lists its views."""
