"""Special cases in starting and setting up particular engines."""

import importlib.util
from pathlib import Path

from frontend.config.commands import program_index
from frontend.config.engine_list import EngineSpec

_GNU_CHESS_XBOARD_FLAGS = ("--xboard", "-x", "xboard")


def launch_arguments(spec: EngineSpec) -> list[str] | None:
    """Returns the command that starts an engine, or `None` if its program does not exist.

    GNU Chess is put into XBoard mode by the greeting, never by its flag. To start, it needs a lock that its reading
    thread holds while it waits for a line. With the flag, that thread takes the lock back at once, so the start can
    stall on a busy machine. Without the flag, the thread pauses after each line.
    """
    arguments = spec.arguments()
    if arguments and Path(arguments[index := program_index(arguments)]).stem == "gnuchess":
        return arguments[: index + 1] + [one for one in arguments[index + 1 :] if one not in _GNU_CHESS_XBOARD_FLAGS]
    return arguments


def match_options(spec: EngineSpec, options: dict[str, str]) -> dict[str, str]:
    """Returns an entrant's `options`, with whatever more the engine needs to be equally strong in every game.

    By default Pogon changes to its compiled search as soon as that is ready. In a match it must keep to one search.
    """
    chosen = {name.lower(): value.lower() for name, value in (spec.options | options).items()}
    if not spec.is_pogon or chosen.get("search", "auto") != "auto":
        return options
    others = {name: value for name, value in options.items() if name.lower() != "search"}
    return others | {"Search": "Compiled" if importlib.util.find_spec("numba") else "Plain"}
