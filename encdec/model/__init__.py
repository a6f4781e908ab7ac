"""The equations and what drives them, over token ids. No engine is imported here."""
