"""The opening explorer and game search: an SQLite index of PDN records."""
