"""What differs between Linux, macOS and Windows."""

import configparser
import io
import os
import shlex
import shutil
import subprocess
import sys
import time
from importlib import metadata
from pathlib import Path

import pytest
from PyQt6.QtGui import QIcon

from frontend.cli import progress
from frontend.config import atomic
from frontend.config.i18n import say
from frontend.engines.failure import exited
from frontend.engines.process import Exit
from frontend.message import PotezaError
from frontend.pogon.compiled import cache
from frontend.ui import desktop
from frontend.ui.shell.commands import shortcuts
from tests.helpers import IS_WINDOWS, LONG, POTEZA, TESTS, only_on, poteza

WORKER = """
import os, sys, threading
from frontend.standard_streams import set_up_worker
set_up_worker()
first = sys.stdin.readline().strip()
threading.Thread(target=os.read, args=(sys.stdin.fileno(), 1), daemon=True).start()
import numpy
print(first, os.read(0, 1))
"""


def test_a_worker_loads_numpy_and_ends_while_it_waits_for_input():
    with subprocess.Popen([sys.executable, "-c", WORKER], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as worker:
        worker.stdin.write("šah\n".encode())
        worker.stdin.flush()
        assert worker.wait(LONG / 1000) == 0 and worker.stdout.read() == "šah b''\n".encode()


@only_on(not IS_WINDOWS, "it needs a shell")
def test_pogon_starts_without_an_input():
    done = subprocess.run(["sh", "-c", '"$0" -m frontend.pogon <&-', sys.executable], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def test_standard_error_is_utf8_in_any_code_page():
    done = subprocess.run(
        [*POTEZA, "convert", "Črni将.pgn"], capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert done.returncode == 1 and "Črni将.pgn".encode() in done.stderr and b"\r" not in done.stderr


def test_a_command_works_without_a_console(tmp_path):
    (file := tmp_path / "game.pgn").write_text("1. e4 *")
    program = "import sys; sys.stdout = sys.stderr = None; from frontend.cli.main import main; sys.exit(main())"
    assert subprocess.run([sys.executable, "-c", program, "convert", file]).returncode == 0


def test_a_reader_that_leaves_early_is_no_problem(tmp_path):
    (file := tmp_path / "games.pgn").write_text('[Event "x"]\n\n1. e4 *\n\n' * 3000)
    with subprocess.Popen([*POTEZA, "convert", file], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b'[Event "x"]\n'
        process.stdout.close()
        assert process.stderr.read() == b""


def test_progress_needs_no_escape_codes(monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    progress.show_progress(1, 2, "halfway")
    progress.print_above_progress("a remark")
    progress.clear_progress()
    assert "halfway" in terminal.getvalue() and "a remark" in terminal.getvalue() and "\x1b" not in terminal.getvalue()


def test_the_version():
    assert poteza("--version").stdout == f"Poteza {metadata.version('poteza')}\n"


@only_on(IS_WINDOWS, "elsewhere the shell expands them")
def test_wildcards(tmp_path):
    (folder := tmp_path / "games [old]").mkdir()
    for name, move in (("a.pgn", "e4"), ("b.pgn", "d4"), ("c.txt", "c4")):
        (folder / name).write_text(f"1. {move} *")
    assert "Added: 2" in poteza("library", "import", folder / "*.pgn").stdout


@pytest.mark.parametrize(
    ("status", "name"),
    [(11, "SIGSEGV"), (0xC000001D - 2**32, "ILLEGAL_INSTRUCTION"), (0xC0000409 - 2**32, "0xC0000409")],
)
def test_a_crash_is_named(status, name):
    assert str(exited("Fish", Exit(status, by_signal=True)).message) == f"Fish crashed ({name})."


@pytest.mark.parametrize("reason", ["Access is denied.", "Access is denied"])
def test_the_reason_for_a_failed_start_ends_with_one_full_stop(reason):
    message = exited("Fish", Exit(start_error=reason)).message
    assert str(message) == say(message) == "Fish cannot start: Access is denied."


@only_on(IS_WINDOWS, "elsewhere an open file can be replaced")
def test_a_save_waits_for_a_reader_and_then_names_the_cause(tmp_path, monkeypatch):
    (path := tmp_path / "games.pgn").write_text("old")
    with path.open() as reader:
        with pytest.raises(PotezaError, match="another program has it open"):
            atomic.write_file(path, "new")
        assert reader.read() == "old" and not list(tmp_path.glob(".*"))
        monkeypatch.setattr(time, "sleep", lambda seconds: reader.close())
        atomic.write_file(path, "new")
    assert path.read_text("utf-8") == "new"


def test_the_same_program_at_another_path_compiles_nothing(compiled, tmp_path):
    def compiled_files():
        return {file: file.stat().st_mtime_ns for file in cache.SEARCHES["chess"].folder().parent.rglob("*.nb?")}

    before = compiled_files()
    unneeded = shutil.ignore_patterns("__pycache__", "ui")
    shutil.copytree(TESTS.parent / "frontend", tmp_path / "frontend", ignore=unneeded, copy_function=shutil.copyfile)
    command = [sys.executable, "-m", "frontend.pogon"]
    done = subprocess.run(command, input="go depth 1\n", cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert "bestmove" in done.stdout and "plain" not in done.stdout and compiled_files() == before


def test_the_cache_follows_the_system_but_not_the_host_name(compiled, monkeypatch):
    monkeypatch.setattr(cache, "_target", cache._target.__wrapped__)
    before = cache.SEARCHES["chess"].folder()
    monkeypatch.setattr("platform.node", lambda: "elsewhere.local")
    assert cache.SEARCHES["chess"].folder() == before
    monkeypatch.setattr("llvmlite.binding.get_process_triple", lambda: "arm64-apple-darwin25.1.0")
    assert cache.SEARCHES["chess"].folder() != before


def test_macos_keeps_its_own_keys():
    def named(platform):
        return [key.toString() for key in shortcuts("Ctrl+H Ctrl+Tab Ctrl+Shift+M", platform)]

    assert named("darwin") == ["Meta+H", "Meta+Tab", "Ctrl+Shift+M"]
    assert named("win32") == ["Ctrl+H", "Ctrl+Tab", "Ctrl+Shift+M"]


@only_on(sys.platform == "linux", "it is Linux's menu")
def test_the_entry_in_the_applications_menu(app, tmp_path, monkeypatch):
    def entry():
        app.command("Add to the applications menu")
        parser = configparser.ConfigParser(interpolation=None)
        parser.read(tmp_path / "share/applications/poteza.desktop", encoding="utf-8")
        return parser["Desktop Entry"]

    *command, files = shlex.split(entry()["Exec"])
    assert files == "%F" and subprocess.check_output([*command, "--version"], cwd="/").startswith(b"Poteza ")
    assert "šah" in entry()["Comment[sl]"] and "is now in the applications menu" in app.notices
    assert QIcon(entry()["Icon"]).pixmap(64).toImage().pixelColor(32, 24).name() == "#ffffff"
    assert Path(entry()["Icon"]).read_bytes() == desktop.ICON.read_bytes()
    monkeypatch.setattr(sys, "executable", '/my "100%" $home/python')
    assert entry()["Exec"].startswith(r'"/my \\"100%%\\" \\$home/python" ')


STAND_IN_PYTHON = """#!/bin/sh
case "$*" in *"pip install"*) echo "${*##*/}" >>"$LOG" ;; esac
case "$*" in *"[$NO_WHEEL]") exit 1 ;; esac
"""


@only_on(not IS_WINDOWS, "run is a shell script")
def test_run_names_an_extra_that_has_no_wheel_and_tries_it_again(tmp_path):
    (commands := tmp_path / "poteza/.venv/bin").mkdir(parents=True)
    for name in ("run", "pyproject.toml"):
        shutil.copy(TESTS.parent / name, tmp_path / "poteza")
    for name in ("python", "pip", "poteza"):
        (commands / name).write_text(STAND_IN_PYTHON, "utf-8")
        (commands / name).chmod(0o755)

    def run(no_wheel):
        """Returns the extras that it tried to install, and whether it spoke of numba."""
        (log := tmp_path / "log").write_text("")
        environment = os.environ | {"LOG": str(log), "NO_WHEEL": no_wheel}
        done = subprocess.run([tmp_path / "poteza/run"], env=environment, capture_output=True, check=True)
        tried = [extra for extra in ("fast", "shogi", "scan") if f"[{extra}]" in log.read_text("utf-8")]
        return tried, b"numba" in done.stderr

    assert run("fast") == (["fast", "shogi", "scan"], True)
    assert run("none") == ([], True)
    os.utime(commands.parent / "lacks-extra-fast", (0, 0))
    assert run("none") == (["fast"], False)
    assert run("none") == ([], False)
