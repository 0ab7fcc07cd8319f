"""The arguments of `poteza train`."""

import argparse
from pathlib import Path

from frontend.cli.parsing import add_encoding, add_evaluating, checked, new_actions, new_parser
from frontend.config import values
from frontend.config.i18n import tr


def parser() -> argparse.ArgumentParser:
    main = new_parser("train", tr("Add to your training, and list its cards."))
    action = new_actions(main)
    add = action("add", tr("add a repertoire, or import puzzles"))
    add.add_argument("file", metavar="FILE", type=Path)
    kinds = checked(values.one_of("repertoire", "puzzles"))
    add.add_argument(
        "--as", dest="kind", metavar="repertoire|puzzles", type=kinds, required=True, help=tr("what the file is")
    )
    sides = checked(values.one_of("first", "second", "white", "black", "sente", "gote"))
    add.add_argument("--side", metavar="first|second", type=sides, help=tr("your side, also by its name"))
    add_encoding(add)
    add.set_defaults(refuse=add.error)
    mistakes = action("mistakes", tr("find a player's mistakes in the library's games"))
    mistakes.add_argument("--player", metavar="NAME", required=True, help=tr("a player with either side, or me"))
    add_evaluating(mistakes)
    cards = action("cards", tr("list the cards"))
    cards.add_argument("--due", action="store_true", help=tr("only those of today's queue"))
    cards.add_argument("--json", action="store_true", help=tr("print JSON"))
    cards.add_argument("--player", metavar="NAME", help=tr("only this player's, or with me your own"))
    action("rate", tr("estimate the ratings of all cards and puzzles that have none"))
    action("players", tr("list the players whose mistakes have been looked for"))
    for name, text in (
        ("adopt", tr("say that a player is you, which makes the mistakes your own")),
        ("remove", tr("remove a player's cards, answers and statistics")),
    ):
        action(name, text).add_argument("player", metavar="NAME")
    action("rebuild", tr("compute the schedule again from the log of answers"))
    return main
