"""What a run learns from: the mix and its ingredients."""
