"""Entries that are looked at, not played."""
