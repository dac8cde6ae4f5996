"""Pachisi's cross: where the men stand, and how one of them moves.

A man's place is his progress along his own route: -1 waiting, 0 on his starting point, then the
ring, his home path and HOME. A seat's men are kept in rising order.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from gamechest.builtin.parts.entries import Entry

WAITING = -1
ELSEWHERE = -2
BONUS = 8
_ARMS_USED = {2: (0, 2), 3: (0, 1, 2), 4: (0, 1, 2, 3)}

Men = tuple[tuple[int, ...], ...]


def read_cross(entry: Entry) -> dict[str, Any]:
    """The rows in an arm, how far past its tip a starting point is, and the diamonds after that."""
    entries = entry.table(["arm", "start", "diamonds"])
    arm = entries["arm"].number(3, 20)
    diamonds = {each.number(0, 2 * arm) for each in entries["diamonds"].items(0, 2 * arm + 1)}
    return {"arm": arm, "start": entries["start"].number(1, arm), "diamonds": sorted(diamonds)}


class Cross:
    """The board for some number of players."""

    def __init__(self, board: Mapping[str, Any], players: int) -> None:
        self.arm: int = board["arm"]
        self.past_tip: int = board["start"]
        self.side = 2 * self.arm + 1
        self.ring = 4 * self.side
        self.arms = _ARMS_USED[players]
        self.last_on_ring = self.ring - self.past_tip
        self.home: int = self.last_on_ring + self.arm
        self.diamonds = frozenset(
            at for at in range(self.ring) if at % self.side in board["diamonds"]
        )
        self.seen = [
            [self._seen(seat, other) for other in range(players)] for seat in range(players)
        ]
        """`[seat][other][place]`: where the other's man is on the seat's route, or `ELSEWHERE`."""

    def _seen(self, seat: int, other: int) -> list[int]:
        ahead = (self.arms[other] - self.arms[seat]) * self.side
        if seat == other:
            places = list(range(self.home))
        else:
            on_ring = ((place + ahead) % self.ring for place in range(self.last_on_ring + 1))
            places = [at if at <= self.last_on_ring else ELSEWHERE for at in on_ring]
        # The last entry serves the index WAITING.
        return places + [ELSEWHERE] * (self.home + 2 - len(places))

    def occupied(self, men: Men, seat: int) -> list[int]:
        """The place on a seat's route of every man who stands on it."""
        return [
            at
            for seen, theirs in zip(self.seen[seat], men, strict=True)
            for place in theirs
            if (at := seen[place]) >= 0
        ]

    def lowest_places(self, men: Men) -> Men:
        """How far back each man may yet be: waiting if he can be taken, and else where he is."""
        while True:
            lowest = tuple(
                tuple(sorted(WAITING if self._can_be_taken(men, seat, at) else at for at in own))
                for seat, own in enumerate(men)
            )
            if lowest == men:
                return men
            men = lowest

    def _can_be_taken(self, men: Men, seat: int, place: int) -> bool:
        """Whether an opponent is behind some unsafe space that this man has yet to leave."""
        return any(
            (target := self.seen[other][seat][at]) > theirs[0]
            and (target == 0 or target not in self.diamonds)
            for other, theirs in enumerate(men)
            if other != seat
            for at in range(max(place, 0), self.last_on_ring + 1)
        )

    def can_go(self, start: int, end: int, blockades: list[int]) -> bool:
        """Whether a man may go from one place to another."""
        for blockade in blockades:
            if start < blockade <= end:
                return False
        return end <= self.home

    def moved(self, men: Men, seat: int, start: int, end: int) -> tuple[Men, int]:
        """The men after a legal move with its captures, and where the mover ends up."""
        after, occupied = list(men), self.occupied(men, seat)
        while end in occupied and end not in men[seat] and (end == 0 or end not in self.diamonds):
            for other, seen in enumerate(self.seen[seat]):
                left = (WAITING if seen[place] == end else place for place in after[other])
                after[other] = tuple(sorted(left))
            if not self.can_go(end, end + BONUS, blockades_in(occupied)):
                break
            end += BONUS
        own = list(men[seat])
        own[own.index(start)] = end
        after[seat] = tuple(sorted(own))
        return tuple(after), end


def blockades_in(occupied: list[int]) -> list[int]:
    """The places that hold two men."""
    places = set(occupied)
    return [at for at in places if occupied.count(at) > 1] if len(places) < len(occupied) else []
