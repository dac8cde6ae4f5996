"""Finding, loading and registering games.

A game is defined by a subclass of `Rules` or, in the native core, by a subclass of `Game` with a
class attribute `info`. Either way, the constructor's keyword arguments are the options.
"""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from gamechest.core.checks import imported, listed, nearest, quoted, whole_number
from gamechest.core.game import Game, GameInfo, Origin
from gamechest.core.late_imports import no_fork
from gamechest.core.rules import Rules

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

RulesClass = TypeVar("RulesClass", bound=type[Rules])

_ENTRY_POINT_GROUP = "gamechest.games"
_MOST_GAMES_KEPT = 256

_built_in: dict[str, str] = {}
_other_names: dict[str, str] = {}
_registered: dict[str, type[Rules]] = {}
_loaded: dict[Game, Game] = {}
_loaded_plain: dict[str, Game] = {}


class UnknownGameError(ValueError):
    """No game has this id."""


def _squeezed(name: str) -> str:
    return "".join(letter for letter in name.casefold() if letter.isalnum())


def _known_id(name: str) -> str:
    if not isinstance(name, str):
        raise ValueError(f"a game's id is text, such as 'checkers', not {quoted(name)}")
    key = _squeezed(name[:200])
    if key not in (known := _ids_by_key()):
        # Installed packages are looked at only now, because that takes longer than the import.
        for entry in _entry_points():
            if _squeezed(entry.name) == key:
                return _register_entry_point(entry)
        _register_installed()
    if key not in known and key not in (known := _ids_by_key()):
        raise UnknownGameError(f"there is no game {quoted(name)}; {_suggestion(key, known)}")
    return known[key]


def _suggestion(key: str, known: Mapping[str, str]) -> str:
    ids = [each for each, words in _other_names.items() if any(w in key for w in words.split())]
    ids = ids or [known[each] for each in nearest(key, known, only_close=True)]
    if not ids:
        return "gamechest.games() and `gamechest games` list them"
    return f"the nearest {'are' if ids[1:] else 'is'} {listed(ids)}"


def _ids_by_key() -> dict[str, str]:
    return {_squeezed(game_id): game_id for game_id in (*_built_in, *_registered)}


def _entry_points() -> Iterable[EntryPoint]:
    with no_fork:
        from importlib.metadata import entry_points

    return entry_points(group=_ENTRY_POINT_GROUP)


def _register_entry_point(entry: EntryPoint) -> str:
    """The id of a package's game. One that the program registered under that id is kept."""
    try:
        rules = entry.load()
        is_there = isinstance(rules, type) and issubclass(rules, Rules) and rules.id in _registered
        game_id: str = rules.id if is_there else register(rules).id
    except Exception as error:
        raise ValueError(
            f"the installed game {entry.name} ({entry.value}) can't be loaded: "
            f"{type(error).__name__}: {error}"
        ) from error
    return game_id


def _register_installed() -> None:
    for entry in _entry_points():
        try:
            _register_entry_point(entry)
        except ValueError as error:
            # One broken package must not hide the other games.
            warnings.warn(str(error), RuntimeWarning, stacklevel=3)


def _definition(game_id: str) -> Any:
    return _registered.get(game_id) or imported(_built_in[game_id])


def _info(definition: Any) -> GameInfo:
    with no_fork:
        from inspect import cleandoc

    if not issubclass(definition, Rules):
        info: GameInfo = definition.info
        return info
    counts = definition.player_counts
    return GameInfo(
        id=definition.id,
        title=definition.title,
        kind=definition.kind or ("board" if definition.chances is Rules.chances else "luck"),
        players=range(min(counts), max(counts) + 1),
        rules=cleandoc(definition.description or definition.__doc__ or ""),
        assumptions=tuple(definition.assumptions),
    )


def _player_counts(definition: Any) -> list[int]:
    is_rules = issubclass(definition, Rules)
    return sorted(definition.player_counts if is_rules else definition.info.players)


def _constructor_defaults(definition: Any) -> dict[str, Any]:
    """Each option that the constructor names, with its default, or `...` if it has none."""
    with no_fork:
        from inspect import signature

    defaults: dict[str, Any] = {}
    for owner in definition.__mro__[:-1]:
        if "__init__" not in vars(owner):
            continue
        parameters = list(signature(owner.__init__).parameters.values())[1:]
        for each in parameters:
            if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
                defaults.setdefault(each.name, ... if each.default is each.empty else each.default)
        if not any(each.kind is each.VAR_KEYWORD for each in parameters):
            break
    return defaults


def _default_options(definition: Any) -> dict[str, Any]:
    counts = _player_counts(definition)
    return {"players": 2 if 2 in counts else counts[0], **_constructor_defaults(definition)}


