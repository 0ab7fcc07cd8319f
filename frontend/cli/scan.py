"""`poteza scan PICTURE|PDF... [--json | --out FILE.pgn]`."""

import argparse
import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from frontend.cli.console import complain
from frontend.cli.progress import clear_progress, show_progress
from frontend.config.atomic import write_file
from frontend.config.settings import Settings
from frontend.message import Message, PotezaError
from frontend.rules.formats import write_game
from frontend.scan.books.games import games_of
from frontend.scan.books.lines import ReadDiagram
from frontend.scan.requests import require_packages

_Reader = Callable[[Path, Callable[[Message], object], Callable[[int, int], object]], Iterator[ReadDiagram]]


def _load_reader() -> _Reader:
    require_packages()
    try:
        from frontend.scan.any_file import diagrams_of_file
    except ImportError as error:
        raise PotezaError("The reader of pictures cannot be loaded: {reason}.", reason=error) from error
    return diagrams_of_file


def _remark(path: Path, found: ReadDiagram, names_doubts: bool) -> None:
    remarks = [found.line] if isinstance(found.line, Message) else []
    if names_doubts and found.diagram.doubts:
        remarks.append(Message("Doubtful squares: {squares}.", squares=", ".join(found.diagram.doubtful)))
    page, place = found.spot
    for remark in remarks:
        complain(
            Message(
                "{file}, page {page}, diagram {number}: {problem}",
                file=path,
                page=page,
                number=place + 1,
                problem=remark,
            )
        )


def run(options: argparse.Namespace, settings: Settings) -> int:
    """The status is 1 if a file or a page could not be read. The others are still scanned."""
    read, problems, listed, games = _load_reader(), list[Message](), list[object](), list[str]()

    def report(problem: Message) -> None:
        problems.append(problem)
        complain(problem)

    for path in options.files:
        diagrams, earlier_problems = list[ReadDiagram](), len(problems)
        try:
            for found in read(path, report, partial(show_progress, text=path.name)):
                diagrams.append(found)
                if not (options.json or options.out):
                    clear_progress()
                    print(found.diagram.fen, flush=True)
                _remark(path, found, names_doubts=not options.json)
        except PotezaError as error:
            report(error.message)
        finally:
            clear_progress()
        if not diagrams and len(problems) == earlier_problems:
            complain(Message("No chess board was found in {file}.", file=path))
        listed += (
            {"file": str(path), "page": spot.page, "fen": diagram.fen, "doubtful": diagram.doubtful}
            for spot, diagram, _ in diagrams
        )
        if options.out:
            games += map(write_game, games_of(path.stem, diagrams))
    if options.json:
        print(json.dumps(listed))
    elif games:
        write_file(options.out, "".join(games))
    elif options.out:
        raise PotezaError("There is no position to write, so {file} has not been written.", file=options.out)
    return int(bool(problems))
