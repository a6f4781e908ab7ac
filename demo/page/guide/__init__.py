"""The guide: parse.py reads its steps, check.py tries them on the page, and dock.py draws the open one."""
