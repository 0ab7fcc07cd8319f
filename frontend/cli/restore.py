"""`poteza restore`."""

import argparse

from frontend.backup import swapping
from frontend.backup.running import require_alone
from frontend.backup.unpacking import unpack
from frontend.cli.library import Reporter
from frontend.cli.progress import clear_progress
from frontend.config.i18n import say
from frontend.config.settings import Settings


def run(options: argparse.Namespace, settings: Settings) -> int:
    reporter = Reporter()
    with swapping.restore_lock():
        require_alone()
        try:
            plan = unpack(options.file, reporter.listener)
            swapping.commit(plan)  # A Poteza that starts from now on waits for the lock.
            require_alone()
        except BaseException:
            swapping.discard()
            raise
        finally:
            clear_progress()
        for message in swapping.carry_out():
            reporter.print(say(message))
    return reporter.status
