"""The records that a search has found."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, overload

from gamechest.core.registry import load
from gamechest.pdn.explorer.stored_records import restored
from gamechest.pdn.record import Record
from gamechest.render.text import counted

if TYPE_CHECKING:
    from gamechest.pdn.explorer.database import Database

_AT_A_TIME = 200


class Found(Sequence[Record]):
    """A sequence of records, each read from the index when it is asked for.

    So a search that finds every game is as quick as its count. It holds no lock between records,
    and games that are added later don't join it.
    """

    def __init__(self, database: Database, ids: Sequence[int]) -> None:
        self._database, self._ids = database, ids

    def __len__(self) -> int:
        return len(self._ids)

    @overload
    def __getitem__(self, at: int) -> Record: ...
    @overload
    def __getitem__(self, at: slice) -> list[Record]: ...
    def __getitem__(self, at: int | slice) -> Record | list[Record]:
        if isinstance(at, slice):
            return list(self._records(self._ids[at]))
        return next(self._records([self._ids[at]]))

    def __iter__(self) -> Iterator[Record]:
        return self._records(self._ids)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, (Found, list, tuple)):
            return NotImplemented
        return len(self) == len(other) and all(map(operator.eq, self, other))

    def __repr__(self) -> str:
        return f"<{counted(len(self), 'game')} of {self._database.path}>"

    def _records(self, ids: Sequence[int]) -> Iterator[Record]:
        query = "SELECT name, record FROM games JOIN kinds ON kind = kinds.id WHERE games.id = ?"
        for first in range(0, len(ids), _AT_A_TIME):
            with self._database.transaction() as connection:
                rows = [
                    connection.execute(query, [each]).fetchone()
                    for each in ids[first : first + _AT_A_TIME]
                ]
            yield from map(self._record, rows)

    def _record(self, row: tuple[str, str] | None) -> Record:
        if row is None:
            raise self._database.damaged("a game is missing")
        game = load(row[0])
        try:
            return restored(game, row[1])
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise self._database.damaged(f"a record can't be read: {error}") from None
