"""What makes two records the same game, however each was saved.

An index stores each game's `identity`, so a change to it is a new format version.
"""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Mapping
from hashlib import blake2b
from typing import Any

from gamechest.pdn.explorer.names import plain_name, words
from gamechest.pdn.record import Record

PLAYER_TAGS = ("Black", "White", "Red", "P1", "P2")
_OCCASION_TAGS = ("Event", "Site", "Date", "Round")
_LEADING_ZEROS = re.compile(r"\b0+(?=[0-9])")
# These describe the file, or say again what the moves and the result say.
_EDITORS_TAG = re.compile(
    r"(?i)annotat.*|source.*|comment.*|opening|(?:sub)?variation|ballot|eco|nic|plycount"
    r"|termination|result(?:format)?|fen|setup|gametype|variant"
)


def identity(record: Record, fields: Mapping[str, Any]) -> bytes:
    """A digest of the play, the result, the players and the occasion. `fields` are the record's."""
    assert record.start is not None
    play = [[part["start"], part["moves"]] for part in (fields, *fields.get("sequels", ()))]
    tags = record.tags
    players = [" ".join(plain_name(tags[name])) if name in tags else "" for name in PLAYER_TAGS]
    occasion = [_plain(tags.get(name, "")) for name in _OCCASION_TAGS]
    text = json.dumps([record.start.game.id, play, record.winners, players, occasion])
    return blake2b(text.encode(), digest_size=16).digest()


def _plain(value: str) -> str:
    if "://" in value:  # Case matters in a link.
        return value.strip()
    return _LEADING_ZEROS.sub("", " ".join(words(value)))


class Twins:
    """Games with one identity, which a further tag such as Time or Board may tell apart.

    A tag that only one of two records has says nothing. Each set of games is the bits of a number.
    """

    def __init__(self) -> None:
        self._all = 0
        self._with_tag: dict[str, int] = defaultdict(int)
        self._with_value: dict[tuple[str, str], int] = defaultdict(int)

    def add(self, tags: Mapping[str, str]) -> None:
        """Take in a game."""
        bit = self._all + 1
        self._all |= bit
        for name, value in _further_tags(tags):
            self._with_tag[name] |= bit
            self._with_value[name, value] |= bit

    def __contains__(self, tags: Mapping[str, str]) -> bool:
        agreeing = self._all
        for name, value in _further_tags(tags):
            agreeing &= ~self._with_tag[name] | self._with_value[name, value]
        return bool(agreeing)


def _further_tags(tags: Mapping[str, str]) -> list[tuple[str, str]]:
    return [
        (name.lower(), value.strip() if name.lower().endswith("id") else _plain(value))
        for name, value in tags.items()
        if not (name in PLAYER_TAGS or name in _OCCASION_TAGS or _EDITORS_TAG.fullmatch(name))
        if words(value)
    ]
