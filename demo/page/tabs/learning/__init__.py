"""The Learning tab. learning_tab.py lists its views."""
