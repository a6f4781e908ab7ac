"""Giving a model to others: its card, a Space, and the upload."""
