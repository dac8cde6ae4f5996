"""Judging the moves of a record, and the page that shows them."""
