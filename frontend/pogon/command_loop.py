"""Pogon's side of UCI and USI. Commands are read here while a search runs on a thread of its own."""

import threading
from collections import deque
from collections.abc import Callable, Iterable

from frontend.message import PotezaError, excerpt
from frontend.pogon.chess_game import ChessGame
from frontend.pogon.deepening import Report, think
from frontend.pogon.game import Game
from frontend.pogon.go import Go, parse_go
from frontend.pogon.options import UCI_OPTIONS, USI_OPTIONS, Options
from frontend.pogon.pace import thinking_share
from frontend.pogon.scores import MATE, moves_to_mate
from frontend.pogon.timing import SearchControl
from frontend.rules import rules_for


class CommandLoop:
    def __init__(self, send: Callable[[str], None]) -> None:
        self._send = send
        self._protocol = "uci"
        self._game: Game = ChessGame(Options(UCI_OPTIONS), self._remark)
        self._thread: threading.Thread | None = None
        self._control: SearchControl | None = None
        self._deferred: deque[Callable[[], object]] = deque()

    def run(self, lines: Iterable[str]) -> None:
        for line in lines:
            if line.split() == ["quit"]:
                break
            try:
                self._handle(line.lstrip("\ufeff").strip())
            except PotezaError as error:
                self._remark(f"ERROR: {error}")
        else:
            self._wait_for_search()  # The input has ended, but a search that was piped in still gets its answer.
        self._wait_for_search(stop=True)

    def _remark(self, text: str) -> None:
        self._send(f"info string {' '.join(text.split())}")

    def _handle(self, line: str) -> None:
        match line.split():
            case []:
                pass
            case ["uci" | "usi" as protocol]:
                self._greet(protocol)
            case ["isready"]:
                try:
                    if not (self._control and self._control.is_busy):
                        self._wait_for_search()
                        self._game.get_ready()
                except PotezaError as error:
                    self._remark(f"ERROR: {error}")
                self._send("readyok")
            case ["stop"] | ["gameover", *_]:
                self._wait_for_search(stop=True)
            case ["ponderhit"]:
                if self._control:
                    self._control.ponder_hit()
            case ["ucinewgame" | "usinewgame"]:
                self._after_search(self._game.new_game)
            case ["setoption", *_]:
                self._after_search(lambda: self._game.on_option(self._game.options.set(line)))
            case ["position", *words]:
                self._after_search(lambda: self._game.set_position(words))
            case ["go", "mate", *words] if self._protocol == "usi":  # In USI, the argument is a time.
                self._start_thread(self._solve, parse_go(["movetime", *words], self._remark))
            case ["go", *words]:
                go = parse_go(words, self._remark)
                go = go.with_increments_on_the_clocks() if self._protocol == "usi" else go
                self._start_thread(self._search if go.perft is None else self._perft, go)
            case ["debug" | "register", *_]:
                pass
            case _:
                self._remark(f"unknown command: {excerpt(line)}")

    def _greet(self, protocol: str) -> None:
        if protocol != self._protocol:
            self._wait_for_search(stop=True)
            self._game, self._protocol = _game_for(protocol, self._remark), protocol
        for text in ("id name Pogon", "id author the Poteza developers", *self._game.options.declarations()):
            self._send(text)
        self._send(f"{protocol}ok")

    def _after_search(self, act: Callable[[], object]) -> None:
        """A search with a limit is left to run, and meanwhile commands are read on, so that `stop` is heard."""
        self._deferred.append(act)
        if not (self._control and self._control.is_busy) or self._control.is_endless:
            self._wait_for_search()

    def _wait_for_search(self, stop: bool = False) -> None:
        """Waits for the search to end, and obeys what has waited for that. An endless search is stopped first."""
        if self._thread and self._control:
            if stop or self._control.is_endless:
                self._control.stop()
            self._thread.join()
            self._thread = None
        while self._deferred:
            try:
                self._deferred.popleft()()
            except PotezaError as error:
                self._remark(f"ERROR: {error}")

    def _start_thread(self, work: Callable[[Go, SearchControl], None], go: Go) -> None:
        self._wait_for_search()
        overhead = self._game.options.number("Move Overhead") / 1000
        self._control = control = SearchControl(go, self._game.is_blacks_turn, overhead)
        self._thread = threading.Thread(target=work, args=(go, control), daemon=True)
        self._thread.start()

    def _perft(self, go: Go, control: SearchControl) -> None:
        total = 0 if go.perft else 1
        try:
            for move, count in self._game.perft(go.perft or 0, control):
                self._send(f"{move}: {count}")
                total += count
        except PotezaError as error:
            self._remark(f"ERROR: {error}")
        control.is_busy = False
        self._send(f"\nNodes searched: {total}\n")

    def _solve(self, go: Go, control: SearchControl) -> None:
        try:
            answer = self._game.solve_tsume(control)
        except PotezaError as error:
            self._remark(f"ERROR: {error}")
            answer = "timeout"  # This is the only answer that claims nothing.
        control.is_busy = False
        self._send(f"checkmate {answer}")

    def _search(self, go: Go, control: SearchControl) -> None:
        moves: tuple[str, ...] = ()
        game, share = self._game, 0.0
        try:
            moves = self._best_line(go, control)
            if moves and (rating := game.options.rating) and game.options.is_on("Human Pace") and not go.mate:
                share = thinking_share(game.move_logits([rating])[0].values(), game.position().turns)
        except PotezaError as error:
            self._remark(f"ERROR: {error}")
        control.wait_for_release()
        if share:
            control.linger(share)
        control.is_busy = False
        self._send(
            f"bestmove {moves[0] if moves else self._game.no_move}" + (f" ponder {moves[1]}" if moves[1:] else "")
        )

    def _best_line(self, go: Go, control: SearchControl) -> tuple[str, ...]:
        game = self._game
        if declaration := game.declaration():
            self._send("info depth 1 score mate 1")
            return (declaration,)
        is_in_play = not (go.infinite or go.depth or go.nodes or go.mate or go.searchmoves)
        if is_in_play and (move := game.book_move()):
            self._send(f"info depth 0 nodes 0 pv {move}")
            return (move,)
        searcher = game.searcher()
        if best := think(searcher, go, control, game.options, self._report, game):
            return best.moves
        self._send(f"info depth 0 score {'mate' if searcher.is_lost() else 'cp'} 0")
        return ()

    def _report(self, report: Report) -> None:
        value, mate = report.line.score, moves_to_mate(report.line.score)
        if mate is not None and self._game.counts_mate_in_plies:
            mate = (MATE if value > 0 else -MATE) - value
        self._send(
            f"info depth {report.depth} seldepth {max(report.seldepth, report.depth)} multipv {report.multipv}"
            f" score {f'cp {value}' if mate is None else f'mate {mate}'}"
            f" nodes {report.nodes} nps {int(report.nodes / max(report.seconds, 0.001))}"
            f" hashfull {report.hashfull} time {int(report.seconds * 1000)} pv {' '.join(report.line.moves)}"
        )


def _game_for(protocol: str, remark: Callable[[str], None]) -> Game:
    if protocol == "uci":
        return ChessGame(Options(UCI_OPTIONS), remark)
    rules_for("shogi")  # If rsshogi is missing, this raises an error that says what to install.
    from frontend.pogon.shogi.game import ShogiGame

    return ShogiGame(Options(USI_OPTIONS), remark)
