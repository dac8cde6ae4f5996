"""The text of a named-tuple state, such as `seat=1 spaces=7,12 marks=2+5,-`.

A game describes each member of its state by a `Field`, which writes it, reads it back with
checks, and turns it into a fixed count of numbers for an observation.
"""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from gamechest.core.checks import listed, quoted, whole_number

NOTHING = "-"
_WHOLE = re.compile(r"[-+]?[0-9]{1,12}")


class Field(ABC):
    """One kind of value in a state."""

    depth: int = 0
    """How many lists are nested in it."""

    def write(self, value: Any) -> str:
        """The value as text without spaces."""
        return str(value)

    @abstractmethod
    def read(self, name: str, text: str) -> Any:
        """The value of a text, or a `ValueError` that begins with `name`."""

    def numbers(self, value: Any) -> list[float]:
        """The value as `size` numbers."""
        return [value]

    @abstractmethod
    def bounds(self) -> list[tuple[int, int]]:
        """The least and the greatest value of each of `numbers`."""

    @cached_property
    def size(self) -> int:
        return len(self.bounds())


class Number(Field):
    """A whole number in a range."""

    def __init__(self, least: int, most: int) -> None:
        self.least, self.most = least, most

    def read(self, name: str, text: str) -> int:
        value = int(text) if _WHOLE.fullmatch(text) else text
        return whole_number(name, value, self.least, self.most)

    def bounds(self) -> list[tuple[int, int]]:
        return [(self.least, self.most)]


class OneOf(Field):
    """One of some values, written as its `str` or as one of `names`, with `_` for a space."""

    def __init__(self, values: Iterable[Any], names: Iterable[Any] | None = None) -> None:
        self._values = tuple(values)
        texts = (str(name).replace(" ", "_") for name in names or self._values)
        self.names = dict(zip(self._values, texts, strict=True))

    def write(self, value: Any) -> str:
        return self.names[value]

    def read(self, name: str, text: str) -> Any:
        for value, known in self.names.items():
            if known.casefold() == text.casefold():
                return value
        raise ValueError(f"{name} must be one of {listed(self.names.values())}, not {quoted(text)}")

    def numbers(self, value: Any) -> list[float]:
        return [self._values.index(value)]

    def bounds(self) -> list[tuple[int, int]]:
        return [(0, len(self._values) - 1)]


class Marks(Field):
    """A set held as an int, with bit i for label i. It is written `2+5+9`, or `-` when empty."""

    def __init__(self, labels: Sequence[Any]) -> None:
        self._bits = OneOf((1 << at for at in range(len(labels))), labels)

    def write(self, value: int) -> str:
        return "+".join(label for bit, label in self._bits.names.items() if value & bit) or NOTHING

    def read(self, name: str, text: str) -> int:
        marks = 0
        for part in () if text == NOTHING else text.split("+"):
            if marks & (bit := self._bits.read(f"each of {name}", part)):
                raise ValueError(f"{name} has {part} twice")
            marks |= bit
        return marks

    def numbers(self, value: int) -> list[float]:
        return [value >> bit & 1 for bit in range(self.size)]

    def bounds(self) -> list[tuple[int, int]]:
        return [(0, 1)] * len(self._bits.names)


def _or_missing(bounds: list[tuple[int, int]]) -> list[tuple[int, int]]:
    return [(min(least, -1), most) for least, most in bounds]


class Maybe(Field):
    """A value or `None`, which is written `none` and observed as -1."""

    def __init__(self, field: Field) -> None:
        self._field = field
        self.depth = field.depth

    def write(self, value: Any) -> str:
        return "none" if value is None else self._field.write(value)

    def read(self, name: str, text: str) -> Any:
        return None if text.casefold() == "none" else self._field.read(name, text)

    def numbers(self, value: Any) -> list[float]:
        return [-1] * self.size if value is None else self._field.numbers(value)

    def bounds(self) -> list[tuple[int, int]]:
        return _or_missing(self._field.bounds())