def _checked_options(
    game_id: str, definition: Any, defaults: dict[str, Any], given: dict[str, Any]
) -> dict[str, Any]:
    options = dict(defaults)
    always_has_first = options.get("first") is not None
    for name in given:
        if name not in options:
            raise ValueError(
                f"{game_id} has no option {quoted(name)}; the nearest is "
                f"{nearest(name, options)[0]} (its options: {listed(options)})"
            )
    options.update(given)
    if missing := [name for name, value in options.items() if value is ...]:
        raise ValueError(f"{game_id} needs the option {listed(missing)}")
    counts = _player_counts(definition)
    players = whole_number(f"players in {game_id}", options["players"], counts[0], counts[-1])
    if players not in counts:
        raise ValueError(f"players in {game_id} must be one of {listed(counts)}, not {players}")
    options["players"] = players
    if always_has_first or options.get("first") is not None:
        options["first"] = whole_number("first, a seat,", options["first"], 0, max(players - 1, 0))
    return options


def _constructed(definition: Any, options: dict[str, Any]) -> Game:
    with no_fork:
        from copy import deepcopy

        from gamechest.core.rules_game import RulesGame

    takes = _constructor_defaults(definition)
    if not issubclass(definition, Rules):
        game: Game = definition(**{name: options[name] for name in takes})
        return game
    options = deepcopy(definition.resolve_options(options))
    rules = definition.__new__(definition)
    # Before the constructor too, so that one without a `players` argument can read it.
    object.__setattr__(rules, "players", options["players"])
    rules.__init__(**{name: options[name] for name in takes if name in options})
    object.__setattr__(rules, "players", options["players"])
    return RulesGame(_info(definition), options, rules)


def add_built_in(catalogue: Mapping[str, str], other_names: Mapping[str, str]) -> None:
    """Offer games by id, each as a `module:class` that is imported when first loaded."""
    _built_in.update(catalogue)
    _other_names.update(other_names)


def default_game() -> Game:
    """The game that a bare FEN belongs to: the first of the catalogue."""
    return load(next(iter(_built_in)))


def games() -> list[GameInfo]:
    """The `GameInfo` of every built-in game, then of those registered or offered by packages.

    A package that can't be loaded gives a `RuntimeWarning`. Any thread may call this.
    """
    _register_installed()
    return [_info(_definition(game_id)) for game_id in (*_built_in, *_registered)]


def load(id: str, **options: Any) -> Game:
    """The game with this id, in which case, spaces, hyphens and underscores don't matter.

    Raises `ValueError` for an unknown id or a bad option. Threads may share the game.
    """
    if not options and isinstance(id, str) and id in _loaded_plain:
        return _loaded_plain[id]
    game_id = _known_id(id)
    definition = _definition(game_id)
    defaults = _default_options(definition)
    game = _constructed(definition, _checked_options(game_id, definition, defaults, options))
    game.origin = Origin(restore_game, defaults, _registered.get(game_id))
    # Equal games are one object, so they share what they have worked out.
    if len(_loaded) >= _MOST_GAMES_KEPT:
        _loaded.clear()
    game = _loaded.setdefault(game, game)
    if not options:
        _loaded_plain[game_id] = game
    return game


def as_game(game: Game | str) -> Game:
    """A `Game` as it is, or the one that an id names."""
    return game if isinstance(game, Game) else load(game)


def register(rules: RulesClass) -> RulesClass:
    """Add a game, or replace one registered before, and return the class, as a decorator does.

    Raises `TypeError` for what is no `Rules`, and `ValueError` if it is incomplete or its id is
    taken. Call it before other threads load games.
    """
    if not (isinstance(rules, type) and issubclass(rules, Rules)):
        raise TypeError(f"register takes a subclass of gamechest.Rules, not {quoted(rules)}")
    for name in ("id", "title"):
        if not isinstance(getattr(rules, name, None), str) or not _squeezed(getattr(rules, name)):
            raise ValueError(f"{rules.__name__} needs a class attribute {name}, which is text")
    if rules.__abstractmethods__:
        raise ValueError(
            f"{rules.__name__} must define {listed(sorted(rules.__abstractmethods__))}"
        )
    counts = rules.player_counts
    if not hasattr(counts, "__len__") or not counts:
        raise ValueError(f"{rules.__name__}.player_counts must be a range, such as range(2, 5)")
    for count in counts:
        whole_number(f"each of {rules.__name__}.player_counts", count, 1)
    for taken in (*_built_in, *(each for each in _registered if each != rules.id)):
        if _squeezed(taken) == _squeezed(rules.id):
            raise ValueError(f"the id {rules.id!r} is taken by the game {taken}")
    _registered[rules.id] = rules
    _loaded_plain.pop(rules.id, None)
    for game in [game for game in _loaded if game.id == rules.id]:
        del _loaded[game]
    return rules


def restore_game(game_id: str, options: dict[str, Any], rules: type[Rules] | None) -> Game:
    """Unpickle a game. Stored pickles name this function, so it can't move."""
    if rules is not None and game_id not in _registered:
        register(rules)
    return load(game_id, **options)
