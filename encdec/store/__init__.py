"""A model's folder: its files, written atomically, and their download."""
