"""Races in which the markers never touch."""
