"""Read, write, annotate and check games and problems in Portable Draughts Notation 3.0, type 21."""

from gamechest.annotate.annotated import annotate
from gamechest.annotate.problems import check
from gamechest.records.reader import read
from gamechest.records.record import Annotation, Line, Record, RecordError
from gamechest.records.writer import write

__all__ = ["Annotation", "Line", "Record", "RecordError", "annotate", "check", "read", "write"]
