"""Read, write and annotate checkers games in Portable Draughts Notation 3.0, game type 21."""

from gamechest.annotate.annotated import annotate
from gamechest.records.reader import read
from gamechest.records.record import Annotation, Line, Record, RecordError
from gamechest.records.writer import write

__all__ = ["Annotation", "Line", "Record", "RecordError", "annotate", "read", "write"]
