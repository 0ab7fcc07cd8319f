"""`poteza backup`."""

import argparse

from frontend.backup.tasks import BackUp
from frontend.cli.library import Reporter
from frontend.cli.progress import clear_progress
from frontend.config.i18n import say
from frontend.config.settings import Settings


def run(options: argparse.Namespace, settings: Settings) -> int:
    reporter = Reporter()
    try:
        reporter.print(say(BackUp(options.file, not options.without_library).run(None, reporter.listener)))
    finally:
        clear_progress()
    return reporter.status
