"""`settings.yaml`: every setting with its default, and a store that saves each change at once."""

import contextlib
import os
from collections.abc import Callable
from typing import Any, Generic, NamedTuple, TypeVar

from frontend.config import values
from frontend.config.edited_file import EditedFile
from frontend.config.locks import locked
from frontend.config.paths import config_folder, from_config, from_earlier_folder, to_config
from frontend.config.strength import FULL_STRENGTH, rating_of_level
from frontend.config.yaml_file import YamlFile
from frontend.game_specs import SPEC_OF
from frontend.message import Message, PotezaError

T = TypeVar("T")


class Setting(Generic[T]):
    def __init__(self, key: tuple[str, ...], default: T, read: Callable[[object], T]) -> None:
        self.key, self.default, self.read = key, default, read
        self.write: Callable[[T], object] | None = None
        """Turns the value into what the file holds, where the two differ."""


ALL: list[Setting[Any]] = []


def _setting(key: str, default: T, read: Callable[[object], T]) -> Setting[T]:
    ALL.append(Setting(tuple(key.split(".")), default, read))
    return ALL[-1]


def _path_setting(key: str, is_always_a_path: bool = False, separator: str = "\0") -> Setting[str]:
    """Defines a setting that may hold a path, or several. One inside the user's folder is stored relative to it."""

    def read(value: object) -> str:
        text = values.text(value)
        if is_always_a_path:
            return text and _absolute(text)
        return separator.join(map(from_earlier_folder, text.split(separator)))

    setting = _setting(key, "", read)
    setting.write = lambda text: separator.join(map(to_config, text.split(separator)))
    return setting


def _absolute(text: str) -> str:
    return str(from_config(from_earlier_folder(text)))


