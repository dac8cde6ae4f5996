"""The check that a board can be finished."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

Place = TypeVar("Place", bound=Hashable)


def places_on_the_way(
    start: Place,
    following: Callable[[Place], Iterable[Place]],
    is_goal: Callable[[Place], bool],
    describe: Callable[[Place], str],
) -> set[Place]:
    """Everywhere that a marker can get to. Raises `ValueError` if one of them is a trap."""
    places, sources = [start], defaultdict[Place, list[Place]](list, {start: []})
    for place in places:
        for target in () if is_goal(place) else following(place):
            if target not in sources:
                places.append(target)
            sources[target].append(place)
    waiting = list(filter(is_goal, places))
    hopeful = set(waiting)
    while waiting:
        found = set(sources[waiting.pop()]) - hopeful
        hopeful |= found
        waiting += found
    for place in places:
        if place not in hopeful:
            raise ValueError(
                f"the game can't be finished: no rolls or spins lead from {describe(place)} "
                "to the goal"
            )
    return hopeful
