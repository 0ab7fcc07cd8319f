"""Names of openings, looked up by position so that transpositions count."""

import re
from collections.abc import Hashable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from frontend.game.rules import Position
from frontend.message import Message, PotezaError, at_line, excerpt
from frontend.rules.chess.pgn.source import PgnSource
from frontend.rules.chess.pgn.tags import read_tags
from frontend.rules.chess.position import bitboards_of
from frontend.rules.chess.rules import CHESS
from frontend.rules.text_file import TextFile

SHIPPED = Path(__file__).with_name("openings.tsv")
SYSTEM_TABLES = tuple(Path(root, "share/pgn-extract/eco.pgn") for root in ("/usr", "/usr/local", "/opt/homebrew"))
_LARGEST_TABLE = 8 * 2**20
_DEEPEST_NAMED_PLY = 50
_ROW = re.compile(r'\s*"?([A-Ea-e]\d\d\w?)"?\s*[\t;,]\s*"?(.*?)"?\s*[\t;,]\s*"?(1\s*\.[^\t;,"]*)')
_GAME = re.compile(r"(?m)^((?>\[.*\]\s*)++)(1\s*\.[^\[]*)")


class Opening(NamedTuple):
    code: str
    name: str


class Openings:
    """Loading goes in small steps, so that a window can do it between frames."""

    def __init__(self) -> None:
        self._by_position: dict[Hashable, Opening] = {}

    def find(self, position: Position | None) -> Opening | None:
        """The name of the last named position on the way to this one."""
        while position is not None:
            if 2 * position.number <= _DEEPEST_NAMED_PLY and (opening := self._by_position.get(bitboards_of(position))):
                return opening
            position = position.parent
        return None

    def by_position(self) -> Mapping[Hashable, Opening]:
        return self._by_position

    def _in_family(self, opening: Opening, position: Position) -> Opening:
        """Tables differ in their main names, such as "QGD". So a line takes that of the line which it goes on from."""
        if (before := self.find(position)) is None:
            return opening
        family, (own, _, detail) = before.name.partition(":")[0], opening.name.partition(": ")
        is_same = own.lower().partition(" ")[0] in family.lower() or own.isupper()
        details = ", ".join(filter(None, (own * (not is_same), detail)))
        return Opening(opening.code, f"{family}: {details}" if details else family)

    def load(self, path: Path, overrule: bool = True) -> Iterator[None]:
        """Loads a TSV file as Lichess publishes them, a folder of those, or a PGN file with `ECO` tags."""
        found, start = 0, CHESS.start()
        known: dict[tuple[Position, str], Position] = {}  # Most lines share their first moves.
        for file in sorted(path.glob("*.tsv")) if path.is_dir() else [path]:
            for line, opening, moves in _rows(file):
                position: Position = start
                for move in re.sub(r"\d+\s*\.+|\*|\{[^}]*\}", " ", moves).split():
                    try:
                        if (position, move) not in known:
                            known[position, move] = position.after(position.read_move(move))
                    except PotezaError as error:
                        raise PotezaError("{problem}", problem=at_line(file, line, error.message)) from None
                    position = known[position, move]
                if overrule:
                    self._by_position[bitboards_of(position)] = opening
                elif bitboards_of(position) not in self._by_position:
                    self._by_position[bitboards_of(position)] = self._in_family(opening, position)
                found += 1
                yield
        if not found:
            raise PotezaError("{file} holds no opening names.", file=path)

    def load_all(self, chosen: Path | None) -> Iterator[None]:
        """Our own names are translated, so they overrule the system's. A table that the user chose overrules both."""
        yield from self.load(SHIPPED)
        for path in [chosen] if chosen else filter(Path.exists, SYSTEM_TABLES):
            yield from self.load(path, overrule=chosen is not None)


def _rows(path: Path) -> Iterator[tuple[int, Opening, str]]:
    """Each opening with its line number and its moves."""
    source = PgnSource(TextFile(path))
    if source.file.stamp and source.file.stamp[1] > _LARGEST_TABLE:
        raise PotezaError("{file} is larger than the limit of {limit} KB.", file=path, limit=_LARGEST_TABLE // 1024)
    text = source.text()
    if path.suffix.lower() != ".pgn":
        for number, content in enumerate(text.split("\n"), 1):
            if row := _ROW.match(content):
                yield number, Opening(row[1].upper(), row[2]), row[3]
            elif re.match(r'\s*"?[A-E]\d\d\b', content):
                problem = Message("“{text}” is not understood", text=excerpt(content))
                raise PotezaError("{problem}", problem=at_line(path, number, problem))
        return
    line, counted = 1, 0
    for game in _GAME.finditer(text):
        line, counted = line + text.count("\n", counted, game.start()), game.start()
        tags = read_tags(game[1], 0, lambda at, problem: None)[0]
        details = ", ".join(filter(None, (tags.get("Variation"), tags.get("SubVariation"))))
        if "ECO" in tags:
            yield line, Opening(tags["ECO"], ": ".join(filter(None, (tags.get("Opening"), details)))), game[2]
