"""What the parsers of all commands share."""

import argparse
import glob
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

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


class Files(argparse.Action):
    """Takes the names of files. Windows's shells leave `*` and `?` for the program to expand."""

    def __call__(self, parser: argparse.ArgumentParser, options: argparse.Namespace, names: Any, *_: object) -> None:
        setattr(options, self.dest, [Path(found) for name in names for found in _expanded(name)])


def _expanded(name: str) -> list[str]:
    if sys.platform != "win32" or not {"*", "?"} & set(name):
        return [name]
    return sorted(glob.glob(name.replace("[", "[[]"))) or [name]  # noqa: PTH207 (the pattern may be absolute)


def add_game(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--game", metavar="|".join(GAMES), type=checked(values.one_of(*GAMES)), help=tr("what to play"))


def add_encoding(parser: argparse.ArgumentParser) -> None:
    def known(name: str) -> str:
        from frontend.encoding import known_encoding

        return known_encoding(name)

    parser.add_argument("--encoding", type=checked(known), help=tr("the file's encoding, if the guess is wrong"))


def add_limits(parser: "argparse._ActionsContainer") -> None:
    parser.add_argument("--depth", metavar="N", type=checked(values.whole(1, 999)), help=tr("an engine's depth limit"))
    seconds = checked(values.number(0.001, 86_400))
    parser.add_argument("--movetime", metavar="SECONDS", type=seconds, help=tr("an engine's time for a move"))


def add_evaluating(parser: argparse.ArgumentParser) -> None:
    """Adds the flags of a command that has an engine judge games."""
    parser.add_argument("--engine", metavar="ENGINE", help=tr("an engine's name or path"))
    add_limits(parser.add_mutually_exclusive_group())
    text = tr("engines at a time; by default as many as the cores allow")
    parser.add_argument("--concurrency", metavar="N", type=checked(values.whole(1, 256)), help=text)


def new_actions(parser: argparse.ArgumentParser) -> Callable[[str, str], argparse.ArgumentParser]:
    """Returns a function that adds a subcommand, given its name and its help."""
    actions = parser.add_subparsers(dest="action", required=True, metavar="COMMAND")

    def action(name: str, text: str) -> argparse.ArgumentParser:
        added = actions.add_parser(name, help=text, description=text, allow_abbrev=False)
        added.add_argument("--language", metavar="CODE", type=checked(i18n.resolve), help=argparse.SUPPRESS)
        return added

    return action
