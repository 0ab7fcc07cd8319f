"""`poteza merge FILE...`."""

import argparse
import sys

from frontend.cli.console import complain
from frontend.cli.convert import InputFile
from frontend.config.settings import Settings
from frontend.message import Message
from frontend.rules.formats import write_game
from frontend.study.merged_games import merged_games


def run(options: argparse.Namespace, settings: Settings) -> int:
    """The status is 1 if a game was damaged or had to be left out. The others are still printed."""
    files = [InputFile(argparse.Namespace(file=str(path), encoding=options.encoding)) for path in options.files]
    left_out = list[Message]()
    games = (
        (Message("{number} of {file}", number=number, file=file.source.path), game)
        for file in files
        for number, game in file.games()
    )
    tree = merged_games(games, options.plies, left_out.append)
    for message in left_out:
        complain(message)
    sys.stdout.write(write_game(tree))
    return int(bool(left_out) or any(file.status for file in files))
