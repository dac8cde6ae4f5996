"""Read and write checkers games in Portable Draughts Notation 3.0, game type 21."""

from gamechest.pdn.reader import read
from gamechest.pdn.record import Annotation, Line, Record, RecordError
from gamechest.pdn.writer import write

__all__ = ["Annotation", "Line", "Record", "RecordError", "read", "write"]
