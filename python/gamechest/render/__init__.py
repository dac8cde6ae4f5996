"""Pictures, pages and wording, made through the public API alone."""
