"""The Experiments tab. experiments_tab.py lists its views."""
