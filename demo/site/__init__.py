"""The static host: a folder of plain files, whose Python runs in the visitor's browser."""
