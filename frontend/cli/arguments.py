"""The command line."""

import argparse
from pathlib import Path

from frontend.cli.parsing import Files, add_encoding, add_evaluating, add_game, add_limits, checked, new_parser
from frontend.config import i18n, values
from frontend.config.i18n import tr
from frontend.game.clock import TimeControl
from frontend.message import PotezaError, mark

_ARGPARSE_TEXTS = (
    mark("usage: "),
    mark("options"),
    mark("positional arguments"),
    mark("show this help message and exit"),
    mark("%(prog)s: error: %(message)s\n"),
    mark("unrecognized arguments: %s"),
    mark("the following arguments are required: %s"),
    mark("expected one argument"),
    mark("not allowed with argument %s"),
)


class _PrintVersion(argparse.Action):
    """argparse's own action needs the version beforehand, and finding it would slow every start."""

    def __call__(self, parser: argparse.ArgumentParser, *arguments: object, **options: object) -> None:
        from importlib import metadata

        print(f"Poteza {metadata.version('poteza')}")
        parser.exit()


def _add_clock(parser: argparse.ArgumentParser) -> None:
    control = checked(TimeControl.parse)
    parser.add_argument(
        "--tc", metavar="[MOVES/]SECONDS+INCREMENT", type=control, help=tr("clocks: 300+2, or byoyomi 600b30")
    )


def _window() -> argparse.ArgumentParser:
    parser = new_parser("", tr("Play and study chess and shogi with engines."))
    parser.epilog = tr(
        "To play a friend: host, join. Commands that need no window: {names}. Each has its own --help.",
        names=", ".join(_WITHOUT_WINDOW),
    )
    parser.add_argument("--version", action=_PrintVersion, nargs=0, help=tr("print the version and exit"))
    parser.add_argument("files", nargs="*", metavar="FILE", action=Files, help=tr("files of games or pictures to open"))
    for side in ("--white", "--black"):
        parser.add_argument(side, metavar="PLAYER", help=tr("human, or an engine's name or path"))
    start = parser.add_mutually_exclusive_group()
    start.add_argument("--fen", help=tr("the position to start from"))
    start.add_argument("--handicap", metavar="NAME", help=tr("a shogi handicap, such as bishop or two-piece"))
    add_limits(parser)
    nodes = checked(values.whole(1, 10**15))
    parser.add_argument("--nodes", metavar="N", type=nodes, help=tr("an engine's nodes for a move"))
    add_encoding(parser)
    _add_clock(parser)
    add_game(parser)
    return parser


def _engines() -> argparse.ArgumentParser:
    parser = new_parser("engines", tr("List the engines, or test one."))
    check = parser.add_subparsers(dest="action").add_parser("check", help=tr("shake hands and run one short search"))
    check.add_argument("engine", metavar="ENGINE", help=tr("an engine's name or path"))
    check.add_argument("--language", metavar="CODE", type=checked(i18n.resolve), help=argparse.SUPPRESS)
    add_game(check)
    return parser


def _reader(name: str, description: str) -> argparse.ArgumentParser:
    parser = new_parser(name, description)
    parser.add_argument("file", metavar="FILE", help=tr("a file of games, or - for standard input"))
    add_encoding(parser)
    return parser


def _convert() -> argparse.ArgumentParser:
    from frontend.rules.files import FORMATS

    parser = _reader("convert", tr("Print all readable games of a file as clean, standard PGN or KIF."))
    formats = checked(values.one_of(*FORMATS))
    parser.add_argument("--to", metavar="|".join(FORMATS), type=formats, help=tr("the format to print"))
    return parser


def _merge() -> argparse.ArgumentParser:
    parser = new_parser("merge", tr("Print the games of files as one tree, with their notes and their names."))
    parser.add_argument(
        "files", nargs="+", metavar="FILE", action=Files, help=tr("a file of games, or - for standard input")
    )
    parser.add_argument(
        "--plies", metavar="N", type=checked(values.whole(1, 99_999)), help=tr("keep only the first half-moves")
    )
    add_encoding(parser)
    return parser


def _review() -> argparse.ArgumentParser:
    parser = _reader("review", tr("Print a file's games with an engine's scores, verdicts and better lines."))
    parser.add_argument("--json", action="store_true", help=tr("print the findings on each move as JSON"))
    text = tr("compare the moves with people of this rating, whatever the Elo tags say")
    parser.add_argument("--rating", metavar="N", type=checked(values.whole(100, 4000)), help=text)
    add_evaluating(parser)
    return parser


def _handout(name: str) -> Path:
    from frontend.study.handout.file_kinds import is_pdf

    is_pdf(Path(name))  # It refuses a name that is of neither kind.
    return Path(name)


def _insights() -> argparse.ArgumentParser:
    from frontend.cli.library_arguments import add_filters

    parser = new_parser("insights", tr("Show where a player loses points, and what to work on."))
    add_filters(parser, needs_player=True)
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help=tr("print JSON"))
    output.add_argument("--out", metavar="REPORT", type=checked(_handout), help=tr("the file to write: .pdf or .html"))
    add_evaluating(parser)
    return parser


