"""The arguments of `poteza library`."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from frontend.cli.parsing import Files, add_encoding, add_evaluating, checked, new_actions, new_parser
from frontend.config import values
from frontend.config.i18n import tr
from frontend.library.filters import Filter, read_date, read_material, read_words
from frontend.library.placements import read_manoeuvre, read_pattern, read_pawns
from frontend.library.records import DEFAULT_COLLECTION, RESULT_CODES, SITES, SPEEDS
from frontend.library.structures import STRUCTURES
from frontend.preparing.file_kinds import require_known_kind
from frontend.rules import GAMES


def _result(text: str) -> str:
    plain = text.replace("½", "1/2").replace("–", "-").strip().lower()
    return values.one_of(*RESULT_CODES)("1/2-1/2" if plain in ("draw", "1/2", "=") else plain)


def _as_typed(read: Callable[[str], object]) -> Callable[[str], str]:
    """Returns a type that refuses what `read` refuses, and keeps the text."""

    def check(text: str) -> str:
        read(text)
        return text

    return checked(check)


class _Condition(argparse.Action):
    """Sets a field of the filter or, just after `--not`, adds a filter with that one field to `without`."""

    def __call__(self, parser: argparse.ArgumentParser, options: argparse.Namespace, value: Any, *_: object) -> None:
        value = self.const if self.nargs == 0 else value
        if options.without and options.without[-1] == Filter():
            options.without = *options.without[:-1], Filter()._replace(**{self.dest: value})
        else:
            setattr(options, self.dest, value)


class _Not(argparse.Action):
    """Adds an empty filter to `without`, which the next condition fills."""

    def __call__(self, parser: argparse.ArgumentParser, options: argparse.Namespace, *_: object) -> None:
        options.without = *options.without, Filter()


def add_filters(parser: argparse.ArgumentParser, needs_player: bool = False) -> None:
    """Each option's `dest` is a field of `Filter`."""
    add = partial(parser.add_argument, action=_Condition)
    add("--fen", help=tr("a position that the game's main line reaches"))
    add("--player", metavar="NAME", required=needs_player, help=tr("a player with either side, or me"))
    add("--opponent", metavar="NAME", help=tr("that player's opponent"))
    add("--white", dest="first", metavar="NAME", help=tr("the player who had White or Sente"))
    add("--black", dest="second", metavar="NAME", help=tr("the player who had Black or Gote"))
    add("--result", metavar="|".join(RESULT_CODES), type=checked(_result), help=tr("the game's result"))
    add("--from", dest="from_date", metavar="DATE", type=checked(read_date), help=tr("the first year, month or day"))
    last_date = checked(lambda text: read_date(text, is_end=True))
    add("--to", dest="to_date", metavar="DATE", type=last_date, help=tr("the last year, month or day"))
    whole = checked(values.whole(0, 9999))
    add("--min-elo", dest="min_rating", metavar="N", type=whole, help=tr("the lowest rating of both players"))
    add("--min-moves", metavar="N", type=whole, help=tr("the fewest moves"))
    add("--max-moves", metavar="N", type=whole, help=tr("the most moves"))
    add("--opening", metavar="NAME", help=tr("words of the opening's name, or ECO codes such as B90-B99"))
    add("--event", metavar="NAME", help=tr("words of the event's name"))
    add("--speed", metavar="SPEED", type=checked(values.one_of(*SPEEDS)), help=", ".join(SPEEDS))
    add("--rated", dest="is_rated", nargs=0, const=True, help=tr("only rated games"))
    add("--casual", dest="is_rated", nargs=0, const=False, help=tr("only casual games"))
    add("--material", type=_as_typed(read_material), help=tr("material that was on the board, such as KRPvKR"))
    text = tr("pieces that stand there at one moment, as the first field of a FEN")
    add("--pattern", metavar="PLACEMENT", type=_as_typed(read_pattern), help=text)
    text = tr("exactly these pawns, or a structure's name: {names}", names=", ".join(STRUCTURES))
    add("--pawns", metavar="PLACEMENT", type=_as_typed(read_pawns), help=text)
    add("--manoeuvre", metavar="PATH", type=_as_typed(read_manoeuvre), help=tr("a piece's path, such as Nb1-d2-f1-g3"))
    text = tr("find the pattern, the pawns and the manoeuvre with the colours reversed too")
    add("--either-colour", action="store_true", help=text)
    add("--text", metavar="WORDS", type=_as_typed(read_words), help=tr("words of a comment"))
    add("--in", dest="collection", metavar="COLLECTION", help=tr("only this collection"))
    add("--game", metavar="|".join(GAMES), type=checked(values.one_of(*GAMES)), help=tr("only games of this kind"))
    text = tr("leave out the games that pass the next filter, as in --not --speed blitz")
    add("--not", dest="without", action=_Not, nargs=0, default=(), help=text)


