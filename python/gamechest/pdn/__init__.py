"""Read, write, index, annotate and check games and problems in Portable Draughts Notation 3.0."""

from gamechest.pdn.explorer.index import Index
from gamechest.pdn.reader import read
from gamechest.pdn.record import Annotation, Line, Record, RecordError
from gamechest.pdn.review.annotated import annotate
from gamechest.pdn.review.problems import check
from gamechest.pdn.writer import write

__all__ = [
    "Annotation",
    "Index",
    "Line",
    "Record",
    "RecordError",
    "annotate",
    "check",
    "read",
    "write",
]
