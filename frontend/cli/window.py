"""`poteza` without a subcommand. The order of start-up: check the arguments, check the display, open the window."""

import gc
import os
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


_GAME_OPTIONS = ("white", "black", "fen", "handicap", "game", "tc", "depth", "movetime", "nodes")


def _can_be_handed_over(file: Path) -> bool:
    """A pipe or standard input can be read only by this process."""
    return not os.path.lexists(file) or (os.path.isfile(file) and not file.is_relative_to("/dev"))  # noqa: PTH113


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
    gc.disable()  # Start-up makes little garbage. The window turns the collector on again.
    engines = EngineList()
    start = _start(options)
    white, black = _seat(options.white, engines), _seat(options.black, engines)
    seats = (white, black) if start.rules.white is Side.FIRST else (black, white)
    setup = Setup(seats, Limit(options.depth, options.movetime, options.nodes), options.tc)
    asks_for_game = any(getattr(options, name) is not None for name in _GAME_OPTIONS)
    files = [Path(name) for name in options.files or ()]
    try:
        if files and not asks_for_game and not options.language and all(map(_can_be_handed_over, files)):
            from frontend.ui.tabs.slots import hand_over

            if hand_over(files, options.encoding):
                return 0
        require_display()
        from frontend.ui.application import run_window
        from frontend.ui.window import Launch
    except ImportError as error:
        require_display()  # A missing library is the likeliest cause, and this names it.
        raise PotezaError("Qt cannot be loaded: {reason}.", reason=error) from error
    launch = Launch(start, setup if asks_for_game else None, files, options.encoding)
    return run_window(settings, engines, launch, options.language)
