"""The games without chance."""
