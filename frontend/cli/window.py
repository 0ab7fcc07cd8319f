"""`poteza` without a subcommand. The order of start-up: check the arguments, check the display, open the window."""

import gc
from pathlib import Path
from typing import TYPE_CHECKING

from frontend.cli.display import require_display
from frontend.config.engine_list import HUMAN, EngineList
from frontend.config.settings import Settings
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


def run(options: "argparse.Namespace", settings: Settings) -> int:
    gc.disable()  # start-up makes no garbage worth the search; the window turns it on again
    engines = EngineList()
    rules = rules_for(options.game or "chess")
    start = rules.read_position(options.fen) if options.fen is not None else rules.start()
    seats = _seat(options.white, engines), _seat(options.black, engines)
    setup = Setup(seats, Limit(options.depth, options.movetime), options.tc)
    require_display()
    try:
        from frontend.ui.application import run_window
    except ImportError as error:
        raise PotezaError("Qt cannot be loaded: {reason}.", reason=error) from error
    file = Path(options.file) if options.file else None
    return run_window(settings, engines, start, setup, file, options.encoding, options.language)