class Each(Field):
    """A tuple of `count` values, or of `least` to `count`: `1,2,3`, and nested `1,2/3,4`."""

    def __init__(self, field: Field, count: int, least: int | None = None) -> None:
        self._field = field
        self._counts = range(count if least is None else least, count + 1)
        self._between = ",/|"[field.depth]
        self.depth = field.depth + 1

    def write(self, value: Any) -> str:
        return self._between.join(map(self._field.write, value)) or NOTHING

    def read(self, name: str, text: str) -> tuple[Any, ...]:
        counts = self._counts
        parts = [] if text == NOTHING and 0 in counts else text.split(self._between)
        if len(parts) not in counts:
            count = f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else counts[0]
            raise ValueError(
                f"{name} needs {count} values with {self._between!r} between them, not {len(parts)}"
            )
        return tuple(self._field.read(f"{name}[{at}]", part) for at, part in enumerate(parts))

    def numbers(self, value: Any) -> list[float]:
        numbers = [number for each in value for number in self._field.numbers(each)]
        return numbers + [-1] * (self.size - len(numbers))

    def bounds(self) -> list[tuple[int, int]]:
        each, least, most = self._field.bounds(), self._counts[0], self._counts[-1]
        return each * least + _or_missing(each) * (most - least)


class Sorted(Each):
    """A tuple that is kept in rising order, however it was typed."""

    def read(self, name: str, text: str) -> tuple[Any, ...]:
        return tuple(sorted(super().read(name, text)))


class Record(Field):
    """A named tuple inside a state, written with `:` between its members."""

    def __init__(self, make: Callable[..., Any], **fields: Field) -> None:
        self._make, self._fields = make, fields
        self.depth = max(field.depth for field in fields.values())

    def write(self, value: Any) -> str:
        pairs = zip(self._fields.values(), value, strict=True)
        return ":".join(field.write(each) for field, each in pairs)

    def read(self, name: str, text: str) -> Any:
        parts = text.split(":")
        if len(parts) != len(self._fields):
            raise ValueError(f"{name} must be written {':'.join(self._fields)}, not {quoted(text)}")
        pairs = zip(self._fields.items(), parts, strict=True)
        return self._make(*(field.read(f"{name}.{key}", part) for (key, field), part in pairs))

    def numbers(self, value: Any) -> list[float]:
        pairs = zip(self._fields.values(), value, strict=True)
        return [number for field, each in pairs for number in field.numbers(each)]

    def bounds(self) -> list[tuple[int, int]]:
        return [bound for field in self._fields.values() for bound in field.bounds()]


class StateText:
    """Writes and reads named tuples like `example`. A member at its default is left out."""

    def __init__(self, example: Any, fields: Mapping[str, Field]) -> None:
        self._example = example
        self._fields = dict(fields)
        self.record = Record(type(example), **fields)
        defaults = example._field_defaults
        members = zip(fields, example._fields, strict=True)
        self._defaults = {name: defaults[member] for name, member in members if member in defaults}

    def write(self, state: Any) -> str:
        return " ".join(
            f"{name}={field.write(value)}"
            for (name, field), value in zip(self._fields.items(), state, strict=True)
            if name not in self._defaults or value != self._defaults[name]
        )

    def read(self, text: str) -> Any:
        words = " ".join(text.strip().strip("\"'").replace(";", " ").split())
        values: dict[str, Any] = {}
        for word in re.sub(r" ?([=,/|:+]) ?", r"\1", words).split():
            name, equals, value = word.partition("=")
            name = name.casefold()
            if not equals or name not in self._fields:
                raise ValueError(f"{quoted(word)} is not a part of it; {self._advice()}")
            if name in values:
                raise ValueError(f"{name} is given twice")
            values[name] = self._fields[name].read(name, value)
        values = self._defaults | values
        if missing := [name for name in self._fields if name not in values]:
            raise ValueError(f"{listed(missing)} must be given; {self._advice()}")
        if not words:
            raise ValueError(self._advice())
        return type(self._example)(*(values[name] for name in self._fields))

    def _advice(self) -> str:
        return f"the start is written {self.write(self._example)!r}"
