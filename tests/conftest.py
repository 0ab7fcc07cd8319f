# ruff: noqa: E402 (the environment is set before the imports that read it)
import functools
import gc
import importlib.util
import os
import subprocess
import sys

# The tests start hundreds of Pythons. Each would otherwise compile our modules anew, and start idle threads for numpy.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
os.environ["OPENBLAS_NUM_THREADS"] = "1"
os.environ["QT_QPA_PLATFORM"] = "offscreen"
if "WINDIR" in os.environ:
    os.environ["QT_QPA_FONTDIR"] = os.environ["WINDIR"] + "\\Fonts"  # Without a screen, Qt does not find them itself.

import pytest
from PyQt6.QtCore import QEvent
from PyQt6.QtWidgets import QApplication, QDialog

from frontend.config import i18n
from frontend.config.settings import Settings
from frontend.engines.process import end_all
from frontend.library.compiled import loader
from frontend.play.setup import Setup
from frontend.pogon.compiled import cache
from frontend.rules import rules_for
from frontend.rules.chess import openings
from frontend.ui.application import quieten_qt
from frontend.ui.context import AppContext
from frontend.ui.window import Launch, Window
from tests.helpers import NO_SHARED, OTHER_PLATFORM, POGON, missing
from tests.problems import Problems
from tests.ui.user import User


def pytest_configure(config):
    """Otherwise an exception in a thread or in a destructor would be only a warning."""
    for kind in ("PytestUnhandledThreadExceptionWarning", "PytestUnraisableExceptionWarning"):
        config.addinivalue_line("filterwarnings", f"error::pytest.{kind}")


def pytest_runtest_setup():
    _freeze_modules(len(sys.modules) // 100)


@functools.cache
def _freeze_modules(hundreds):
    """Hides all that has been imported from the garbage collector, which would go through it after every window."""
    gc.collect()
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = _failing_a_skip((yield))
    has_window = "open_window" in getattr(item, "fixturenames", ())
    if has_window and report.when == "teardown" and report.passed and "Traceback (most" in report.capstderr:
        report.outcome, report.longrepr = "failed", f"The window or a worker printed a traceback:\n{report.capstderr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _failing_a_skip((yield))


def _failing_a_skip(report):
    """CI installs everything, so a skip there would hide a test."""
    reason = str(report.longrepr)
    if os.environ.get("CI") and report.skipped and OTHER_PLATFORM not in reason and NO_SHARED not in reason:
        report.outcome, report.longrepr = "failed", f"CI allows no such skip: {reason}"
    return report


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each test has its own user folder, speaks English, reaches no site or keyring, and leaves no engine behind."""
    folder = tmp_path / "home"
    folder.mkdir()
    monkeypatch.setenv("POTEZA_HOME", str(folder))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "share"))
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.setenv("POTEZA_LICHESS_URL", "http://127.0.0.1:1")
    monkeypatch.setenv("POTEZA_CHESSCOM_URL", "http://127.0.0.1:1")
    monkeypatch.setenv("POTEZA_DOWNLOAD_URL", "http://127.0.0.1:1")
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LICHESS_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    i18n.set_language("en")
    yield folder
    end_all(0)


@pytest.fixture
def problems(monkeypatch, qtlog):
    return Problems(monkeypatch, qtlog)


@functools.cache
def _usual_openings(load_all, system_tables):
    list(load_all(table := openings.Openings(), None))
    return table


@pytest.fixture
def _shared_opening_names(monkeypatch):
    """Each window would spend most of a second on the same tables. One that the user has chosen is still read."""
    load_all = openings.Openings.load_all

    def load_once(table, chosen):
        if chosen:
            yield from load_all(table, chosen)
        else:
            vars(table).update(vars(_usual_openings(load_all, tuple(openings.SYSTEM_TABLES))))

    monkeypatch.setattr(openings.Openings, "load_all", load_once)


@pytest.fixture
def open_window(qtbot, _shared_opening_names, problems):
    """Opens a window as the `poteza` command does, reading the user's files afresh.

    The test fails if a window cannot save or shows a problem, unless the test has named that in `problems.expect`.
    """
    quieten_qt()
    windows = []

    def open_(setup=None, fen=None, game="chess", file=None, files=()):
        rules = rules_for(game)
        start = rules.read_position(fen) if fen else rules.start()
        setup = setup or (Setup() if fen or game != "chess" else None)
        window = Window(AppContext(Settings()), Launch(start, setup, [file] if file else files))
        windows.append(window)
        window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        window.complete()
        return User(qtbot, window)

    yield open_
    for window in windows:
        # One that stayed open would take the pointer from the next test's window.
        for dialog in window.findChildren(QDialog):
            dialog.close()
        # A window that refuses to close shows a problem, which is checked below. The second time, it gives way.
        if not window.close():
            window.close()
        window.deleteLater()
    windows.clear()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    problems.check()


@pytest.fixture
def app(open_window):
    return open_window()


@pytest.fixture(scope="session", autouse=True)
def _one_search_throughout():
    """Otherwise each Pogon that a test starts, and each library that it opens, would begin to compile."""
    games = [game for game in cache.SEARCHES if game == "chess" or importlib.util.find_spec("rsshogi")]
    missing_games = [game for game in games if cache.has_numba() and not cache.SEARCHES[game].is_ready()]
    compilers = [subprocess.Popen([*POGON.arguments(), "prepare", game]) for game in missing_games]
    if loader.must_compile():
        prepare = "from frontend.library.compiled.loader import CACHE; CACHE.prepare()"
        compilers.append(subprocess.Popen([sys.executable, "-c", prepare]))
    assert not any([compiler.wait() for compiler in compilers])  # noqa: C419 (each is waited for)


@pytest.fixture(scope="session")
def compiled():
    if not cache.has_numba():
        missing("needs the fast extra")
