"""Runs a command, and ends everything in $WINEPREFIX if that passes a limit. Usage: watch.py SECONDS COMMAND..."""

import contextlib
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil

MOST_MEGABYTES = 8000
MOST_PROCESSES = 80
SERVER_START_SECONDS = 30


def wine_processes() -> dict[psutil.Process, int]:
    """Each process that has our prefix, with its megabytes. Those that started this script are left out."""
    found, own = {}, {psutil.Process(), *psutil.Process().parents()}
    for process in set(psutil.process_iter()) - own:
        with contextlib.suppress(psutil.Error):
            if process.environ().get("WINEPREFIX") == os.environ["WINEPREFIX"]:
                found[process] = process.memory_info().rss // 2**20
    return found


def end_orphans(processes: list[psutil.Process]) -> None:
    """A process that Wine's server dropped while it started can wait for ever, and keeps the command's output open."""
    with contextlib.suppress(psutil.Error):
        programs = {process: Path(process.exe()).name for process in processes}
        if not any(name.startswith("wineserver") for name in programs.values()):
            for process, name in programs.items():
                if name == "wine64" and time.time() - process.create_time() > SERVER_START_SECONDS:
                    process.kill()


def watch(seconds: float, command: list[str]) -> int:
    # Python for Windows cannot start with a Unix file as its output, so it gets a pipe.
    piped = ["bash", "-c", 'set -o pipefail; "$@" 2>&1 | cat', "watch", *command]
    # With random addresses, the heap of Debian's Wine sometimes covers a page that Windows fixes, and the start fails.
    fixed = ["setarch", "--addr-no-randomize", *piped]
    child, began = subprocess.Popen(fixed, stdin=subprocess.DEVNULL), time.perf_counter()
    megabytes = count = 0
    is_within_limits = True
    while child.poll() is None and is_within_limits:
        processes = wine_processes()
        end_orphans(list(processes))
        megabytes, count = max(megabytes, sum(processes.values())), max(count, len(processes))
        is_late = time.perf_counter() - began > seconds
        if is_late or megabytes > MOST_MEGABYTES or count > MOST_PROCESSES:
            is_within_limits = False
            print("A limit was passed. These were running:")
            for process, size in processes.items():
                with contextlib.suppress(psutil.Error):
                    print(f"{size:6} MB  {' '.join(process.cmdline())[:150]}")
                    process.kill()
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.wait(0.5)
    print(f"[{time.perf_counter() - began:.0f} s; at most {megabytes} MB in {count} processes]")
    return child.wait() if is_within_limits else 124


if __name__ == "__main__":
    sys.exit(watch(float(sys.argv[1]), sys.argv[2:]))
