"""The arguments of `poteza match`."""

import argparse
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from frontend.cli.parsing import add_game, checked, new_parser
from frontend.config import values
from frontend.config.i18n import say, tr
from frontend.match.match_file import ADJUDICATION, MATCH, TERMS, entrant_from, load_match
from frontend.match.spec import OPEN_ENDED, Entrant, MatchSpec
from frontend.message import Message, PotezaError, excerpt

_NUMBERED = re.compile(r"(\d{1,2}):(?=\D|\d)(.+)", re.DOTALL)


def _option(text: str) -> dict[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise PotezaError("“{text}” should be NAME=VALUE", text=excerpt(text))
    return {name.strip(): value.strip()}


def _for_one_or_all(read: Callable[[str], Any]) -> Callable[[str], tuple[int | None, Any]]:
    def convert(text: str) -> tuple[int | None, Any]:
        found = _NUMBERED.fullmatch(text)
        return (int(found[1]), read(found[2])) if found else (None, read(text))

    return checked(convert)


def parser() -> argparse.ArgumentParser:
    match = new_parser("match", tr("Let engines play each other. The same command again resumes the match."))
    match.epilog = tr("A limit, option or name can be for one engine: --depth 2:6 is for the second.")
    add = match.add_argument
    add("engines", nargs="+", metavar="ENGINE", help=tr("two or more engines, or one match file (.yaml)"))
    add("--games", metavar="N", type=checked(MATCH["games"]), help=tr("the games of each pairing"))
    add("--out", metavar="FILE", type=Path, help=tr("where the games go"))
    for name, metavar, read, text in (
        (
            "tc",
            "[MOVES/]SECONDS+INCREMENT",
            TERMS["tc"],
            tr("clocks, or byoyomi such as 10b1; 10+0.1 if there is no other limit"),
        ),
        ("depth", "N", TERMS["depth"], tr("an engine's depth limit")),
        ("nodes", "N", TERMS["nodes"], tr("an engine's nodes for a move")),
        ("movetime", "SECONDS", TERMS["movetime"], tr("an engine's time for a move")),
        ("option", "NAME=VALUE", _option, tr("an engine's option")),
        ("name", "NAME", values.text, tr("an engine's name in the results")),
    ):
        add(f"--{name}", metavar=metavar, type=_for_one_or_all(read), action="append", default=[], help=text)
    add("--openings", metavar="FILE", type=Path, help=tr("a file of positions or games, or a book"))
    add("--seed", metavar="N", type=checked(MATCH["seed"]), help=tr("fixes the order of the openings"))
    add(
        "--gauntlet",
        action="store_true",
        default=None,
        help=tr("the first engine plays the others, and they do not meet"),
    )
    add("--concurrency", metavar="N", type=checked(MATCH["concurrency"]), help=tr("games at a time"))
    add(
        "--sprt",
        nargs=2,
        metavar=("ELO0", "ELO1"),
        type=checked(values.number(-1000, 1000)),
        help=tr("stop when a sequential test decides"),
    )
    for name, metavar, text in (
        ("win_score", "CP", tr("a win once both engines see this many centipawns")),
        ("draw_score", "CP", tr("a draw once both engines stay within this many centipawns")),
        ("max_moves", "N", tr("a draw after this many moves")),
        ("syzygy", "FOLDER", tr("end games by these endgame tables")),
    ):
        add(f"--{name.replace('_', '-')}", metavar=metavar, type=checked(ADJUDICATION[name]), help=text)
    add_game(match)
    add("--scheduler", metavar="ADDRESS", help=tr("play on this Dask cluster"))
    add("--save", metavar="FILE.yaml", type=Path, help=tr("keep the match as a file too"))
    add("--json", action="store_true", help=tr("print the results as JSON"))
    return match


def _entrant(base: Entrant, number: int, options: argparse.Namespace) -> Entrant:
    """A limit for one engine replaces all the limits that are for everyone."""

    def given(name: str, to: int | None) -> list[Any]:
        return [value for target, value in getattr(options, name) if target == to]

    own, shared = ({name: found[-1] for name in TERMS if (found := given(name, to))} for to in (number, None))
    terms = entrant_from({"engine": base.engine} | (own or shared)) if own or shared else base
    chosen = base.options.copy()
    for option in given("option", None) + given("option", number):
        chosen |= option
    return replace(terms, options=chosen, name=[base.name, *given("name", None), *given("name", number)][-1])


def spec_from(options: argparse.Namespace) -> MatchSpec:
    """Builds the match from the arguments. What is on the command line overrules a match file."""

    def wrong(problem: Message) -> None:
        parser().error(say(problem))

    if len(options.engines) == 1 and Path(options.engines[0]).suffix.lower() in (".yaml", ".yml"):
        spec = load_match(Path(options.engines[0]))
    else:
        if len(options.engines) < 2:
            wrong(Message("A match needs at least two engines."))
        if options.out is None or not (options.games or options.sprt):
            wrong(Message("A match needs --games and --out."))
        spec = MatchSpec(tuple(map(Entrant, options.engines)), options.out, games=OPEN_ENDED)
    for name in (*TERMS, "option", "name"):
        for number, _ in getattr(options, name):
            if number is not None and not 1 <= number <= len(spec.entrants):
                wrong(
                    Message("--{name} is for engine {number}, but there is no such engine.", name=name, number=number)
                )
    fields = {name: getattr(options, name) for name in MATCH if getattr(options, name) is not None}
    rules = {name: getattr(options, name) for name in ADJUDICATION if getattr(options, name) is not None}
    entrants = tuple(_entrant(entrant, number, options) for number, entrant in enumerate(spec.entrants, 1))
    if any(number for number, _ in options.tc) and not all(one.control or one.limit for one in entrants):
        wrong(
            Message("Only some engines have a limit. In --tc 2:30, the 2 is an engine's number; times are in seconds.")
        )
    spec = replace(spec, entrants=entrants, adjudication=spec.adjudication._replace(**rules), **fields)
    try:
        spec.check()
    except PotezaError as error:
        wrong(error.message)
    return spec
