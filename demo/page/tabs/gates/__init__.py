"""The Gates tab. gates_tab.py lists its views."""
