"""`poteza` without a subcommand. The order of start-up: check the arguments, check the display, open the window."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from frontend.cli.display import require_display
from frontend.config.settings import Settings
from frontend.message import PotezaError
from frontend.rules import GAMES, rules_for

if TYPE_CHECKING:
    import argparse


_GAME_OPTIONS = ("white", "black", "fen", "handicap", "game", "tc", "depth", "movetime", "nodes")


def _can_be_handed_over(file: Path) -> bool:
    """A pipe or standard input can be read only by this process."""
    return not os.path.lexists(file) or (os.path.isfile(file) and not file.is_relative_to("/dev"))  # noqa: PTH113


@contextmanager
def loading_qt() -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        require_display()  # A missing library is the likeliest cause, and this names it.
        raise PotezaError("Qt cannot be loaded: {reason}.", reason=error) from error


def run(options: "argparse.Namespace", settings: Settings) -> int:
    gc.disable()  # Start-up makes little garbage. The window turns the collector on again.
    start, setup = None, None
    if any(getattr(options, name) is not None for name in _GAME_OPTIONS):
        from frontend.cli.game_options import requested_game
        from frontend.config.engine_list import EngineList

        start, setup = requested_game(options, EngineList())
    files = list(options.files or ())
    with loading_qt():
        if files and not setup and not options.language and all(map(_can_be_handed_over, files)):
            from frontend.ui.shell.slots import hand_over

            if hand_over(files, options.encoding):
                return 0
        require_display()
        from frontend.ui.application import run_window
        from frontend.ui.window import Launch
    launch = Launch(start or rules_for(GAMES[0]).start(), setup, files, options.encoding)
    return run_window(settings, launch, options.language)
