"""Odds and best play for every game that is written as `Rules`."""
