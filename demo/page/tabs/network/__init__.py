"""The Network tab. network_tab.py lists its views."""
