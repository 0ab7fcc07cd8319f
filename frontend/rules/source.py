"""A file of games, whatever its format."""

import codecs
import contextlib
import io
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain
from typing import BinaryIO, NamedTuple, Self

from frontend.game.files import Entry, Format, Reading
from frontend.game.rules import Position, Rules
from frontend.game.tree import Game
from frontend.message import Message, PotezaError, excerpt
from frontend.rules import limits
from frontend.rules.formats import formats_of
from frontend.rules.text_file import TextFile, lacks_letters, line_end_of

USUAL_GAME_BYTES = 700


class Parts(NamedTuple):
    """A game's bytes in its file, divided into the game itself and the text around it."""

    above: bytes
    game: bytes
    below: bytes


class PlainGame(NamedTuple):
    """A sound game without variations, which has been read without building its tree."""

    tags: dict[str, str]
    start: Position
    moves: list[str]
    text: str
    """It is what `write_game` gives for the game."""
    has_notes: bool


class Source(ABC):
    rules: Rules
    line_ends_after_game = 1
    format: Format | None
    """This is `None` if the file's format can be read but not written."""
    is_database = False
    """Whether it is another program's binary database. `file` then has only its encoding and its stamp."""

    def __init__(self, file: TextFile) -> None:
        self.file = file
        self.path = file.path
        self.left_out: Counter[str] = Counter()
        """How much of each kind the last pass through a database has left out."""

    @property
    def likely_games(self) -> int:
        return self.file.stamp[1] // USUAL_GAME_BYTES if self.file.stamp else 0

    @property
    def encoding(self) -> str:
        return self.file.encoding

    @property
    def guessed_encoding(self) -> bool:
        return self.file.code_page not in (None, "utf-8")

    @property
    def guess_message(self) -> Message:
        return Message(
            "{file} was read as {encoding}. If letters look wrong, use --encoding.",
            file=self.path,
            encoding=self.encoding,
        )

    def remarks_on(self, reading: Reading, number: int) -> Iterator[Message]:
        """Names the prose around a game, for a command that leaves it out."""
        place = {"file": self.path, "game": number}
        for text in reading.skipped:
            yield Message(
                "{file}, game {game}: text outside the game is left out: “{text}”.", text=excerpt(text), **place
            )

    def problems(self) -> list[Message]:
        """Says what is wrong with the file as a whole, though its games can be read."""
        return []

    def omissions(self) -> Iterator[Message]:
        """Counts and names what the last pass through a database has left out."""
        return iter(())

    def kept_open(self) -> contextlib.AbstractContextManager[None]:
        """Within this, a database does not close its files after each game."""
        return contextlib.nullcontext()

    def reopened(self) -> Self:
        return type(self)(self.file.reopened())

    def entries(self) -> Iterator[Entry]:
        return (entry for entry, data in self.spans() if self.tags_of(entry, data) is not None)

    def entry_numbered(self, number: int) -> Entry | None:
        return next((entry for entry, _ in self.spans() if entry.number == number), None)

    def text_of(self, entry: Entry, data: bytes) -> str:
        """Returns the text of a game that `spans` has found, with any damage in it."""
        return self.file.decode(data)

    def quick_pgn(self, entry: Entry) -> bytes | None:
        """Returns a database's game as PGN whose moves have not been checked, if its format has a quick way to that."""
        return None

    def plain_game(self, data: bytes) -> PlainGame | None:
        """Reads a game that `spans` has found, if it is plain and its format has a quick way for such games."""
        return None

    def read_span(self, entry: Entry, data: bytes) -> Reading:
        """Reads a game that `spans` has found."""
        refusal = self.refusal(entry, data)
        reading = Reading(None, ((0, refusal),)) if refusal else self._read_game(data)
        return self._with_locations(reading, entry.number, entry.line)

    def refusal(self, entry: Entry, data: bytes) -> Message | None:
        """Returns the reason if the game is too large to be read at all."""
        return limits.too_large() if entry.end - entry.start > limits.MAX_GAME_BYTES else None

    @abstractmethod
    def _read_game(self, data: bytes) -> Reading:
        """Reads a game that is within the limits. Its damage has line numbers that count from 0."""

    @abstractmethod
    def tags_of(self, entry: Entry, data: bytes) -> dict[str, str] | None:
        """The tags of what `spans` has found, as quickly as the format allows; `None` if it is no game."""

    def read(self, entry: Entry) -> Reading:
        return self.read_span(entry, self.bytes_of(entry))

    def bytes_of(self, entry: Entry) -> bytes:
        with self.file.opened() as file:
            file.seek(entry.start)
            return file.read(min(entry.end - entry.start, limits.MAX_GAME_BYTES))

    @abstractmethod
    def spans(self) -> Iterator[tuple[Entry, bytes]]:
        """The place and the bytes of each game, found without reading it. Prose may be among them.

        A game over the size limit comes without its bytes.
        """

    @abstractmethod
    def write_text(self, target: BinaryIO, entry: Entry | None, text: str, is_clean: bool = False) -> Entry:
        """Like `write_with`, for a game that is already text.

        `is_clean` says that the old game has neither damage nor prose around it, which spares reading it again.
        """

    def readings(self) -> Iterator[Reading]:
        """Every game. Raises a `PotezaError` at the end if there was none."""
        return (reading for _, reading in self.numbered_readings())

    def numbered_readings(self) -> Iterator[tuple[int, Reading]]:
        found = False
        for entry, data in self.spans():
            reading = self.read_span(entry, data)
            found |= reading.is_game
            if reading.is_game:
                yield entry.number, reading
        if not found:
            raise self.no_game()

    def write_with(self, target: BinaryIO, entry: Entry | None, game: Game) -> Entry:
        """Writes the whole file to `target`, with `game` for the one at `entry` or, without one, at the end.

        Every other byte stays as it is. A damaged game stays too, with the new one after it, because what could not be
        read of it would otherwise be lost. Returns the game's new place.
        """
        return self.write_text(target, entry, self.format_for(game.rules).write(game))

    def parts(self, entry: Entry, data: bytes) -> Parts:
        game = data.removeprefix(codecs.BOM_UTF8)
        return Parts(data[: len(data) - len(game)], game, b"")

    def separated(self, game: bytes, is_first: bool, line_end: bytes) -> bytes:
        """Returns a game's bytes with whatever must stand before it in its new place, and with nothing else."""
        return game

    def with_tags(self, entry: Entry, data: bytes, tags: Mapping[str, str]) -> bytes:
        """Returns a game's bytes with these tags, of which an empty one is removed, or raises a `PotezaError`."""
        reading, written_as = self.read_span(entry, data), self.format_for(self.rules)
        if (game := reading.game) is None or reading.damage or reading.skipped:
            raise PotezaError("It is damaged, or has text that is no part of it.")
        game.tags = {name: value for name, value in (game.tags | dict(tags)).items() if tags.get(name) != ""}
        if omission := written_as.omission(game):
            raise PotezaError("{problem}", problem=omission)
        above, old, _ = self.parts(entry, data)
        alone = type(self)(TextFile(self.path, None if self.file.wide else self.file.chosen_encoding, old))
        alone.file.code_page = self.file.code_page
        alone.write_text(new := io.BytesIO(), Entry(1, 0, len(old), 1), written_as.write(game), is_clean=True)
        return above + self.separated(new.getvalue(), entry.number == 1, line_end_of(old))

    def format_for(self, rules: Rules) -> Format:
        if self.format is None or rules.family != self.rules.family:
            suffixes = ", ".join(one.suffixes[0] for one in formats_of(rules))
            raise PotezaError("This game cannot go into {file}. Save it as: {kinds}.", file=self.path, kinds=suffixes)
        return self.format

    def lists_positions(self) -> bool:
        """Whether the file holds one position per line, which `readings` would not find."""
        return False

    def no_game(self) -> PotezaError:
        return PotezaError("{file} holds no game.", file=self.path)

    def require_end(self, last: Entry) -> None:
        """Raises a `PotezaError` if `spans` has stopped at this game before the file's end."""
        if next(self.file.pieces(last.end), b""):
            raise PotezaError(
                "{file}, game {game}: {problem}", file=self.path, game=last.number, problem=limits.too_many_lines()
            )

    def _end_of_file(self) -> Entry:
        """An empty place after the last game, with that game's number."""
        last, lines = Entry(0, 0, 0, 1), 0
        for last, data in self.spans():  # noqa: B007
            lines = data.count(b"\n")
        return Entry(last.number, last.end, last.end, last.line + lines)

    def _splice(self, target: BinaryIO, start: int, end: int, new: bytes) -> None:
        """Writes the whole file, a piece at a time, with `new` in the place of the bytes from `start` to `end`."""
        for piece in self.file.as_stored(chain(self.file.pieces(0, start), [new], self.file.pieces(end))):
            target.write(piece)

    def _in_code_page(self, text: str, encoding: str) -> bytes | None:
        """Encodes the text in a code page, or returns `None` if it should be written as UTF-8.

        That is the case if the file is Unicode, or if a code page that was only guessed lacks a letter.
        """
        if not self.file.wide and not encoding.startswith("utf-8"):
            with contextlib.suppress(UnicodeEncodeError):
                return text.encode(encoding)
            if self.file.chosen_encoding:
                raise lacks_letters(encoding)
        return None

    def _with_locations(self, reading: Reading, number: int, line: int) -> Reading:
        """Returns the reading with the file, line and game number added to each problem."""
        if not reading.damage:
            return reading
        place = {"file": self.path, "game": number}
        damage = [
            (
                line + at,
                Message("{file}, line {line}, game {game}: {problem}", line=line + at, problem=problem, **place),
            )
            for at, problem in reading.damage
        ]
        return replace(reading, damage=tuple(damage))
