"""The view Inside c: several ways to edit one vector, and what the decoder writes from it."""
