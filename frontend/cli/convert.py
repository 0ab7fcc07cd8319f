"""`poteza convert FILE`."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from frontend.cli.console import complain
from frontend.config.settings import Settings
from frontend.game.files import Format
from frontend.game.tree import Game
from frontend.message import Message, PotezaError, excerpt
from frontend.rules.files import open_source
from frontend.rules.formats import formats_of, usual_format
from frontend.rules.source import Source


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


def print_games(
    options: argparse.Namespace, prepare: Callable[[Game, int], None] | None = None, to: str | None = None
) -> int:
    """Prints each readable game of the file, reports the damage, and returns the exit status."""
    path = Path(options.file)
    source = open_source(path, options.encoding, sys.stdin.buffer.read() if options.file == "-" else None)
    written_as, separator, status = _format_called(to, source), "", 0
    for number, reading in enumerate(source.readings(), 1):
        for _, problem in reading.damage:
            complain(problem)
            status = 1
        for text in reading.skipped:
            complain(
                Message(
                    "{file}, game {game}: text outside the game is left out: “{text}”.",
                    file=path,
                    game=number,
                    text=excerpt(text),
                )
            )
        if reading.game:
            if prepare:
                prepare(reading.game, number)
            if omission := written_as.omission(reading.game):
                complain(Message("{file}, game {game}: {problem}", file=path, game=number, problem=omission))
            try:
                sys.stdout.write(separator + written_as.write(reading.game))
                separator = written_as.separator
            except PotezaError as error:
                complain(Message("{file}, game {game}: {problem}", file=path, game=number, problem=error.message))
                status = 1
    if source.guessed_encoding:
        complain(
            Message(
                "{file} was read as {encoding}. If letters look wrong, use --encoding.",
                file=path,
                encoding=source.encoding,
            )
        )
    return status


def run(options: argparse.Namespace, settings: Settings) -> int:
    return print_games(options, to=options.to)
