"""Positions set as puzzles."""
