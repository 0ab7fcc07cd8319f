"""`poteza join`: opens the window on a friend's game."""

import argparse

from frontend.cli.display import require_display
from frontend.cli.window import loading_qt
from frontend.config.settings import Settings
from frontend.rules import GAMES, rules_for


def run(options: argparse.Namespace, settings: Settings) -> int:
    with loading_qt():
        from frontend.remote.lan.invitation import read_invitation

        address = read_invitation(options.link)
        require_display()
        from frontend.ui.application import run_window
        from frontend.ui.remote.friends import join
        from frontend.ui.window import Launch
    launch = Launch(rules_for(GAMES[0]).start(), remote=lambda tabs: join(tabs, address, options.name))
    return run_window(settings, launch, options.language)
