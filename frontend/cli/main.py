"""The `poteza` command: its arguments, its language and its exit status."""

import contextlib
import os
import sys
from importlib import import_module

from frontend.cli.console import complain, complain_in_box
from frontend.config import i18n, repairs
from frontend.config.paths import restore_plan
from frontend.config.settings import LANGUAGE, Settings
from frontend.message import Message, PotezaError
from frontend.standard_streams import is_broken_pipe, write_utf8
from frontend.system_locale import platform_locales

_INTERRUPTED = 130
_WITH_WINDOW = ("window", "host", "join")
_WRITING_COMMANDS = ("library", "report", "train", "insights", "match", "backup", "add-ons")


class _NoOptions:
    def __getattr__(self, name: str) -> None:
        return None


def _use_language(choice: str) -> None:
    try:
        i18n.set_language(i18n.resolve(choice, platform_locales()))
    except PotezaError:  # The invalid choice is reported later, when it is checked.
        i18n.set_language(i18n.system_language(platform_locales()))


def _parse(argv: list[str], settings: Settings) -> tuple[str, object]:
    """Sets the language before parsing, so that the help and the errors in the arguments are translated too."""
    if not argv:  # This is the usual start, and skipping argparse makes it faster.
        _use_language(settings[LANGUAGE])
        return "window", _NoOptions()
    from frontend.cli import arguments

    _use_language(arguments.language_in(argv) or settings[LANGUAGE])
    return arguments.parse(argv)


def _finish_restore() -> None:
    from frontend.backup.running import finish_restore

    _use_language(i18n.SYSTEM)  # The settings cannot be read while their file is being swapped.
    for message in finish_restore():
        repairs.report(repairs.GoodNews(message.template, **message.values))


def _holding_the_folder(command: str) -> contextlib.AbstractContextManager[None]:
    if command not in _WRITING_COMMANDS:
        return contextlib.nullcontext()
    from frontend.backup.running import running_command

    return running_command()


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    has_console = sys.stderr is not None
    write_utf8()
    try:
        if restore_plan().exists():
            _finish_restore()
        settings = Settings()
        command, options = _parse(argv, settings)
        if command not in _WITH_WINDOW:
            repairs.listen(complain)
        with _holding_the_folder(command):
            status: int = import_module(f"frontend.cli.{command.replace('-', '_')}").run(options, settings)
        sys.stdout.flush()
    except PotezaError as error:
        (complain if has_console else complain_in_box)(error.message)
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:
        # Discard further output, or Python's final flush at exit would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not is_broken_pipe(error):
            complain(Message("{problem}", problem=error))
        return 1
    return status
