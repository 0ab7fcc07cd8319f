"""What the parsers of all commands share."""

import argparse
from collections.abc import Callable
from typing import TypeVar

from frontend.config import i18n, values
from frontend.config.i18n import say, tr
from frontend.message import PotezaError
from frontend.rules import GAMES

T = TypeVar("T")


def checked(read: Callable[[str], T]) -> Callable[[str], T]:
    def convert(text: str) -> T:
        try:
            return read(text)
        except PotezaError as error:
            raise argparse.ArgumentTypeError(say(error.message)) from None

    return convert


def new_parser(name: str, description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"poteza {name}".strip(), description=description, allow_abbrev=False)
    parser.add_argument(
        "--language", metavar="CODE", type=checked(i18n.resolve), help=tr("the language, such as en or sl")
    )
    return parser


def add_game(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--game", metavar="|".join(GAMES), type=checked(values.one_of(*GAMES)), help=tr("what to play"))


def add_encoding(parser: argparse.ArgumentParser) -> None:
    def known(name: str) -> str:
        from frontend.encoding import known_encoding

        return known_encoding(name)

    parser.add_argument("--encoding", type=checked(known), help=tr("the file's encoding, if the guess is wrong"))