def _export() -> argparse.ArgumentParser:
    parser = _reader("export", tr("Make a handout of a file's games, with their comments and diagrams."))
    parser.add_argument(
        "--out", metavar="HANDOUT", required=True, type=checked(_handout), help=tr("the file to write: .pdf or .html")
    )
    parser.add_argument(
        "--worksheet", action="store_true", help=tr("make numbered exercises, with their solutions apart")
    )
    parser.add_argument(
        "--side",
        choices=("first", "second", "mover"),
        help=tr("the side at the bottom of a diagram (default: first, and mover on a worksheet)"),
    )
    return parser


def _pgn_file(name: str) -> Path:
    """The ending keeps a slip of the hand from replacing a picture or a book."""
    if not name.lower().endswith(".pgn"):
        raise PotezaError("The name of this file must end in .pgn.")
    return Path(name)


def _scan() -> argparse.ArgumentParser:
    parser = new_parser("scan", tr("Print a FEN for each chess diagram in pictures and PDF files."))
    parser.add_argument(
        "files", nargs="+", metavar="PICTURE|PDF", action=Files, help=tr("a screenshot, a scan, a photograph or a book")
    )
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help=tr("print JSON"))
    output.add_argument(
        "--out", metavar="FILE.pgn", type=checked(_pgn_file), help=tr("write the diagrams to a PGN file")
    )
    return parser


def _match() -> argparse.ArgumentParser:
    from frontend.cli.match_arguments import parser

    return parser()


def _library() -> argparse.ArgumentParser:
    from frontend.cli.library_arguments import parser

    return parser()


def _train() -> argparse.ArgumentParser:
    from frontend.cli.train_arguments import parser

    return parser()


def _backup() -> argparse.ArgumentParser:
    parser = new_parser("backup", tr("Write your games, library, training and settings to one ZIP file."))
    parser.add_argument("file", metavar="FILE.zip", type=Path, help=tr("the file to write"))
    parser.add_argument("--without-library", action="store_true", help=tr("leave the library out"))
    return parser


def _restore() -> argparse.ArgumentParser:
    parser = new_parser("restore", tr("Put a backup in the place of your files, and keep those that it replaces."))
    parser.add_argument("file", metavar="FILE.zip", type=Path, help=tr("a file that poteza backup has written"))
    return parser


def _add_ons() -> argparse.ArgumentParser:
    parser = new_parser("add-ons", tr("Fetch Stockfish, piece sets, puzzles, games and more from their makers."))
    actions = parser.add_subparsers(dest="action")
    listing = actions.add_parser("list", help=tr("list the add-ons, with their sizes, licences and credits"))
    install = actions.add_parser("install", help=tr("install or update an add-on"))
    install.add_argument(
        "--from", dest="folder", metavar="FOLDER", type=Path, help=tr("take its files from this folder")
    )
    remove = actions.add_parser("remove", help=tr("remove an add-on"))
    for action in (install, remove):
        action.add_argument("name", metavar="NAME", help=tr("a name from the list, such as stockfish"))
    for action in (listing, install, remove):
        action.add_argument("--language", metavar="CODE", type=checked(i18n.resolve), help=argparse.SUPPRESS)
    return parser


def _add_name(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--name", metavar="NAME", help=tr("your name, as the other player sees it"))


def _host() -> argparse.ArgumentParser:
    parser = new_parser("host", tr("Host a game for a friend on your network, and print its link."))
    sides = checked(values.one_of("first", "second", "random", "white", "black", "sente", "gote"))
    parser.add_argument("--side", metavar="first|second|random", type=sides, help=tr("your side, also by its name"))
    _add_clock(parser)
    add_game(parser)
    _add_name(parser)
    parser.add_argument("--bind", metavar="ADDRESS", help=tr("listen only on this address of the computer"))
    parser.add_argument("--port", metavar="N", type=checked(values.whole(0, 65_535)), help=tr("the port to listen on"))
    return parser


def _join() -> argparse.ArgumentParser:
    parser = new_parser("join", tr("Join a friend's game, or go back to your seat in it."))
    parser.add_argument("link", metavar="LINK", help=tr("the link or the short code"))
    _add_name(parser)
    return parser


_WITHOUT_WINDOW = {
    "engines": _engines,
    "convert": _convert,
    "merge": _merge,
    "review": _review,
    "export": _export,
    "scan": _scan,
    "match": _match,
    "library": _library,
    "train": _train,
    "insights": _insights,
    "backup": _backup,
    "restore": _restore,
    "add-ons": _add_ons,
}
_COMMANDS = _WITHOUT_WINDOW | {"host": _host, "join": _join}


def language_in(argv: list[str]) -> str | None:
    early = argparse.ArgumentParser(add_help=False, exit_on_error=False, allow_abbrev=False)
    early.add_argument("--language", nargs="?")
    language: str | None = early.parse_known_args(argv)[0].language
    return language


def parse(argv: list[str]) -> tuple[str, argparse.Namespace]:
    """The command's module, and its options."""
    argparse._ = lambda text: tr(text) if text in _ARGPARSE_TEXTS else text  # type: ignore[attr-defined]
    place = 2 if argv[:1] == ["--language"] else 1 if argv and argv[0].startswith("--language=") else 0
    if place < len(argv) and argv[place] in _COMMANDS:
        parser, rest = _COMMANDS[argv[place]](), argv[:place] + argv[place + 1 :]
        options = (parser.parse_intermixed_args if argv[place] in ("match", "merge", "scan") else parser.parse_args)(
            rest
        )
        return getattr(options, "module", argv[place]), options
    return "window", _window().parse_intermixed_args(argv)
