"""Training the bundled models from scratch, on a GPU: a teacher translates English, and the network learns from it."""
