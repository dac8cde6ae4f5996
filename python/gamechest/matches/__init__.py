"""Matches between engines, and the Hub protocol that they speak."""
