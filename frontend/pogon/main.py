"""The `pogon` command."""

import argparse
import contextlib
import gc
import importlib.util
import os
import sys
import threading

from frontend.exiting import exit_at_once
from frontend.message import PotezaError, excerpt
from frontend.pogon.command_loop import CommandLoop
from frontend.pogon.compiled import cache
from frontend.standard_streams import set_up_worker

_output_lock = threading.Lock()


def _send(line: str) -> None:
    try:
        with _output_lock:
            sys.stdout.write(line + "\n")
            sys.stdout.flush()
    except OSError:
        exit_at_once()  # The GUI has gone.


def _end_with_input() -> None:
    os.read(sys.stdin.fileno(), 1)
    exit_at_once(1)


def _installed_games() -> list[str]:
    return ["chess", "shogi"] if importlib.util.find_spec("rsshogi") else ["chess"]


def _prepare(game: str | None, while_input_is_open: bool) -> None:
    if while_input_is_open:
        threading.Thread(target=_end_with_input, daemon=True).start()
        if sys.platform != "win32":
            os.nice(5)
    try:
        for name in [game] if game else _installed_games():
            cache.SEARCHES[name].prepare()
    except PotezaError:
        raise
    except Exception as error:  # The errors that numba raises have no common base class.
        raise PotezaError(
            "The compiled search is not available: {reason}.", reason=excerpt(repr(error), 2000)
        ) from error


def _bench() -> None:
    from frontend.pogon.bench import bench

    search = "Compiled" if cache.has_numba() else "Plain"
    nodes, seconds = bench(search)
    _send(f"Search: {search.lower()}\nNodes searched: {nodes}\nNodes/second: {nodes / seconds:.0f}")


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="pogon", description="A chess and shogi engine. It speaks UCI or USI on standard input."
    )
    commands = parser.add_subparsers(dest="command")
    prepare = commands.add_parser("prepare", help="compile the search now")
    prepare.add_argument("game", nargs="?", choices=cache.SEARCHES, help="by default, both")
    prepare.add_argument("--while-input-is-open", action="store_true", help=argparse.SUPPRESS)
    commands.add_parser("bench", help="print a reproducible node count, and the speed")
    arguments = parser.parse_args()
    set_up_worker()
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.winmm.timeBeginPeriod(1)  # Otherwise the wait for a search's time limit may end 16 ms late.
    try:
        with contextlib.suppress(KeyboardInterrupt):
            if arguments.command == "prepare":
                _prepare(arguments.game, arguments.while_input_is_open)
            elif arguments.command == "bench":
                _bench()
            else:
                CommandLoop(_send).run(sys.stdin)
    except PotezaError as error:
        print(error, file=sys.stderr)
        return 1
    gc.freeze()  # Otherwise Python spends a tenth of a second on numba's objects before it exits.
    return 0
