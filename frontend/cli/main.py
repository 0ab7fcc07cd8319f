"""The `poteza` command: its arguments, its language and its exit status."""

import argparse
import io
import os
import sys
from importlib import import_module

from frontend.cli import arguments
from frontend.cli.console import complain
from frontend.config import i18n
from frontend.config.settings import LANGUAGE, Settings
from frontend.message import Message, PotezaError

_INTERRUPTED = 130


def _choose_language(argv: list[str], settings: Settings) -> None:
    """Before the arguments are parsed, so that help and complaints about them are translated too."""
    early = argparse.ArgumentParser(add_help=False, exit_on_error=False, allow_abbrev=False)
    early.add_argument("--language", nargs="?")
    try:
        i18n.set_language(i18n.resolve(early.parse_known_args(argv)[0].language or settings[LANGUAGE]))
    except PotezaError:
        i18n.set_language(i18n.system_language())  # the wrong choice is reported where it is checked


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    settings = Settings()
    _choose_language(argv, settings)
    command, options = arguments.parse(argv)
    try:
        status: int = import_module(f"frontend.cli.{command}").run(options, settings)
        sys.stdout.flush()
    except PotezaError as error:
        complain(error.message)
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:
        # Python would try to flush again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            complain(Message("{problem}", problem=error))
        return 1
    return status
