"""The arguments of `poteza library`."""

import argparse
from pathlib import Path

from frontend.cli.parsing import Files, add_encoding, add_evaluating, add_game, checked, new_actions, new_parser
from frontend.config import values
from frontend.config.i18n import tr
from frontend.library.filters import read_date, read_material
from frontend.library.records import DEFAULT_COLLECTION, RESULT_CODES, SITES, SPEEDS
from frontend.preparing.file_kinds import require_known_kind


def _result(text: str) -> str:
    plain = text.replace("½", "1/2").replace("–", "-").strip().lower()
    return values.one_of(*RESULT_CODES)("1/2-1/2" if plain in ("draw", "1/2", "=") else plain)


def _material(text: str) -> str:
    read_material(text)
    return text


def add_filters(parser: argparse.ArgumentParser, needs_player: bool = False) -> None:
    """Each option's `dest` is a field of `Filter`."""
    add = parser.add_argument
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
    add("--rated", dest="is_rated", action="store_const", const=True, help=tr("only rated games"))
    add("--casual", dest="is_rated", action="store_const", const=False, help=tr("only casual games"))
    add("--material", type=checked(_material), help=tr("material that was on the board, such as KRPvKR"))
    add("--in", dest="collection", metavar="COLLECTION", help=tr("only this collection"))
    add_game(parser)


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
