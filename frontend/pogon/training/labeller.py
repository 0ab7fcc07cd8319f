"""An outside engine that labels positions with its scores."""

import subprocess

from frontend.pogon.scores import MATE


class Labeller:
    def __init__(self, program: str, depth: int, greeting: str) -> None:
        self._process = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self._depth = depth
        self._send(greeting)

    def _send(self, text: str) -> None:
        assert self._process.stdin
        print(text, file=self._process.stdin, flush=True)

    def search(self, position: str) -> tuple[str, int]:
        """Returns the best move, and the score from the mover's view."""
        assert self._process.stdout
        self._send(f"position {position}\ngo depth {self._depth}")
        report = ""
        for line in self._process.stdout:
            if line.startswith("bestmove"):
                kind, value = report.partition(" score ")[2].split()[:2]
                return line.split()[1], int(value) if kind == "cp" else MATE if int(value) > 0 else -MATE
            if " score " in line:
                report = line
        raise SystemExit("The labelling engine ended unexpectedly.")