LANGUAGE = _setting("language", "system", values.text)
SOUND = _setting("sound", True, values.switch)
SPEAK = _setting("speak", False, values.switch)
ANNOUNCE = _setting("always_announce", False, values.switch)
NOTATION = _setting("notation", "letters", values.one_of("letters", "figurines"))
APPEARANCE = _setting("window.appearance", "system", values.one_of("system", "light", "dark"))
WIDTH = _setting("window.width", 1024, values.whole(300, 20_000))
HEIGHT = _setting("window.height", 700, values.whole(300, 20_000))
MAXIMIZED = _setting("window.maximized", False, values.switch)
BOARD_SHARE = _setting("window.board_share", 100, values.whole(20, 100))
PANEL_SHARE = _setting("window.panel_share", 36, values.whole(5, 95))
EXPLORER_SHARE = _setting("window.explorer_share", 55, values.whole(5, 95))
TABLE_SHARE = _setting("window.table_share", 35, values.whole(5, 95))
PAGE_SHARE = _setting("window.page_share", 56, values.whole(10, 90))
BOOK_BOARD_SHARE = _setting("window.book_board_share", 58, values.whole(10, 90))
THEME = _setting("board.theme", "classic", values.text)
LIGHT_SQUARE = _path_setting("board.light_square")
DARK_SQUARE = _path_setting("board.dark_square")
PIECES = _path_setting("board.pieces")
FONT = _setting("board.font", "", values.text)
COORDINATES = _setting("board.coordinates", True, values.switch)
ANIMATION = _setting("board.animation", True, values.switch)
SHOW_LINES = _setting("engines.show_lines", True, values.switch)
FULL_TABLE = _setting("engines.full_table", False, values.switch)
PONDER = _setting("engines.ponder", False, values.switch)
SILENCE = _setting("engines.silence_seconds", 60.0, values.seconds(1, 86_400))
ANALYSIS_ENGINE = _setting("engines.analysis", "", values.text)
SECOND_ANALYSIS_ENGINE = _setting("engines.second_analysis", "", values.text)
LINES = _setting("engines.analysis_lines", 3, values.whole(1, 20))
ARROW_SCORES = _setting("engines.scores_on_arrows", True, values.switch)
DEEP_SECONDS = _setting("engines.deep_seconds", 2.0, values.number(0.01, 3600))
DEEP_LINES = _setting("engines.deep_lines", 3, values.whole(1, 8))
DEEP_POSITIONS = _setting("engines.deep_positions", 30, values.whole(1, 2000))
REVIEW_SECONDS = _setting("engines.review_seconds", 0.3, values.number(0.01, 600))
OPENINGS = _path_setting("study.openings")
BOOK = _path_setting("study.book")
BOOK_IN_PLAY = _setting("study.engines_use_book", False, values.switch)
SYZYGY = _path_setting("study.syzygy", separator=os.pathsep)
LIBRARY_FOLDER = _path_setting("library.folder", is_always_a_path=True)
NEW_CARDS = _setting("training.new_cards_a_day", 20, values.whole(0, 1000))
TRAINED_PLAYER = _setting("training.player", "", values.text)
PAPERS = ("a4", "letter", "a5", "legal", "a3")
PAPER = _setting("handouts.paper", "a4", values.one_of(*PAPERS))
SPARRED_PLAYER = _setting("sparring.player", "", values.text)
REMOTE_NAME = _setting("remote.name", "", values.text)
REMOTE_BIND = _setting("remote.bind", "", values.text)
REMOTE_PORT = _setting("remote.port", 0, values.whole(0, 65_535))
CONTACT = _setting("remote.contact", "", values.text)
LAST_MATCH = _path_setting("last_match", is_always_a_path=True)
RECENT: Setting[list[str]] = _setting("recent_files", [], lambda value: [*map(_absolute, values.texts(value))])
RECENT.write = lambda paths: [*map(to_config, paths)]
DECLINED_ADD_ONS: Setting[list[str]] = _setting("declined_add_ons", [], lambda value: [*values.texts(value)])
NEW_SIDE = _setting("new_game.side", "first", values.one_of("first", "second", "random"))
NEW_GAME = _setting("new_game.game", "chess", values.one_of(*SPEC_OF))
NEW_HANDICAP = _setting("new_game.handicap", "", values.text)
NEW_CLOCKS = _setting("new_game.clocks", False, values.switch)
NEW_MINUTES = _setting("new_game.minutes", 10.0, values.number(0, 600))
NEW_INCREMENT = _setting("new_game.increment", 5.0, values.number(0, 600))
NEW_BYOYOMI = _setting("new_game.byoyomi", 30.0, values.number(1, 600))
NEW_USES_BYOYOMI = _setting("new_game.uses_byoyomi", True, values.switch)
NEW_ODDS = _setting("new_game.time_odds", False, values.switch)
NEW_ODDS_MINUTES = _setting("new_game.odds_minutes", 1.0, values.number(0, 600))
NEW_ODDS_SECONDS = _setting("new_game.odds_seconds", 1.0, values.number(0, 600))
NEW_COACH = _setting("new_game.coach", False, values.switch)
NEW_NODES = _setting("new_game.nodes", 0, values.whole(0, 10**12))
NEW_DEPTH = _setting("new_game.depth", 0, values.whole(0, 99))
NEW_MOVETIME = _setting("new_game.movetime", 1.0, values.number(0, 3600))


class SeatSettings(NamedTuple):
    """What New game remembers of one of its two players."""

    player: Setting[str]
    name: Setting[str]
    elo: Setting[int]
    """This is 0 if no rating is set."""
    skill: Setting[str]
    """This is empty if no skill level is set."""
    strength: Setting[str]
    """Pogon plays at this rating, or at `match` or `full`."""
    matches: Setting[str]
    """If another engine follows the player's rating, this is the range that it can play in, such as `1350-2850`."""
    human_pace: Setting[bool]
    """Whether Pogon, when it plays at a rating, takes a person's time over its moves."""


def rating_range(value: object) -> tuple[int, int]:
    low, _, high = values.text(value).partition("-")
    lowest = values.whole(0, 10_000)(low)
    return lowest, values.whole(lowest, 10_000)(high)


def _pogons_strength(value: object) -> str:
    is_word = str(value).strip().isalpha()
    return values.one_of("match", "full")(value) if is_word else str(values.whole(0, 10_000)(value))


