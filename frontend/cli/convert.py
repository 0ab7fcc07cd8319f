"""`poteza convert FILE`."""

import argparse
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from frontend.cli.console import complain
from frontend.config.settings import Settings
from frontend.game.files import Format
from frontend.game.tree import Game
from frontend.library.places import ARCHIVE_SUFFIXES
from frontend.message import Message, PotezaError
from frontend.rules.files import open_source
from frontend.rules.formats import formats_of, usual_format
from frontend.rules.source import Source
from frontend.rules.text_file import standard_input


def _format_called(name: str | None, source: Source) -> Format:
    formats = {one.name: one for one in formats_of(source.rules)}
    if name and name not in formats:
        raise PotezaError(
            "The games in {file} cannot be written as {format}. Choose from: {names}.",
            file=source.path,
            format=name.upper(),
            names=", ".join(formats),
        )
    return formats[name] if name else usual_format(source.rules)


class InputFile:
    """The file of games that a command is given. What is wrong with it goes to standard error."""

    def __init__(self, options: argparse.Namespace) -> None:
        if options.file.lower().endswith(ARCHIVE_SUFFIXES):
            raise PotezaError("{file} is compressed. Unpack it, or import it into the library.", file=options.file)
        contents = standard_input() if options.file == "-" else None
        self.source = open_source(Path(options.file), options.encoding, contents)
        self.status = 0
        """The exit status, which is 1 once there has been damage."""

    def games(self) -> Iterator[tuple[int, Game]]:
        """Each readable game, with its number in the file."""
        source = self.source
        for problem in source.problems():
            complain(problem)
            self.status = 1
        for number, reading in source.numbered_readings():
            for _, problem in reading.damage:
                complain(problem)
                self.status = 1
            for remark in source.remarks_on(reading, number):
                complain(remark)
            if reading.game:
                yield number, reading.game
        for omission in source.omissions():
            complain(omission)
        if source.guessed_encoding:
            complain(source.guess_message)

    def report(self, number: int, problem: Message) -> None:
        complain(Message("{file}, game {game}: {problem}", file=self.source.path, game=number, problem=problem))


def print_games(
    options: argparse.Namespace, prepare: Callable[[Game, int], None] | None = None, to: str | None = None
) -> int:
    """Prints each readable game of the file, reports the damage, and returns the exit status."""
    file = InputFile(options)
    written_as, separator = _format_called(to, file.source), ""
    for number, game in file.games():
        if prepare:
            prepare(game, number)
        if omission := written_as.omission(game):
            file.report(number, omission)
        try:
            sys.stdout.write(separator + written_as.write(game))
            separator = written_as.separator
        except PotezaError as error:
            file.report(number, error.message)
            file.status = 1
    return file.status


def run(options: argparse.Namespace, settings: Settings) -> int:
    return print_games(options, to=options.to)
