"""What a reader of a binary database has to do.

To add a format, subclass `Database` and give it one line in `DATABASES` in `game_specs.py`. It then opens wherever a
PGN file does: `source.py` does the rest. `tests/rules/databases/fuzzing.py` tries a reader on damaged files.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator

from frontend.game.files import Reading
from frontend.message import Message, mark
from frontend.rules.chess.databases.binary import Files

DELETED = mark("deleted games")


class Database(ABC):
    """Records count from 0. Each method reads only the record that it is asked about, and keeps none in memory.

    The constructor is called whenever a game is opened, so it reads little more than the files' headers. It raises a
    `PotezaError` that names the cause and the way round it if nothing can be read. The other methods raise a
    `DamageError` for a record that is damaged, which costs that game only.

    What PGN cannot hold is counted by its *kind*: a plural in small letters, such as `mark("text pages")`.
    """

    count: int
    """The number of records that the files really hold, whether they are games or not."""
    usual_encoding = "cp1252"
    """It is assumed for text that is not UTF-8, if the user names no encoding and `sample` shows none."""

    def __init__(self, files: Files, decode: Callable[[bytes], str]) -> None:
        self.files = files
        self.decode = decode
        """Turns a name or a comment into clean text, by the encoding that the user chose or that was detected."""
        self.problems: list[Message] = []
        """What is wrong with a database that still opens, such as an index that is cut off."""

    @abstractmethod
    def left_out_as(self, record: int) -> str | None:
        """Returns `None` for a game, or else the kind of the record, such as `DELETED`. It must be very quick."""

    @abstractmethod
    def identity(self, record: int) -> bytes:
        """Returns stored bytes by which a tab finds its game again, undecoded. Leave offsets into files out of them."""

    @abstractmethod
    def tags(self, record: int) -> dict[str, str]:
        """Returns the tags for a list of games, without decoding the moves."""

    @abstractmethod
    def game(self, record: int) -> Reading:
        """Reads a whole game. `Reading.left_out` gets a kind for each thing in it that PGN cannot hold.

        Where only a part can be read, return that part with `damage=((0, problem),)` instead of raising an error.
        """

    def quick_pgn(self, record: int) -> bytes | None:
        """Returns the game as PGN in UTF-8, if that is much quicker than `game` and nothing of it is left out.

        The library's compiled reader checks the moves, and asks `game` if it finds anything unusual. The text begins
        with the Event tag and ends with a blank line. A move may name its origin in full, as in `Ng1f3`.
        """
        return None

    def sample(self) -> Iterator[bytes]:
        """Yields names and comments as they are stored, to detect their encoding. It should end within a moment."""
        return iter(())
