"""`poteza host`: opens the window on a game for a friend to join, and prints the link."""

import argparse

from frontend.cli.display import require_display
from frontend.cli.window import loading_qt
from frontend.config.settings import Settings
from frontend.game.outcome import Side
from frontend.rules import GAMES, rules_for


def run(options: argparse.Namespace, settings: Settings) -> int:
    rules = rules_for(options.game or GAMES[0])
    sides = {"first": Side.FIRST, "sente": Side.FIRST, "white": rules.white}
    sides |= {"second": Side.SECOND, "gote": Side.SECOND, "black": rules.white.other}
    with loading_qt():
        require_display()
        from frontend.ui.application import run_window
        from frontend.ui.remote.friends import HostRequest, host_or_go_on
        from frontend.ui.window import Launch
    request = HostRequest(options.game, sides.get(options.side), options.tc, options.name, options.bind, options.port)
    launch = Launch(rules.start(), remote=lambda tabs: print(host_or_go_on(tabs, request), flush=True))
    return run_window(settings, launch, options.language)
