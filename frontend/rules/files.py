"""Opening files of games, whatever their format."""

from pathlib import Path

from frontend.rules.chess.pgn.source import PgnSource

Source = PgnSource


def open_source(path: Path, encoding: str | None = None, contents: bytes | None = None) -> Source:
    return PgnSource(path, encoding, contents)
