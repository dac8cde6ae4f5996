"""Timing move generators, ours or a user's, and guarding them against slowing down."""
