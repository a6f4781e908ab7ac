"""The Compare tab. compare_tab.py lists its views."""
