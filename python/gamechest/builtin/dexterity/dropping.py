"""What the dropping games share: a target, each seat's skill and aim, and the picture."""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from gamechest.builtin.dexterity.layout import LARGEST, place
from gamechest.builtin.dice.sheets import SheetGame
from gamechest.builtin.parts.entries import Entry
from gamechest.builtin.parts.luck import BoardGame, Drawn
from gamechest.core.position import Move
from gamechest.render import drawing
from gamechest.render.drawing import moved

if TYPE_CHECKING:
    from gamechest.builtin.dexterity.target import Target

LEAST_SCATTER = 0.05

Aim = tuple[float, float]
Drops = tuple[tuple[str, float], ...]
Zones = Iterator[tuple[str, str, Any]]
"""The members of each `Zone`, whose module needs NumPy and so loads on first use."""

_MOST_TARGETS_KEPT = 32
_targets: dict[tuple[type, str], Target] = {}


def _for_each_seat(entry: Entry, players: int, is_one: bool) -> list[Entry]:
    return [entry] * players if is_one else entry.items(players, players)


def _listed(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value


def _read_scatters(value: Any, players: int) -> list[float]:
    entries = _for_each_seat(Entry(value, "scatter"), players, not isinstance(value, (list, tuple)))
    return [entry.real(LEAST_SCATTER, LARGEST) for entry in entries]


def _read_aims(value: Any, players: int) -> list[list[float] | None]:
    is_one = not isinstance(value, (list, tuple)) or not any(
        each is None or isinstance(each, (list, tuple)) for each in value
    )
    return [
        None if entry.value is None else [place(each) for each in entry.items(2, 2)]
        for entry in _for_each_seat(Entry(value, "aim"), players, is_one)
    ]


class DroppingGame(BoardGame, SheetGame):
    """`drops[seat]` is the chance of each result, from `scatters[seat]` and `aims[seat]`."""

    kind: ClassVar[str | None] = "dexterity"
    assumptions: ClassVar[Sequence[str]] = (
        "The target's layout and sizes are a reconstruction; board= replaces them.",
        "A marker's centre lands with a normal scatter about the aim. scatter= is its standard "
        "deviation along each axis, in inches, and aim= defaults to the best point for that "
        "scatter.",
        "A marker is off the field when its centre is. Each is judged alone, as if the earlier "
        "ones had been picked up.",
    )
    action = "drop"
    default_scatter: ClassVar[float] = 1.5
    miss: ClassVar[str] = "miss"
    off: ClassVar[str] = "off"
    ground: ClassVar[str] = "white"
    table_size: ClassVar[tuple[float, float]] = (420, 300)

    def __init__(self, scatter: Any = None, aim: Any = None, **options: Any) -> None:
        super().__init__(**options)
        self.marker_radius: float = self.board["marker"] / 2
        self.target = self._shared_target()
        self.scatters: Sequence[float] = scatter or [self.default_scatter] * self.players
        given = aim or [None] * self.players
        self.aims: list[Aim] = [
            self.target.best_aim(each, "score", self.worth)
            if point is None
            else (point[0], point[1])
            for each, point in zip(self.scatters, given, strict=True)
        ]
        self.drops = list(map(self.drops_at, self.aims, self.scatters))

    def _shared_target(self) -> Target:
        """A target remembers its aims, which spares the search when a game is loaded again."""
        from gamechest.builtin.dexterity.target import Target
        from gamechest.builtin.dexterity.zones import Field

        key, sizes = (type(self), repr(self.board)), self.board["field"]
        if (target := _targets.get(key)) is None:
            side = sizes.get("diamond")
            field = Field(side, side, diamond=True) if side else Field(**sizes)
            if len(_targets) >= _MOST_TARGETS_KEPT:
                _targets.clear()
            target = _targets[key] = Target(field, self.zones(), self.miss, self.off)
        return target

    @classmethod
    def resolve_options(cls, options: dict[str, Any]) -> dict[str, Any]:
        for name, read in (("scatter", _read_scatters), ("aim", _read_aims)):
            if options[name] is not None:
                options = options | {name: read(_listed(options[name]), options["players"])}
        return super().resolve_options(options)

    @abstractmethod
    def zones(self) -> Zones:
        """Where a marker's centre must land for each result, by the game's own test."""

    @abstractmethod
    def shapes_picture(self, scale: float) -> Iterable[str]:
        """The board's shapes about (0, 0), at `scale` to the inch, with y downward."""

    def points(self, result: str) -> int:
        """What a result scores: by default the number that ends its name, as in `ring 15`."""
        last = result.rpartition(" ")[2]
        return int(last) if last.isdigit() else 0

    def worth(self, chances: Mapping[str, Any]) -> Any:
        """What the default aim makes the most of, given arrays of chances."""
        return sum(self.points(result) * chance for result, chance in chances.items())

    def drops_at(self, aim: Aim, scatter: float) -> Drops:
        """The chance of each result."""
        return tuple(self.target.chances(aim, scatter).items())

    def chances(self, state: Any) -> Drops:
        return self.drops[self.active_seat(state) or 0]

    def all_moves(self) -> list[Move]:
        return list(self.target.results)

    def read_move(self, state: Any, text: str) -> Move | None:
        """A result may be given as its points, if no other has the same."""
        worth = [each for each in self.target.results if str(self.points(each)) == text.strip()]
        return worth[0] if len(worth) == 1 else self.miss if self.miss in worth else None

    def current_aim(self, state: Any, seat: int) -> Aim:
        """Where the next marker is aimed."""
        return self.aims[seat]

    def table_picture(self, state: Any) -> Iterator[str]:
        field, (width, height) = self.target.field, self.table_size
        stretch = math.sqrt(2) if field.diamond else 1
        scale = min((width - 4) / field.width, (height - 4) / field.height) / stretch
        x, y = field.width * stretch * scale / 2, field.height * stretch * scale / 2
        if field.diamond:
            ground = drawing.polygon([(0, -y), (x, 0), (0, y), (-x, 0)], self.ground)
        else:
            ground = drawing.rect(-x, -y, 2 * x, 2 * y, self.ground, rx=4)
        parts = [ground, *self.shapes_picture(scale)]
        if (seat := self.active_seat(state)) is not None:
            right, up = self.current_aim(state, seat)
            parts.append(moved(right * scale, -up * scale, *self._sight(seat, scale)))
        yield moved(width / 2, height / 2, *parts)

    def board_picture(self, state: Any) -> Drawn:
        width, height, parts = super().board_picture(state)
        if (seat := self.active_seat(state)) is None:
            return width, height, parts
        key = (
            f"The dashed ring is a marker where {self.seat_names()[seat]} aims; "
            f"it lands with a scatter of {self.scatters[seat]:g} inches."
        )
        return width, height + 16, [*parts, drawing.text(width / 2, height + 2, key, 10)]

    def _sight(self, seat: int, scale: float) -> Iterator[str]:
        """A dashed marker on the aim point."""
        radius = self.marker_radius * scale
        yield drawing.circle(0, 0, radius, "none", stroke="white", stroke_width=5)
        yield drawing.circle(
            0, 0, radius, "none", stroke=self.paint(seat), stroke_width=3, stroke_dasharray="5 3"
        )
