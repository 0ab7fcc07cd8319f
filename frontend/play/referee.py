"""The one referee of every game, in the window and in matches."""

import math
import time
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from PyQt6.QtCore import QObject, Qt, QTimer, pyqtSignal

from frontend.engines.failure import Failure
from frontend.game.clock import Clock
from frontend.game.notes import duration_value, score_value
from frontend.game.outcome import ON_THE_BOARD, Ending, Outcome, Side
from frontend.game.tree import Game, Node
from frontend.play.players import Human, Player, Reply, Turn


class State(Enum):
    PAUSED = auto()
    AWAITING_MOVE = auto()
    OVER = auto()


class Terms(NamedTuple):
    main_line: bool = True
    """Whether the moves form the main line. Otherwise they form a variation and the game's result is unchanged."""
    forfeits: bool = False
    """Whether a failing engine loses. Otherwise the game pauses."""
    adjudicate: Callable[[Node, Reply], Outcome | None] | None = None
    start: Node | None = None
    """Where play began, if not at the start of the game. No move before it is taken back."""
    free_first_move: bool = False
    """Whether the clocks stand still until the first move has been made."""
    is_study: bool = False
    """Whether only mate and stalemate end the game by themselves. Play then also goes on under a tagged result."""


class Referee(QObject):
    changed = pyqtSignal()
    moved = pyqtSignal(Node)
    ended = pyqtSignal(Outcome)
    player_failed = pyqtSignal(Side, Failure)

    def __init__(self, game: Game, players: tuple[Player, Player], clock: Clock, terms: Terms | None = None) -> None:
        super().__init__()
        self.game = game
        self.players = list(players)
        self.clock = clock
        self.terms = terms or Terms()
        self.state = State.PAUSED
        self.outcome: Outcome | None = None
        self.start = self.terms.start or game.root
        self.is_held: Callable[[], bool] = lambda: False
        """Whether the side to move has to wait until `release` is called. No clock runs meanwhile."""
        self._turn: Turn | None = None
        self._asked_at = 0.0
        self._is_asking = False
        self._flag_timer = QTimer(self)
        self._flag_timer.setSingleShot(True)
        self._flag_timer.setTimerType(Qt.TimerType.PreciseTimer)
        self._flag_timer.timeout.connect(self._check_flag)
        for player in players:
            self._attach(player)

    @property
    def side(self) -> Side:
        return self.game.head.position.side

    @property
    def mover(self) -> Player:
        return self.players[self.side]

    @property
    def humans(self) -> list[Side]:
        return [side for side in Side if self.players[side].is_human]

    @property
    def can_take_back(self) -> bool:
        return self.game.head.ply > self.start.ply

    @property
    def is_start_removed(self) -> bool:
        """Whether the position that play began from has been undone or deleted."""
        return self.game.ancestor(self.game.head, self.start.ply) is not self.start

    def resume(self) -> None:
        if self.state is State.PAUSED:
            for player in self.players:
                player.prepare()
            self._next_turn(self._verdict())

    def release(self) -> None:
        """Asks for the move that was held back, if one was."""
        if self.state is State.AWAITING_MOVE and self._turn is None:
            self._next_turn(None)

    def pause(self) -> None:
        if self.state is State.AWAITING_MOVE:
            self._halt(State.PAUSED)
            self.changed.emit()

    def replace_player(self, side: Side, player: Player) -> None:
        """Puts another player in a side's place. The game is paused meanwhile."""
        self.pause()
        self._detach(self.players[side])
        self.players[side] = player
        self._attach(player)
        self.changed.emit()

    def take_back(self) -> None:
        """Takes moves back to a human's turn, or one move if no human plays. The moves stay in the tree."""
        if not self.can_take_back:
            return
        self._halt(State.PAUSED)
        node = self.game.head
        while node.parent is not None and node is not self.start:
            node = node.parent
            if not self.humans or node.position.side in self.humans:
                break
        with self.game.edit(self.game.head):
            self.game.set_head(node)
            if self.terms.main_line and self.outcome:
                self.game.set_outcome(None)
        self.outcome = None
        self.restore_clocks()
        if self.humans:
            self.resume()
        else:
            self.changed.emit()

    def follow_game(self, has_head_moved: bool) -> None:
        """Catches up with an edit, undo or redo, which may have moved the head or changed the result."""
        outcome = self.game.outcome if self.terms.main_line else self.outcome
        if self.terms.is_study and outcome and outcome != self.outcome and outcome.ending not in ON_THE_BOARD:
            outcome = None
        if not has_head_moved and outcome == self.outcome:
            return
        self._halt(State.PAUSED)
        if has_head_moved:
            self.restore_clocks()
        self.outcome = (outcome if self.terms.main_line else None) or self._verdict()
        if self.outcome:
            self.state = State.OVER
        elif self.side in self.humans:
            self.resume()
        self.changed.emit()

    def restore_clocks(self) -> None:
        """Sets the clocks to the times that are noted on each side's last move."""
        head = self.game.head
        for side in Side:
            if control := self.clock.controls[side]:
                moves_made = (head.ply - self.start.ply + (side is self.start.position.side)) // 2
                last = head.parent if side is head.position.side else head
                left = last.notes.clock if last and moves_made else None
                self.clock.set(side, control.at_start if left is None else left, moves_made)

    def resign(self, side: Side) -> None:
        self._lose(side, Ending.RESIGNATION, Ending.RESIGNATION_WITHOUT_MATERIAL)

    def conclude(self, outcome: Outcome) -> None:
        if self.state is not State.OVER:
            with self.game.edit(self.game.head):
                self._end_main_line_here()
                self._record(outcome)
            self._next_turn(outcome)

    def close(self) -> None:
        self._halt(State.OVER)
        for player in self.players:
            self._detach(player)
        self.players = [Human(), Human()]

    def _attach(self, player: Player) -> None:
        player.thinking.connect(self._on_thinking)
        player.replied.connect(self._on_reply)
        player.failed.connect(self._on_failure)

    def _detach(self, player: Player) -> None:
        player.thinking.disconnect(self._on_thinking)
        player.replied.disconnect(self._on_reply)
        player.failed.disconnect(self._on_failure)
        player.stop_playing()

    def _halt(self, state: State) -> None:
        self.state, self._turn = state, None
        self._flag_timer.stop()
        self.clock.stop()
        for player in self.players:
            player.cancel()

    def _end_main_line_here(self) -> None:
        """Ends the main line at the head, so that moves which were taken back do not come before the result."""
        game, head = self.game, self.game.head
        if self.terms.main_line and head.parent:
            if head.children:
                copy = game.add(head.parent, head.position.move, again=True)
                game.annotate(copy, head.notes)
                game.set_head(copy)
                self.start = copy if self.start is head else self.start
            game.make_main_line(game.head)

    def _verdict(self) -> Outcome | None:
        """Returns the outcome with which the position at the head ends the game by itself."""
        outcome = self.game.head.position.outcome()
        may_go_on = outcome and self.terms.is_study and outcome.ending not in (Ending.MATE, Ending.STALEMATE)
        return None if may_go_on else outcome

    def _record(self, outcome: Outcome | None) -> None:
        if outcome and self.terms.main_line and self.game.head is self.game.end:
            self.game.set_outcome(outcome)

    def _next_turn(self, outcome: Outcome | None) -> None:
        self.outcome = outcome
        if outcome:
            self._halt(State.OVER)
            self._record(outcome)
            for side, player in zip(Side, self.players, strict=True):
                player.report_result(None if outcome.winner is None else outcome.winner is side)
                player.stop_playing()
            self.changed.emit()
            self.ended.emit(outcome)
        elif self.is_held():
            self.state = State.AWAITING_MOVE
            self.changed.emit()
        else:
            self.state = State.AWAITING_MOVE
            self._turn = Turn(self.game.head.position, self.clock.reading(self.side))
            self._asked_at = time.perf_counter()
            self._is_asking = True
            self.mover.ask(self._turn)
            self._is_asking = False
            self.changed.emit()

    def _on_thinking(self, turn: Turn) -> None:
        is_untimed = self.terms.free_first_move and self.game.head is self.start
        if turn is self._turn and self.clock.controls[self.side] and not is_untimed:
            self.clock.start(self.side)
            # A match waits for a late answer, to tell a loss on time from an engine that has stalled.
            if not self.terms.forfeits:
                self._check_flag(only_later=True)
            if not self._is_asking:  # Otherwise the turn itself is about to be reported.
                self.changed.emit()

    def _check_flag(self, only_later: bool = False) -> None:
        left = self.clock.left(self.side)
        left = None if left is None else left + self.mover.grace
        if left is not None and left <= 0 and not only_later:
            self._lose_on_time()
        elif left is not None:
            self._flag_timer.start(min(max(0, math.ceil(left * 1000)), 2**31 - 1))

    def _lose_on_time(self) -> None:
        self._lose(self.side, Ending.TIME, Ending.TIME_WITHOUT_MATERIAL)

    def _lose(self, side: Side, ending: Ending, drawn_ending: Ending) -> None:
        """Against a side that cannot mate, the game is drawn (FIDE's articles 5.1.2 and 6.9)."""
        can_win = self.game.head.position.can_win(side.other)
        self.conclude(Outcome(side.other, ending) if can_win else Outcome(None, drawn_ending))

    def _on_reply(self, turn: Turn, reply: Reply) -> None:
        if turn is not self._turn:
            return
        side, player = self.side, self.mover
        if reply.move and not reply.search and turn.position.legal_move(reply.move) != reply.move:
            player.ask(turn)
            return
        self._turn = None
        self._flag_timer.stop()
        self.clock.stop(reply.search.seconds if reply.search else reply.seconds)
        if self.clock.is_out_of_time(side):
            self._lose_on_time()
        elif reply.search and reply.search.declared:
            self.conclude(reply.search.declared)
        elif reply.move is None:
            self.resign(side)
        else:
            self.clock.credit_move(side)
            node, outcome = self._play(reply.move, reply)
            self._next_turn(outcome)
            if self.state is State.AWAITING_MOVE:
                player.ponder(node.position, self.clock.reading(side))
            self.moved.emit(node)

    def _play(self, move: str, reply: Reply) -> tuple[Node, Outcome | None]:
        game, side = self.game, self.side
        with game.edit(game.head):
            # A variation starts with a new node even if the move exists, so as not to overwrite that move's clock.
            starts_variation = not self.terms.main_line and game.head is self.start
            node = game.add(game.head, move, main=not starts_variation, again=starts_variation)
            notes = node.notes
            if reply.search and not self.humans:  # A human who wants no help must not find scores in the move list.
                if score := reply.score:
                    notes = notes.with_command("eval", score_value(score.after_move_by(side), reply.search.depth))
                notes = notes.with_command("emt", duration_value(reply.search.seconds))
            elif game.rules.records_times and (seconds := round(time.perf_counter() - self._asked_at)):
                notes = notes.with_command("emt", duration_value(seconds))
            if (left := self.clock.left(side)) is not None:
                notes = notes.with_command("clk", duration_value(left))
            game.annotate(node, notes)
            game.set_head(node)
            outcome = self._verdict()
            if self.terms.is_study and self.terms.main_line and game.outcome and game.outcome.ending in ON_THE_BOARD:
                game.set_outcome(None)  # A shogi file states a repetition even if nobody has claimed it.
            if outcome and self.terms.main_line:
                game.make_main_line(node)
            if outcome is None and self.terms.adjudicate:
                outcome = self.terms.adjudicate(node, reply)
            self._record(outcome)
        return node, outcome

    def _on_failure(self, failure: Failure) -> None:
        if self.state is not State.AWAITING_MOVE:
            return
        side = Side.FIRST if self.sender() is self.players[Side.FIRST] else Side.SECOND
        if self.terms.forfeits:
            self.player_failed.emit(side, failure)
            self.conclude(Outcome(side.other, failure.ending))
        else:
            self.pause()
            self.player_failed.emit(side, failure)
