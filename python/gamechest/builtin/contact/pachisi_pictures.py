"""Pachisi's board as text and as SVG. A cell is x + iy from the centre, with y downward."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from gamechest.render.drawing import Picture
from gamechest.builtin.contact.pachisi_board import WAITING, Cross, Men
from gamechest.render import drawing

_CELL = 28
_TINTS = {"red": "#f0b4ac", "blue": "#b0c8ec", "yellow": "#f8e6a0", "green": "#b0dcb4"}


def _cell(cross: Cross, arm: int, place: int) -> complex:
    """Where a place is on the route from an arm. Arm 0 points down; the others follow the men."""
    tip = cross.arm + 1
    if place > cross.last_on_ring:
        cell = 1j * (tip - (place - cross.last_on_ring))
    else:
        arms_passed, along = divmod(place + cross.past_tip, cross.side)
        arm += arms_passed
        if along <= cross.arm:
            cell = 1 + 1j * (tip + 1 - along) if along else 1j * tip
        else:
            cell = along - cross.arm + 1 + 1j
    return complex(cell * (1, -1j, -1, 1j)[arm % 4])


def _standing(cross: Cross, names: Sequence[str], men: Men) -> dict[complex, list[str]]:
    cells = defaultdict(list)
    for arm, name, own in zip(cross.arms, names, men, strict=True):
        for place in own:
            if WAITING < place < cross.home:
                cells[_cell(cross, arm, place)].append(name)
    return cells


def _spaces(cross: Cross) -> Iterator[tuple[int, int, complex]]:
    """Each space once: for each arm, a side of the ring from its starting point, and its path."""
    for arm in range(4):
        for place in (*range(cross.side), *range(cross.last_on_ring + 1, cross.home)):
            yield arm, place, _cell(cross, arm, place)


def cross_text(cross: Cross, names: Sequence[str], men: Men) -> str:
    """The cross with a letter for each man, and each seat's places as moves name them."""
    signs = {
        cell: ":" if place > cross.last_on_ring else "*" if place in cross.diamonds else "."
        for _, place, cell in _spaces(cross)
    }
    signs[0] = "H"
    for cell, colours in _standing(cross, names, men).items():
        signs[cell] = "".join(colour[0].upper() for colour in colours)
    span = range(-cross.arm - 1, cross.arm + 2)
    lines = ["".join(f"{signs.get(x + 1j * y, ''):2}" for x in span).rstrip() for y in span]
    for name, own in zip(names, men, strict=True):
        words = {WAITING: "waiting", cross.home: "HOME"}
        lines.append(f"{name:8}{', '.join(words.get(place, str(place)) for place in own)}")
    return "\n".join(lines)


def cross_picture(
    title: str, caption: str, cross: Cross, names: Sequence[str], men: Men, dice: Sequence[int]
) -> Picture:
    """The board, with waiting men in the corners."""
    half = (cross.arm + 2) * _CELL
    colours = dict(zip(cross.arms, names, strict=True))

    def at(cell: complex) -> drawing.Point:
        return half + _CELL * cell.real, half + _CELL * cell.imag

    def square(cell: complex, cells: float, fill: str) -> str:
        return drawing.rect(*at(cell - cells * (0.5 + 0.5j)), cells * _CELL, cells * _CELL, fill)

    parts = [square(0, 3, "#e4d9bc"), drawing.text(*at(0), "HOME", 10, font_weight="bold")]
    for arm, place, cell in _spaces(cross):
        is_own = place == 0 or place > cross.last_on_ring
        tint = _TINTS.get(colours.get(arm, ""), "#e4d9bc")
        parts.append(square(cell, 1, tint if is_own else "white"))
        if place <= cross.last_on_ring and place in cross.diamonds:
            corners = (at(cell + 0.36 * side) for side in (1, 1j, -1, -1j))
            parts.append(drawing.polygon(corners, "grey", stroke="none"))
    for (arm, name), own in zip(colours.items(), men, strict=True):
        turn = (1, -1j, -1, 1j)[arm]
        yard = (cross.arm + 3) / 2 * (1 + 1j) * turn
        parts.append(drawing.circle(*at(yard), _CELL * cross.arm / 3.4, _TINTS[name]))
        for corner in (1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j)[: own.count(WAITING)]:
            parts.append(drawing.marker(*at(yard + 0.45 * corner), name, 10))
        if done := own.count(cross.home):
            parts.append(drawing.marker(*at(1j * turn), name, 10, done))
        parts.append(
            drawing.arrow(
                at((1.9 + 1j * (cross.arm + 1)) * turn), at((1.9 + 1j * cross.arm) * turn)
            )
        )
    parts += [
        drawing.markers(*at(cell), own, 10) for cell, own in _standing(cross, names, men).items()
    ]
    parts += [drawing.die(28 + 32 * place, 24, face) for place, face in enumerate(dice)]
    return Picture(title, caption, 2 * half, 2 * half, parts)
