"""The networks over NumPy alone, which is all that a browser has."""
