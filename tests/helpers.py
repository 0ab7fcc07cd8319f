"""Engines, data and commands for tests."""

import os
import sys
from dataclasses import asdict
from pathlib import Path

import psutil
import pytest
import yaml

from frontend.config.engine_list import EngineSpec
from frontend.rules import rules_for
from tests import warm

TESTS = Path(__file__).parent
SHARED = TESTS.parent.parent / "shared"
POTEZA = [sys.executable, "-m", "frontend"]
POGON = EngineSpec("Pogon", ("pogon",), ("uci",))
CHESS = rules_for("chess")
OTHER_PLATFORM, NO_SHARED = "for another platform", "../shared is absent"
"""The only reasons for a skip that CI accepts."""
IS_WINDOWS = sys.platform == "win32"
LONG = int(os.environ.get("POTEZA_TEST_WAIT_MS", "60000"))
"""Milliseconds. It bounds a wait for a signal; no test depends on how long one takes."""


def missing(reason):
    pytest.skip(reason, allow_module_level=True)


def only_on(is_this_platform, reason):
    return pytest.mark.skipif(not is_this_platform, reason=f"{OTHER_PLATFORM}: {reason}")


def shared(name):
    if not (SHARED / name).exists():
        missing(f"needs the test data {name}" if SHARED.exists() else f"{NO_SHARED}: needs {name}")
    return SHARED / name


def public(name):
    return shared(f"public/{name}")


def program(name):
    arguments = EngineSpec(name, (name,)).arguments()
    if arguments is None:
        missing(
            f"{OTHER_PLATFORM}: Debian's {name} has no build for Windows"
            if IS_WINDOWS
            else f"needs {name} to be installed"
        )
    return arguments[0]


def installed(command, protocol="uci"):
    name, *arguments = command.split()
    return EngineSpec(name, (program(name), *arguments), (protocol,) if protocol else ())


def unruly(habit, log=None):
    command = (sys.executable, str(TESTS / "unruly.py"), habit, *(("--log", str(log)) if log else ()))
    return EngineSpec(habit, command, ("uci",))


def stand_in(kind, log, *habits):
    protocol = {"lc0": "uci", "yaneuraou": "usi", "xboard": "cecp"}[kind]
    return EngineSpec(kind, (sys.executable, str(TESTS / "engines/stand_ins.py"), kind, str(log), *habits), (protocol,))


def list_engines(home, *specs):
    entries = [asdict(one) | {"command": list(one.command), "protocols": list(one.protocols)} for one in specs]
    (home / "engines.yaml").write_text(yaml.safe_dump({"engines": entries}), "utf-8")


def poteza(*arguments, env=None, **options):
    environment = {name: value for name, value in (os.environ | (env or {})).items() if value is not None}
    done = warm.run(*POTEZA[1:], *arguments, env=environment, **options)
    assert "Traceback" not in done.stderr
    return done


def position_after(moves, fen=None, rules=CHESS):
    position = rules.read_position(fen) if fen else rules.start()
    for move in moves.split():
        position = position.after(position.read_move(move))
    return position


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def logged_pids(log):
    return [int(line.split()[1]) for line in log.read_text("utf-8").splitlines() if line.startswith("pid ")]
