"""Pogon's side of the protocol. Commands are read here while a search runs on a thread of its own."""

import threading
from collections.abc import Callable, Iterable

from frontend.message import PotezaError, excerpt
from frontend.pogon.chess_game import ChessGame
from frontend.pogon.deepening import Line, Report, think
from frontend.pogon.go import Go, parse_go
from frontend.pogon.options import Options
from frontend.pogon.scores import moves_to_mate
from frontend.pogon.timing import Control


class Front:
    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say
        self._options = Options()
        self._game = ChessGame(self._options, self._remark)
        self._thread: threading.Thread | None = None
        self._control: Control | None = None

    def serve(self, lines: Iterable[str]) -> None:
        for line in lines:
            if line.split() == ["quit"]:
                break
            try:
                self._obey(line.lstrip("\ufeff").strip())
            except PotezaError as error:
                self._remark(f"ERROR: {error}")
        else:
            self._finish()  # commands piped in get their answer
        self._finish(stop=True)

    def _remark(self, text: str) -> None:
        self._say(f"info string {' '.join(text.split())}")

    def _obey(self, line: str) -> None:
        match line.split():
            case []:
                pass
            case ["uci"]:
                for text in ("id name Pogon", "id author the Poteza developers", *self._options.declarations()):
                    self._say(text)
                self._say("uciok")
            case ["isready"]:
                try:
                    if not (self._control and self._control.is_busy):
                        self._game.get_ready()
                except PotezaError as error:
                    self._remark(f"ERROR: {error}")
                self._say("readyok")
            case ["stop"]:
                self._finish(stop=True)
            case ["ponderhit"]:
                if self._control:
                    self._control.ponder_hit()
            case ["ucinewgame"]:
                self._finish()
                self._game.new_game()
            case ["setoption", *_]:
                self._finish()
                self._game.on_option(self._options.set(line))
            case ["position", *words]:
                self._finish()
                self._game.set_position(words)
            case ["go", *words]:
                self._finish()
                self._go(parse_go(words, self._remark))
            case ["debug" | "register", *_]:
                pass
            case _:
                self._remark(f"unknown command: {excerpt(line)}")

    def _finish(self, stop: bool = False) -> None:
        """Waits for the search to end, and ends one that never would."""
        if self._thread and self._control:
            if stop or self._control.is_endless:
                self._control.stop()
            self._thread.join()
            self._thread = None

    def _go(self, go: Go) -> None:
        self._control = control = Control(go, self._game.side, self._options.number("Move Overhead") / 1000)
        work = self._perft if go.perft is not None else self._search
        self._thread = threading.Thread(target=work, args=(go, control), daemon=True)
        self._thread.start()

    def _perft(self, go: Go, control: Control) -> None:
        total = 0 if go.perft else 1
        try:
            for move, count in self._game.perft(go.perft or 0, control):
                self._say(f"{move}: {count}")
                total += count
        except PotezaError as error:
            self._remark(f"ERROR: {error}")
        control.is_busy = False
        self._say(f"\nNodes searched: {total}\n")

    def _search(self, go: Go, control: Control) -> None:
        best: Line | None = None
        try:
            searcher = self._game.searcher()
            best = think(searcher, go, control, self._options, self._report)
            if best is None:
                self._say(f"info depth 0 score {'mate' if searcher.is_lost() else 'cp'} 0")
        except PotezaError as error:
            self._remark(f"ERROR: {error}")
        control.wait_for_release()
        control.is_busy = False
        ponder = f" ponder {best.moves[1]}" if best and len(best.moves) > 1 else ""
        self._say(f"bestmove {best.moves[0] if best else '(none)'}{ponder}")

    def _report(self, report: Report) -> None:
        mate = moves_to_mate(report.line.score)
        score = f"cp {report.line.score}" if mate is None else f"mate {mate}"
        self._say(
            f"info depth {report.depth} seldepth {max(report.seldepth, report.depth)} multipv {report.rank}"
            f" score {score} nodes {report.nodes} nps {int(report.nodes / max(report.seconds, 0.001))}"
            f" hashfull {report.hashfull} time {int(report.seconds * 1000)} pv {' '.join(report.line.moves)}"
        )
