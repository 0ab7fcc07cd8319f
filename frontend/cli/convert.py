"""`poteza convert FILE`."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from frontend.cli.console import complain
from frontend.config.settings import Settings
from frontend.game.tree import Game
from frontend.message import Message, excerpt
from frontend.rules.files import open_source


def print_games(options: argparse.Namespace, prepare: Callable[[Game, int], None] | None = None) -> int:
    """Prints each readable game of the file, reports the damage, and returns the exit status."""
    path = Path(options.file)
    source = open_source(path, options.encoding, sys.stdin.buffer.read() if options.file == "-" else None)
    status = 0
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
            sys.stdout.write(reading.game.rules.write(reading.game))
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
    return print_games(options)
