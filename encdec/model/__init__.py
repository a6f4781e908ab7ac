"""Networks and what drives them, over token ids."""
