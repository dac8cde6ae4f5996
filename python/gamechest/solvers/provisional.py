"""A solution whose outcome is proven, and whose other fields are worked out when first read."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from gamechest.core.solution import Solution

_MOVE_FIELDS = ("best_moves", "_best_moves_complete", "_line")


class ProvisionalSolution(Solution):
    """Its pending fields are left unset, so that reading one comes to `__getattr__`."""

    __slots__ = ("_draft", "_is_final", "_pending", "_refine")

    def __init__(
        self, draft: Solution, refine: Callable[[], Solution | None], lacks_distance: bool
    ) -> None:
        self._draft, self._refine, self._is_final = draft, refine, False
        self._pending = (*_MOVE_FIELDS, "distance") if lacks_distance else _MOVE_FIELDS
        for name in set(Solution.__slots__) - set(self._pending):
            setattr(self, name, getattr(draft, name))

    def __getattr__(self, name: str) -> Any:
        if name in self.__slots__ or name not in self._pending:
            raise AttributeError(f"'Solution' object has no attribute {name!r}")
        final = self._draft = self._refine() or self._draft
        for each in (*self._pending, "method", "nodes"):
            setattr(self, each, getattr(final, each))
        self._is_final = True
        return getattr(final, name)

    def __reduce__(self) -> tuple[Any, ...]:
        state = {"_line": self.line} | {name: getattr(self, name) for name in Solution.__slots__}
        return Solution, (self.position, self.status, self.method), (None, state)

    def to_dict(self) -> dict[str, Any]:
        self.best_moves  # noqa: B018 - so that `method` and `nodes` are final when they are read
        return super().to_dict()

    def __repr__(self) -> str:
        if self._is_final:
            return repr(self._draft)
        return f"Solution(status={self.status!r}, outcome={self.outcome!r}, method={self.method!r})"