def _report_file(name: str) -> Path:
    require_known_kind(Path(name))
    return Path(name)


def _add_report(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(module="report")
    add = parser.add_argument
    add("name", metavar="PLAYER")
    sides = checked(values.one_of("first", "second", "white", "black", "sente", "gote"))
    add("--side", dest="player_side", metavar="first|second", required=True, type=sides, help=tr("that player's side"))
    add_filters(parser)
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help=tr("print JSON"))
    text = tr("the file to write: .pdf, .html, .pgn or .kifu")
    output.add_argument("--out", metavar="FILE", type=checked(_report_file), help=text)
    add("--no-engine", action="store_true", help=tr("do not look for repeated errors"))
    add_evaluating(parser)


def parser() -> argparse.ArgumentParser:
    main = new_parser("library", tr("Keep, search and explore a library of games."))
    action = new_actions(main)
    importing = action("import", tr("add files, folders and archives to a collection"))
    importing.add_argument("files", nargs="+", metavar="FILE", action=Files)
    importing.add_argument("--into", metavar="COLLECTION", default=DEFAULT_COLLECTION, help=tr("the collection's name"))
    add_encoding(importing)
    sync = action("sync", tr("fetch an account's new games"))
    sync.add_argument("site", metavar="|".join(SITES), type=checked(values.one_of(*SITES)))
    sync.add_argument("user", metavar="USER")
    sync.add_argument("--again", action="store_true", help=tr("fetch a removed collection anew"))
    search = action("search", tr("print the games that pass the filters"))
    search.add_argument("--count", action="store_true", help=tr("print only their number"))
    add_filters(search)
    explore = action("explore", tr("print the moves that were played in a position"))
    explore.add_argument("--json", action="store_true", help=tr("print JSON"))
    add_filters(explore)
    _add_report(action("report", tr("report on an opponent's lines with one side")))
    action("list", tr("list the collections"))
    action("remove", tr("remove a collection")).add_argument("collection", metavar="COLLECTION")
    action("undo", tr("bring back what was last deleted or removed"))
    action("compact", tr("free the space of deleted games, for good"))
    alias = action("alias", tr("make several names one player, or me"))
    alias.add_argument("person", metavar="PLAYER")
    alias.add_argument("names", nargs="*", metavar="NAME")
    doubles = action("doubles", tr("list the games that a collection probably has twice"))
    doubles.add_argument("--in", dest="collection", metavar="COLLECTION", help=tr("only this collection"))
    merge = action("merge", tr("make one game of two, by the numbers that doubles prints"))
    for name in ("one", "other"):
        merge.add_argument(name, metavar="NUMBER", type=checked(values.whole(1, 2**31 - 1)))
    action("check", tr("verify the games and every index"))
    action("rebuild", tr("mend damaged files, and build every index again"))
    action("move", tr("move the library to another folder")).add_argument("folder", metavar="FOLDER", type=Path)
    action("new", tr("start an empty library in the place of one that is away"))
    return main
