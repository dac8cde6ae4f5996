"""Telling whether two spellings are one player, or one event.

An index stores what `words` and `plain_name` give, so a change to them is a new format version.
"""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

# Accents, apostrophes and invisible marks, and the surrogates that SQLite can't hold.
_DROPPED = re.compile(r"[\u0300-\u036f'`\u2018\u2019\u02bc\xad\u200b-\u200f\ufeff\ud800-\udfff]")
_SEPARATORS = re.compile(r'[\s.,;:/()"?\u201c-\u201e\xab\xbb\u2010-\u2015-]+')
# Unicode doesn't take these for a letter with an accent.
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "\u0131": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
_RUN_OF_INITIALS = re.compile(r"[b-df-hj-np-tv-xz]{2,3}")
_CAPITALS = re.compile(r"\b[A-Z]{2,3}\b")
_SUFFIXES = ("jr", "sr")


@lru_cache(maxsize=4096)
def words(text: str) -> tuple[str, ...]:
    """The words of some text, without case, accents or punctuation. `?` has none."""
    text = _DROPPED.sub("", unicodedata.normalize("NFKD", text)).casefold()
    return tuple(_SEPARATORS.sub(" ", text.translate(_PLAIN_LETTERS)).split())


def plain_name(name: str) -> tuple[str, ...]:
    """A name's words, with `Tinsley, M.` put in the order of `M. Tinsley`."""
    surname, _, given = name.partition(",")
    return words(given) + words(surname)


class Name(NamedTuple):
    """A player's name. `given` has each initial apart."""

    words: tuple[str, ...]
    surname: str
    given: tuple[str, ...]

    @property
    def full_words(self) -> set[str]:
        """The words by which it can be looked up: the surname, and all that are no initial."""
        return {word for word in self.words if not _is_initial(word)} | {self.surname}

    def finds(self, other: Name) -> bool:
        """Whether someone who typed this name may mean the other."""
        if set(self.words) <= set(other.words):
            return True
        if self.surname != other.surname:
            return False
        is_run_together = "".join(self.given) == "".join(other.given)
        return is_run_together or all(map(_agree, self.given, other.given))


@lru_cache(maxsize=4096)
def parsed_name(text: str) -> Name | None:
    """`None` if the text names nobody."""
    if not (every := plain_name(text)):
        return None
    runs = {run.lower() for run in _CAPITALS.findall(text)} if not text.isupper() else set()
    runs.update(filter(_RUN_OF_INITIALS.fullmatch, every))
    parts = [word for word in every if word not in _SUFFIXES] or list(every)
    whole = [word for word in parts if not _is_initial(word)] or parts
    parts.remove(surname := ([word for word in whole if word not in runs] or whole)[-1])
    given = (part for word in parts for part in (word if word in runs else [word]))
    return Name(every, surname, tuple(given))


def _is_initial(word: str) -> bool:
    return len(word) == 1 and word.islower()


def _agree(one: str, other: str) -> bool:
    return one == other or (one[0] == other[0] and (_is_initial(one) or _is_initial(other)))
