"""`poteza export FILE --out HANDOUT`."""

import argparse
import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from frontend.cli.console import complain
from frontend.cli.convert import InputFile
from frontend.cli.display import require_display
from frontend.cli.progress import clear_progress, show_progress
from frontend.config.settings import Settings
from frontend.game.tree import Game
from frontend.message import PotezaError


def _refuse_to_overwrite(file: str, out: Path) -> None:
    with contextlib.suppress(OSError):  # A file that is missing is not the other one.
        if os.path.samestat(os.fstat(sys.stdin.fileno()) if file == "-" else Path(file).stat(), out.stat()):
            raise PotezaError("{file} holds the games. Give the handout another name.", file=out)


def _games(file: InputFile, out: Path) -> Iterator[Game]:
    total = sum(1 for _ in file.source.entries()) if sys.stderr.isatty() else 0
    for number, game in file.games():
        show_progress(number, max(number, total), out.name)
        yield game


def start_painting() -> object:
    """Returns Qt's application, which can paint pages without a display."""
    if sys.platform == "linux":  # Elsewhere there is always a display, and Qt finds the fonts only through it.
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        os.environ.pop("QT_QPA_PLATFORMTHEME", None)  # GTK's theme would open the display.
    require_display()  # It names the system libraries that are missing, before Qt fails to load without them.
    from PyQt6.QtCore import QLoggingCategory
    from PyQt6.QtGui import QGuiApplication

    QLoggingCategory.setFilterRules("qt.svg*=false\nqt.gui.imageio*=false\nqt.text.font*=false")
    return QGuiApplication(["poteza"])


def run(options: argparse.Namespace, settings: Settings) -> int:
    _refuse_to_overwrite(options.file, options.out)
    file = InputFile(options)
    _application = start_painting()  # Fonts can be used only while it lives.
    from frontend.drawing.look import load_look
    from frontend.study.handout.export import write_handout

    for problem in [*settings.file.problems, *load_look(settings, file.source.rules).problems]:
        complain(problem)
    try:
        for _ in write_handout(_games(file, options.out), options.out, settings, complain):
            pass
    finally:
        clear_progress()
    return file.status
