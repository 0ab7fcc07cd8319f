"""Runs Python commands in forks of a process that has already imported Poteza, which saves most of their start.

Each command is still a process of its own, with its own environment, folder, streams and exit status. Only Linux
forks safely after such imports, so `run` starts a fresh Python elsewhere. With `POTEZA_TEST_COLD=1` it always does.
"""

import atexit
import contextlib
import functools
import gc
import importlib
import json
import os
import runpy
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

_ROOT = Path(__file__).parent.parent
_CAN_FORK = sys.platform == "linux" and not os.environ.get("POTEZA_TEST_COLD")
_COMMANDS = ("main", "arguments", "convert", "library", "match", "review", "train", "backup", "engines")
_LAZY = ("frontend.backup.running", "frontend.rules.chess.pgn", "chardet", "filelock", "numba", "rsshogi")
_TIMEOUT_SECONDS = 240
_LONGEST_REQUEST = 1 << 20


def run(*arguments, env=None, cwd=None, **feeding):
    """Runs `python ARGUMENTS`, which begin with -m or -c, and returns a `CompletedProcess` with its output as text.

    A command that is given `input` or `stdin` gets a fresh Python, with pipes as in a shell.
    """
    command = [sys.executable, *map(str, arguments)]
    if feeding or not _CAN_FORK:
        options = {"env": env, "cwd": cwd, "timeout": _TIMEOUT_SECONDS, **feeding}
        options |= {} if feeding else {"stdin": subprocess.DEVNULL}
        return subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    request = {"arguments": command[1:], "env": dict(env or os.environ), "cwd": str(Path(cwd or ".").absolute())}
    with contextlib.ExitStack() as stack:
        streams = [stack.enter_context(tempfile.TemporaryFile("w+", encoding="utf-8")) for _ in range(3)]
        status = _ask(request, [stream.fileno() for stream in streams])
        for stream in streams:
            stream.seek(0)
        return subprocess.CompletedProcess(command, status, *(stream.read() for stream in streams[1:]))


def _ask(request, descriptors):
    server, connection = _server()
    try:
        socket.send_fds(connection, [json.dumps(request).encode()], descriptors)
        return int(connection.recv(16))
    except BaseException:
        # The server is still waiting for this command, so both end, and the next command gets a new server.
        os.killpg(server.pid, signal.SIGKILL)
        server.wait()
        _server.cache_clear()
        raise


@functools.cache
def _server():
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with theirs:
        command = [sys.executable, "-m", __name__]
        server = subprocess.Popen(command, stdin=theirs, stdout=subprocess.DEVNULL, cwd=_ROOT, start_new_session=True)
    ours.settimeout(_TIMEOUT_SECONDS)
    atexit.register(ours.close)
    return server, ours


def _serve():
    """Forks for each request, and answers with the exit status. Only a fork returns from here, with its request."""
    gc.disable()
    for name in (*(f"frontend.cli.{command}" for command in _COMMANDS), *_LAZY):
        with contextlib.suppress(ModuleNotFoundError):  # An extra may be missing.
            importlib.import_module(name)
    gc.freeze()
    gc.enable()
    with socket.socket(fileno=os.dup(0)) as connection:
        while True:
            request, descriptors, *_ = socket.recv_fds(connection, _LONGEST_REQUEST, 3)
            if not request:
                os._exit(0)
            pid = os.fork()
            for number, descriptor in enumerate(descriptors):
                if pid == 0:
                    os.dup2(descriptor, number)
                os.close(descriptor)
            if pid == 0:
                return json.loads(request)
            connection.send(b"%d" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))


def _become(arguments, env, cwd):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    time.tzset()
    flag, program, *rest = arguments
    sys.argv = [flag, *rest]
    if flag == "-m":
        runpy.run_module(program, run_name="__main__", alter_sys=True)
    else:
        exec(program, {"__name__": "__main__"})


if __name__ == "__main__":
    _become(**_serve())
