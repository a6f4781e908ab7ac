"""The Gates tab. gates_tab.py has its one view."""
