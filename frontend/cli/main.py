"""The `poteza` command: its arguments, its language and its exit status."""

import io
import os
import sys
from importlib import import_module

from frontend.cli.console import complain
from frontend.config import i18n
from frontend.config.settings import LANGUAGE, Settings
from frontend.message import Message, PotezaError

_INTERRUPTED = 130


class _NoOptions:
    def __getattr__(self, name: str) -> None:
        return None


def _use_language(choice: str) -> None:
    try:
        i18n.set_language(i18n.resolve(choice))
    except PotezaError:
        i18n.set_language(i18n.system_language())  # The invalid choice is reported later, when it is checked.


def _parse(argv: list[str], settings: Settings) -> tuple[str, object]:
    """Sets the language before parsing, so that the help and the errors in the arguments are translated too."""
    if not argv:  # This is the usual start, and skipping argparse makes it faster.
        _use_language(settings[LANGUAGE])
        return "window", _NoOptions()
    from frontend.cli import arguments

    _use_language(arguments.language_in(argv) or settings[LANGUAGE])
    return arguments.parse(argv)


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    settings = Settings()
    command, options = _parse(argv, settings)
    try:
        status: int = import_module(f"frontend.cli.{command}").run(options, settings)
        sys.stdout.flush()
    except PotezaError as error:
        complain(error.message)
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:
        # Discard further output, or Python's final flush at exit would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            complain(Message("{problem}", problem=error))
        return 1
    return status
