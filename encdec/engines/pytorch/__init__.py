"""The networks as PyTorch modules: for training and gradients, and for decoding on any device."""
