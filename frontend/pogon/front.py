"""Pogon's side of UCI and USI. Commands are read here while a search runs on a thread of its own."""

import threading
from collections.abc import Callable, Iterable

from frontend.message import PotezaError, excerpt
from frontend.pogon.chess_game import ChessGame
from frontend.pogon.deepening import Report, think
from frontend.pogon.game import Game
from frontend.pogon.go import Go, parse_go
from frontend.pogon.options import UCI_OPTIONS, USI_OPTIONS, Options
from frontend.pogon.scores import MATE, moves_to_mate
from frontend.pogon.timing import Control
from frontend.rules import rules_for


class Front:
    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say
        self._protocol = "uci"
        self._game: Game = ChessGame(Options(UCI_OPTIONS), self._remark)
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
            case ["uci" | "usi" as protocol]:
                self._greet(protocol)
            case ["isready"]:
                try:
                    if not (self._control and self._control.is_busy):
                        self._game.get_ready()
                except PotezaError as error:
                    self._remark(f"ERROR: {error}")
                self._say("readyok")
            case ["stop"] | ["gameover", *_]:
                self._finish(stop=True)
            case ["ponderhit"]:
                if self._control:
                    self._control.ponder_hit()
            case ["ucinewgame" | "usinewgame"]:
                self._finish()
                self._game.new_game()
            case ["setoption", *_]:
                self._finish()
                self._game.on_option(self._game.options.set(line))
            case ["position", *words]:
                self._finish()
                self._game.set_position(words)
            case ["go", "mate", *words] if self._protocol == "usi":  # its argument is a time
                self._begin(self._solve, parse_go(["movetime", *words], self._remark))
            case ["go", *words]:
                go = parse_go(words, self._remark)
                self._begin(self._search if go.perft is None else self._perft, go)
            case ["debug" | "register", *_]:
                pass
            case _:
                self._remark(f"unknown command: {excerpt(line)}")

    def _greet(self, protocol: str) -> None:
        if protocol != self._protocol:
            self._finish(stop=True)
            self._game, self._protocol = _game_for(protocol, self._remark), protocol
        for text in ("id name Pogon", "id author the Poteza developers", *self._game.options.declarations()):
            self._say(text)
        self._say(f"{protocol}ok")

    def _finish(self, stop: bool = False) -> None:
        """Waits for the search to end, and ends one that never would."""
        if self._thread and self._control:
            if stop or self._control.is_endless:
                self._control.stop()
            self._thread.join()
            self._thread = None

    def _begin(self, work: Callable[[Go, Control], None], go: Go) -> None:
        self._finish()
        overhead = self._game.options.number("Move Overhead") / 1000
        self._control = control = Control(go, self._game.is_blacks_turn, overhead)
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

    def _solve(self, go: Go, control: Control) -> None:
        try:
            answer = self._game.solve(control)
        except PotezaError as error:
            self._remark(f"ERROR: {error}")
            answer = "timeout"  # the one answer that claims nothing
        control.is_busy = False
        self._say(f"checkmate {answer}")

    def _search(self, go: Go, control: Control) -> None:
        moves: tuple[str, ...] = ()
        try:
            moves = self._best_line(go, control)
        except PotezaError as error:
            self._remark(f"ERROR: {error}")
        control.wait_for_release()
        control.is_busy = False
        self._say(
            f"bestmove {moves[0] if moves else self._game.no_move}" + (f" ponder {moves[1]}" if moves[1:] else "")
        )

    def _best_line(self, go: Go, control: Control) -> tuple[str, ...]:
        game = self._game
        if claim := game.claim():
            self._say("info depth 1 score mate 1")
            return (claim,)
        is_in_play = not (go.infinite or go.depth or go.nodes or go.mate or go.searchmoves)
        if is_in_play and (move := game.book_move()):
            self._say(f"info depth 0 nodes 0 pv {move}")
            return (move,)
        searcher = game.searcher()
        if best := think(searcher, go, control, game.options, self._report):
            return best.moves
        self._say(f"info depth 0 score {'mate' if searcher.is_lost() else 'cp'} 0")
        return ()

    def _report(self, report: Report) -> None:
        value, mate = report.line.score, moves_to_mate(report.line.score)
        if mate is not None and self._game.counts_mate_in_plies:
            mate = (MATE if value > 0 else -MATE) - value
        self._say(
            f"info depth {report.depth} seldepth {max(report.seldepth, report.depth)} multipv {report.rank}"
            f" score {f'cp {value}' if mate is None else f'mate {mate}'}"
            f" nodes {report.nodes} nps {int(report.nodes / max(report.seconds, 0.001))}"
            f" hashfull {report.hashfull} time {int(report.seconds * 1000)} pv {' '.join(report.line.moves)}"
        )


def _game_for(protocol: str, remark: Callable[[str], None]) -> Game:
    if protocol == "uci":
        return ChessGame(Options(UCI_OPTIONS), remark)
    rules_for("shogi")  # says what to install
    from frontend.pogon.shogi.game import ShogiGame

    return ShogiGame(Options(USI_OPTIONS), remark)
