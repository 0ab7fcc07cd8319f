"""PGN as a `Format`."""

import re
from collections.abc import Iterator

from frontend.game.files import RecordFormat
from frontend.game.tree import Game
from frontend.rules.chess.pgn.writer import game_lines

_TAG = re.compile(rb'(?m)^\[(Round|Result|Ending|Seed) "([^"]*)"\]')


class Pgn(RecordFormat):
    name = "pgn"
    suffixes = (".pgn",)
    marker = b"[Event "

    def lines(self, game: Game) -> Iterator[str]:
        return game_lines(game)

    def head(self, event: str) -> bytes:
        return f'[Event "{event}"]'.encode()

    def finished_tags(self, record: bytes) -> dict[str, str]:
        tags = {name.decode(): value.decode(errors="replace") for name, value in _TAG.findall(record)}
        moves = re.sub(rb"(?s)\{.*?\}|(?m:^;.*?$)", b" ", record)  # someone may have added notes
        return tags if "Result" in tags and b"{" not in moves and moves.split()[-1] == tags["Result"].encode() else {}

    def looks_complete(self, record: bytes) -> bool:
        """The blank line between the tags and the moves does not count."""
        return super().looks_complete(record) and not record.endswith(b"]\n\n")


PGN = Pgn()
