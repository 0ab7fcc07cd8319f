"""The settings that the Options page shows, apart from the switches that features add as commands."""

from enum import Enum, auto
from typing import Any, NamedTuple

from frontend.config import settings as keys
from frontend.config.settings import Setting
from frontend.message import mark

BOARD, WINDOW, ENGINES = mark("Board and pieces"), mark("Window"), mark("Engines")
STUDY, FRIENDS, SPEECH = mark("Study and training"), mark("Other players"), mark("Screen reader and speech")
SECTIONS = BOARD, WINDOW, SPEECH, ENGINES, STUDY, FRIENDS
SECTION_OF_FEATURE = {"analysis": ENGINES, "engines": ENGINES, "access": SPEECH}
"""The switches of any other feature stand under `WINDOW`."""


class Field(Enum):
    THEME = auto()
    PIECES = auto()
    SQUARE = auto()
    FONT = auto()
    SWITCH = auto()
    COMMANDS = auto()
    """A tile for each of the commands that the palette shows under the option's title."""
    ENGINE = auto()
    NUMBER = auto()
    TEXT = auto()
    FILE = auto()
    FOLDER = auto()


class Option(NamedTuple):
    section: str
    title: str
    field: Field
    setting: Setting[Any]
    limits: tuple[float, float] = (0, 0)
    family: str = "chess"
    """The family of games whose engines an `ENGINE` offers."""

    @property
    def id(self) -> str:
        return "options." + "_".join(self.setting.key)


_CHESS, _SHOGI = keys.OF_FAMILY["chess"], keys.OF_FAMILY["shogi"]
_RATINGS = keys.LOWEST_OWN_RATING, 4000

OPTIONS = (
    Option(BOARD, mark("Board"), Field.THEME, keys.THEME),
    Option(BOARD, mark("Pieces"), Field.PIECES, keys.PIECES),
    Option(BOARD, mark("Light squares"), Field.SQUARE, keys.LIGHT_SQUARE),
    Option(BOARD, mark("Dark squares"), Field.SQUARE, keys.DARK_SQUARE),
    Option(BOARD, mark("Font"), Field.FONT, keys.FONT),
    Option(BOARD, mark("Show coordinates"), Field.SWITCH, keys.COORDINATES),
    Option(WINDOW, mark("Window colours"), Field.COMMANDS, keys.APPEARANCE),
    Option(WINDOW, mark("Language"), Field.COMMANDS, keys.LANGUAGE),
    Option(WINDOW, mark("Notation"), Field.COMMANDS, keys.NOTATION),
    Option(ENGINES, mark("Analysis in chess"), Field.ENGINE, _CHESS.analysis_engine),
    Option(ENGINES, mark("Analysis in shogi"), Field.ENGINE, _SHOGI.analysis_engine, family="shogi"),
    Option(ENGINES, mark("Lines in analysis"), Field.NUMBER, keys.LINES, (1, 20)),
    Option(ENGINES, mark("Seconds a move in a review"), Field.NUMBER, keys.REVIEW_SECONDS, (0.01, 600)),
    Option(ENGINES, mark("Seconds that an engine may be silent"), Field.NUMBER, keys.SILENCE, (1, 86_400)),
    Option(ENGINES, mark("Engines play from my book"), Field.SWITCH, keys.BOOK_IN_PLAY),
    Option(STUDY, mark("New cards a day"), Field.NUMBER, keys.NEW_CARDS, (0, 1000)),
    Option(STUDY, mark("My rating in chess"), Field.NUMBER, _CHESS.rating, _RATINGS),
    Option(STUDY, mark("My rating in shogi"), Field.NUMBER, _SHOGI.rating, _RATINGS),
    Option(STUDY, mark("Book for chess"), Field.FILE, _CHESS.book),
    Option(STUDY, mark("Book for shogi"), Field.FILE, _SHOGI.book),
    Option(STUDY, mark("Opening names"), Field.FILE, keys.OPENINGS),
    Option(STUDY, mark("Folder of endgame tables"), Field.FOLDER, keys.SYZYGY),
    Option(FRIENDS, mark("My name"), Field.TEXT, keys.REMOTE_NAME),
    Option(FRIENDS, mark("Address to host on"), Field.TEXT, keys.REMOTE_BIND),
    Option(FRIENDS, mark("Port to host on, or 0 for any"), Field.NUMBER, keys.REMOTE_PORT, (0, 65_535)),
    Option(FRIENDS, mark("Contact that is sent to sites"), Field.TEXT, keys.CONTACT),
)
