"""The games where a marker is dropped or flicked at a target."""
