"""Starts Qt, opens the window, and keeps a mistake of ours from ending the program."""

import contextlib
import gc
import sys
from functools import partial
from types import TracebackType

from PyQt6.QtCore import QLoggingCategory, QProcess, Qt, QTimer
from PyQt6.QtWidgets import QApplication

from frontend.config.atomic import write_file
from frontend.config.paths import config_folder
from frontend.config.settings import Settings
from frontend.message import Message, PotezaError, excerpt
from frontend.ui import desktop
from frontend.ui.context import AppContext
from frontend.ui.window import Launch, Window


def _report_errors_in(context: AppContext) -> None:
    """Without a hook, PyQt aborts the process on an exception in a slot."""

    def hook(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, PotezaError):
            context.notices.problem(error.message)
            return
        import traceback

        log = config_folder() / "error.log"
        with contextlib.suppress(PotezaError):
            write_file(log, "".join(traceback.format_exception(error)))
        message = Message(
            "Something went wrong inside Poteza ({error}). Details are in {file}.", error=excerpt(repr(error)), file=log
        )
        context.notices.problem(message, key="internal")

    sys.excepthook = hook


def _complete(window: Window) -> None:
    import signal

    # Every move is on disk already, and the guard ends the engines.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window.complete()
    desktop.show_icon()


def quieten_qt() -> None:
    """Keeps Qt's remarks on sound libraries and bad pictures off the terminal. The window reports what matters."""
    QLoggingCategory.setFilterRules("qt.multimedia*=false\nqt.svg*=false\nqt.gui.imageio*=false")


def run_window(settings: Settings, launch: Launch, language: str | None) -> int:
    quieten_qt()
    application = QApplication(["poteza", "-style", "fusion"])
    desktop.name_application()
    context = AppContext(settings, language)
    window = Window(context, launch)
    _report_errors_in(context)
    window.show()
    once = Qt.ConnectionType.SingleShotConnection
    painted, complete = window.first_frame.board.painted, partial(_complete, window)
    painted.connect(lambda: QTimer.singleShot(1, complete), once)  # type: ignore[call-arg]
    gc.freeze()  # A full collection that walked all modules would drop a frame.
    gc.enable()
    status = application.exec()
    from frontend.engines.process import end_all

    end_all()
    if context.starts_again:
        from frontend.config.commands import module_command

        program, *arguments = module_command("frontend")
        QProcess.startDetached(program, arguments)
    if window.failure:
        raise window.failure
    return status
