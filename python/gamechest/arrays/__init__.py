"""Many positions at once, as NumPy arrays."""
