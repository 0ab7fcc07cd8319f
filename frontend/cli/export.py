"""`poteza export FILE --out HANDOUT [--worksheet] [--side SIDE]`."""

import argparse
import contextlib
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from frontend.cli.console import complain
from frontend.cli.convert import InputFile
from frontend.cli.display import require_display
from frontend.cli.progress import clear_progress, show_progress
from frontend.config.i18n import tr
from frontend.config.settings import Settings
from frontend.game.tree import Game
from frontend.message import PotezaError
from frontend.study.handout.choices import Bottom, Choices
from frontend.text.notation import Notation

if TYPE_CHECKING:
    from frontend.study.handout.blocks import Block


def _refuse_to_overwrite(file: str, out: Path) -> None:
    with contextlib.suppress(OSError):  # A file that is missing is not the other one.
        if os.path.samestat(os.fstat(sys.stdin.fileno()) if file == "-" else Path(file).stat(), out.stat()):
            raise PotezaError("{file} holds the games. Give the handout another name.", file=out)


def _games(file: InputFile, out: Path) -> Iterator[Game]:
    total = sum(1 for _ in file.source.entries()) if sys.stderr.isatty() else 0
    for number, game in file.games():
        show_progress(number, max(number, total), out.name)
        yield game


def _blocks(games: Iterator[Game], options: argparse.Namespace, settings: Settings) -> "Iterable[Block]":
    from frontend.study.handout.blocks import blocks_of

    choices = Choices(Bottom(options.side or (Bottom.MOVER if options.worksheet else Bottom.FIRST)))
    if not options.worksheet:
        return blocks_of(games, settings, choices)
    from frontend.study.handout.worksheet import worksheet_of
    from frontend.training.worksheets import problems_in

    return worksheet_of(problems_in(games, Notation(settings), complain), tr("Worksheet"), settings, choices)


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
    from frontend.study.handout.export import write_blocks

    for problem in [*settings.file.problems, *load_look(settings, file.source.rules).problems]:
        complain(problem)
    try:
        for _ in write_blocks(_blocks(_games(file, options.out), options, settings), options.out, settings, complain):
            pass
    finally:
        clear_progress()
    return file.status