def _seat_settings(prefix: str, player: str) -> SeatSettings:
    return SeatSettings(
        _setting(f"new_game.{prefix}", player, values.text),
        _setting(f"new_game.{prefix}_name", "", values.text),
        _setting(f"new_game.{prefix}_elo", 0, values.whole(0, 10_000)),
        _setting(f"new_game.{prefix}_skill", "", lambda value: str(values.whole(-1000, 1000)(value))),
        _setting(f"new_game.{prefix}_strength", "1000", _pogons_strength),
        _setting(f"new_game.{prefix}_matches", "", lambda value: "{}-{}".format(*rating_range(value))),
        _setting(f"new_game.{prefix}_human_pace", False, values.switch),
    )


NEW_PLAYER, NEW_OPPONENT = _seat_settings("player", "human"), _seat_settings("opponent", "Pogon")
NEW_GAME_CHOICES = [setting for setting in ALL if setting.key[0] == "new_game"]
COMPUTER_GAME: dict[Setting[Any], Setting[Any]] = {
    setting: _setting(
        f"computer_game.{setting.key[1]}", "" if setting is NEW_OPPONENT.player else setting.default, setting.read
    )
    for setting in NEW_GAME_CHOICES
    if setting not in (NEW_GAME, NEW_HANDICAP, *NEW_PLAYER)
}
"""Each of New game's choices is kept a second time, as it was in the last game against an engine."""
_LEVELS = {("new_game", f"{seat.player.key[1]}_level"): seat.strength for seat in (NEW_PLAYER, NEW_OPPONENT)}
"""Older files give Pogon's strength as a level under these keys."""


class FamilySettings(NamedTuple):
    """The settings that exist separately for each family of games."""

    pieces: Setting[str]
    notation: Setting[str]
    book: Setting[str]
    analysis_engine: Setting[str]
    second_analysis_engine: Setting[str]
    rating: Setting[int]
    """This is the player's own rating."""
    rated_games: Setting[int]


LOWEST_OWN_RATING = 100


def _rating_settings(family: str) -> tuple[Setting[int], Setting[int]]:
    return (
        _setting(f"rating.{family}", 1000, values.whole(LOWEST_OWN_RATING, 10_000)),
        _setting(f"rating.{family}_games", 0, values.whole(0, 10**9)),
    )


OF_FAMILY = {
    "chess": FamilySettings(
        PIECES, NOTATION, BOOK, ANALYSIS_ENGINE, SECOND_ANALYSIS_ENGINE, *_rating_settings("chess")
    ),
    "shogi": FamilySettings(
        _path_setting("board.shogi_pieces"),
        _setting("shogi_notation", "western", values.one_of("western", "japanese")),
        _path_setting("study.shogi_book"),
        _setting("engines.shogi_analysis", "", values.text),
        _setting("engines.shogi_second_analysis", "", values.text),
        *_rating_settings("shogi"),
    ),
}
_CHESS_SCALE = _setting("rating.chess_scale", "", values.text)
"""It is saved with the count of rated chess games. A count without it is from before ratings were those of Lichess."""


