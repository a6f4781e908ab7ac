"""The arithmetic under the equations of `encdec.model`: PyTorch, or NumPy alone for a browser."""
