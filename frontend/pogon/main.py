"""The `pogon` command."""

import argparse
import contextlib
import io
import os
import sys

from frontend.pogon.front import Front


def _say(line: str) -> None:
    try:
        sys.stdout.write(line + "\n")
        sys.stdout.flush()
    except OSError:
        os._exit(0)  # nobody is listening any more


def main() -> int:
    parser = argparse.ArgumentParser(prog="pogon", description="A chess engine. It speaks UCI on standard input.")
    parser.parse_args()
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    with contextlib.suppress(KeyboardInterrupt):
        Front(_say).serve(sys.stdin)
    return 0
