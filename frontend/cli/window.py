"""`poteza` without a subcommand. The order of start-up: check the arguments, check the display, open the window."""

import gc
from pathlib import Path
from typing import TYPE_CHECKING

from frontend.cli.display import require_display
from frontend.config.engine_list import HUMAN, EngineList
from frontend.config.settings import Settings
from frontend.game.outcome import Side
from frontend.game.rules import Position
from frontend.message import PotezaError
from frontend.play.setup import Seat, Setup
from frontend.protocols.messages import Limit
from frontend.rules import rules_for

if TYPE_CHECKING:
    import argparse


def _seat(player: str | None, engines: EngineList) -> Seat:
    if player is None or player.lower() == HUMAN:
        return Seat()
    spec = engines.find(player)
    return Seat(spec.name if engines.named(spec.name) == spec else spec.command[0])


def _start(options: "argparse.Namespace") -> Position:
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


def run(options: "argparse.Namespace", settings: Settings) -> int:
    gc.disable()  # start-up makes no garbage worth the search; the window turns it on again
    engines = EngineList()
    start = _start(options)
    white, black = _seat(options.white, engines), _seat(options.black, engines)
    seats = (white, black) if start.rules.white is Side.FIRST else (black, white)
    setup = Setup(seats, Limit(options.depth, options.movetime, options.nodes), options.tc)
    require_display()
    try:
        from frontend.ui.application import run_window
    except ImportError as error:
        raise PotezaError("Qt cannot be loaded: {reason}.", reason=error) from error
    file = Path(options.files[0]) if options.files else None
    return run_window(settings, engines, start, setup, file, options.encoding, options.language)
