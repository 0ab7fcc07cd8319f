"""The kinds of file that a report can be written as. The command line asks this before it loads anything else."""

from pathlib import Path

from frontend.message import PotezaError


def require_known_kind(path: Path) -> None:
    if path.suffix.lower() not in (".pdf", ".html", ".htm", ".pgn", ".kif", ".kifu"):
        raise PotezaError(
            "The name of a report must end in .pdf, .html, .pgn or .kifu, and {file} does not.", file=path
        )
