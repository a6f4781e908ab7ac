"""The Playground: a small network that a visitor trains from nothing."""