class Settings:
    def __init__(self) -> None:
        self.path = config_folder() / "settings.yaml"
        self.file = EditedFile(self.path)
        self._values = _read(self.file)
        self._unsaved: dict[Setting[Any], Any] = {}
        self.on_change: list[Callable[[set[Setting[Any]]], None]] = []
        self.on_problem: list[Callable[[Message], None]] = []

    def __getitem__(self, setting: Setting[T]) -> T:
        value: T = self._values.get(setting, setting.default)
        return value

    def __setitem__(self, setting: Setting[T], value: T) -> None:
        self.update({setting: value})

    def update(self, changes: dict[Setting[Any], Any]) -> None:
        """The changes apply even if they cannot be saved; the next save tries them again."""
        changes = {setting: value for setting, value in changes.items() if self[setting] != value}
        if not changes:
            return
        self._values |= changes
        self._unsaved |= changes
        self.announce(set(changes))
        if problem := self._save():
            for report in self.on_problem:
                report(problem)

    def announce(self, changed: set[Setting[Any]]) -> None:
        """Tells the listeners that these settings have changed, or that the files which they stand for have."""
        for listener in self.on_change:
            listener(changed)

    def stored(self, setting: Setting[T]) -> T:
        """Returns the value that is in the file now, which another window may have changed."""
        value: T = (_read(EditedFile(self.path)) | self._unsaved).get(setting, setting.default)
        return value

    def revise(self, setting: Setting[T], change: Callable[[T], T]) -> None:
        """Changes the value that is in the file, so that two windows which add to one list keep each other's items."""
        with contextlib.ExitStack() as stack:
            with contextlib.suppress(PotezaError):  # The save below meets the same problem, and reports it.
                stack.enter_context(locked(self.path))
            self._values[setting] = self.stored(setting)
            self[setting] = change(self[setting])

    def _save(self) -> Message | None:
        try:
            with locked(self.path):
                file = EditedFile(self.path)  # An editor or another window may have changed it.
                changes = _absolute_paths_in(file) | self._unsaved
                # Some values, such as colours, are found wrong only when they are used.
                had_mistakes = bool(file.problems or self.file.problems)
                copy = file.update(lambda data: _apply(changes, data), keep_copy=had_mistakes)
        except PotezaError as error:
            return error.message
        self._unsaved.clear()
        self.file.problems.clear()
        if copy and had_mistakes:
            return Message("The settings file had a mistake. A copy of it is kept as {file}.", file=copy)
        return None


def _absolute_paths_in(file: YamlFile) -> dict[Setting[Any], Any]:
    """Returns the settings whose paths lie in the user's folder. A save makes them relative, whoever wrote them."""
    return {setting: value for setting, value in _read(file).items() if setting.write and setting.write(value) != value}


def _apply(changes: dict[Setting[Any], Any], data: dict[Any, Any]) -> None:
    if OF_FAMILY["chess"].rated_games in changes:
        changes = changes | {_CHESS_SCALE: "lichess"}
    for setting, value in changes.items():
        section = data
        for name in setting.key[:-1]:
            if not isinstance(section.get(name), dict):
                section[name] = {}
            section = section[name]
        if value == "":
            section.pop(setting.key[-1], None)
        else:
            section[setting.key[-1]] = setting.write(value) if setting.write else value


def _read(file: YamlFile) -> dict[Setting[Any], Any]:
    known = {setting.key: setting for setting in ALL}
    sections = {key[0] for key in known if len(key) > 1}
    entries: list[tuple[tuple[str, ...], object]] = []
    for name, value in file.data.items():
        if name not in sections:
            entries.append(((str(name),), value))
        elif isinstance(value, dict):
            entries += [((name, str(inner)), item) for inner, item in value.items()]
        elif value is not None:
            file.complain((name,), Message("lines of the form “key: value” are needed here"))

    found: dict[Setting[Any], Any] = {}
    for key, value in entries:
        if key in known or key in _LEVELS:
            try:
                if value is not None and key in _LEVELS:
                    found.setdefault(_LEVELS[key], str(rating_of_level(values.whole(1, FULL_STRENGTH)(value))))
                elif value is not None:
                    found[known[key]] = known[key].read(value)
            except PotezaError as error:
                file.complain(key, error.message)
        elif meant := _probably_meant(key, [*known, *((name,) for name in sections)]):
            file.complain(key, Message("unknown key; did you mean {key}?", key=meant))
    if _CHESS_SCALE not in found:  # The rating is kept, and moves as quickly as a new one until it fits the scale.
        found.pop(OF_FAMILY["chess"].rated_games, None)
    return found


def _probably_meant(key: tuple[str, ...], known: list[tuple[str, ...]]) -> str | None:
    """Suggests a key only for a near miss or a wrong indent, since other unknown keys may be a later version's."""
    import difflib

    names = [".".join(one) for one in known if one[:-1] == key[:-1]]
    close = difflib.get_close_matches(".".join(key).lower(), names, 1, cutoff=0.9 if len(key) > 1 else 0.8)
    misplaced = [".".join(one) for one in known if one[-1] == key[-1] and len(one) != len(key) and one[0] == "board"]
    return next(iter(close + misplaced), None)
