"""The most that a record may hold. They keep memory flat, whatever a file contains."""

LONGEST_TOKEN = 65_536
"""Characters in one comment, tag or word."""

DEEPEST_NESTING = 64
"""Variations inside variations."""

LONGEST_RECORD = 1_000_000
"""Characters in one record."""

MOST_TEXT_BETWEEN = 500_000
"""Characters between two records."""

TOO_MUCH_TEXT = (
    f"the text outside the record is longer than the limit of {MOST_TEXT_BETWEEN:,} characters"
)
TOO_LONG = f"is longer than the limit of {LONGEST_TOKEN:,} characters"
TOO_DEEP = f"variations are nested deeper than the limit of {DEEPEST_NESTING}"
TOO_LARGE = f"the record is longer than the limit of {LONGEST_RECORD:,} characters"
