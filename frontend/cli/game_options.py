"""The game that the command line asks the window to start."""

import argparse

from frontend.config.engine_list import HUMAN, EngineList
from frontend.game.outcome import Side
from frontend.game.rules import Position
from frontend.message import PotezaError
from frontend.play.local_driver import as_contest
from frontend.play.setup import Seat, Setup
from frontend.protocols.messages import Limit
from frontend.rules import rules_for


def _seat(player: str | None, engines: EngineList) -> Seat:
    if player is None or player.lower() == HUMAN:
        return Seat()
    spec = engines.find(player)
    return Seat(spec.name if engines.named(spec.name) == spec else spec.command[0])


def _start(options: argparse.Namespace) -> Position:
    rules = rules_for(options.game or ("shogi" if options.handicap else "chess"))
    if options.handicap:
        by_name = {name.lower().replace(" ", "-"): fen for name, fen in rules.handicaps.items()}
        if (fen := by_name.get(options.handicap.lower().replace(" ", "-"))) is None:
            names = ", ".join(by_name) or "–"
            raise PotezaError(
                "There is no handicap “{name}”. Choose from: {names}.", name=options.handicap, names=names
            )
        return rules.read_position(fen)
    if options.fen is None:
        return rules.start()
    from frontend.rules.files import read_position

    return rules.read_position(options.fen) if options.game else read_position(options.fen, rules)


def requested_game(options: argparse.Namespace, engines: EngineList) -> tuple[Position, Setup]:
    start = _start(options)
    white, black = _seat(options.white, engines), _seat(options.black, engines)
    seats = (white, black) if start.rules.white is Side.FIRST else (black, white)
    setup = Setup(seats, Limit(options.depth, options.movetime, options.nodes), options.tc)
    return start, as_contest(setup) if options.white and options.black else setup
