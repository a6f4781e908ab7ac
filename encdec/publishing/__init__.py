"""Giving a model to others: its card and licence, what stays private, writing a build, and the upload."""
