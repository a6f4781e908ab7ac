"""The quick training step for a GPU. Only `fused.py` and `kernels.py` need Triton, and they load on first use."""
