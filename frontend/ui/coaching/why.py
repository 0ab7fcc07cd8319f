"""A tab's question to the coach, and the place in the answer's lines. It never touches the game."""

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.coach.answering import Answer, answer
from frontend.drawing.scene import Shape
from frontend.engines.timers import single_shot_timer
from frontend.evaluation.inquiry import Inquiry
from frontend.evaluation.steps import Steps
from frontend.game.rules import Position
from frontend.game.tree import Node
from frontend.message import Message, mark
from frontend.protocols.messages import Limit
from frontend.required import required
from frontend.study.answers import answer_arrows, answer_for_the_best, better_line, own_line
from frontend.ui.tab_model import TabModel

_LIMIT = Limit(depth=15, seconds=0.8)
_STEP_MS = 1000


class Why(QObject):
    """It is open from a question until the user closes it, another move of the game is shown, or help is banned."""

    changed = pyqtSignal()
    asked = pyqtSignal()
    """Emitted after `changed` with each new question."""
    answered = pyqtSignal()
    """Emitted after `changed` when the answer has come, or the reason why there is none."""
    stepped = pyqtSignal()

    def __init__(self, model: TabModel) -> None:
        super().__init__(model)
        self.model = model
        self.origin = model.cursor.position
        """The position in which the move in question is made."""
        self.answer: Answer | None = None
        self.problem: Message | None = None
        self.lines: list[list[Position]] = []
        """The line of the move in question, and the better one. There is none until a move has been named."""
        self.line = self.ply = 0
        """The line on the board, and how many of its moves have been made."""
        self._opened_at: Node | None = None
        self._inquiry: Inquiry | None = None
        self._stepping = single_shot_timer(self, self._play_on)
        model.changed.connect(self._follow_game)
        for signal in (model.leaving, model.hinted):  # A hint is drawn on the game's board, which this one covers.
            signal.connect(self.close)

    @property
    def is_open(self) -> bool:
        return self._opened_at is not None

    @property
    def is_thinking(self) -> bool:
        return self._inquiry is not None

    @property
    def is_playing(self) -> bool:
        """Whether the line on the board goes on by itself."""
        return self._stepping.isActive()

    @property
    def position(self) -> Position:
        return self.lines[self.line][self.ply - 1] if self.ply else self.origin

    @property
    def shapes(self) -> list[Shape]:
        if not self.ply:
            firsts = zip(self.lines, "BG", strict=False)
            return [Shape(*span, colour) for line, colour in firsts if (span := line[0].last_span())]
        return [Shape(*arrow) for arrow in answer_arrows(self.answer, self.position)] if self.answer else []

    def can_step(self, forward: bool) -> bool:
        return bool(self.lines) and (self.ply < len(self.lines[self.line]) if forward else self.ply > 0)

    def explain(self, tried: Position) -> None:
        """Asks about the move that led to `tried`."""
        tablebase = self.model.context.evaluator.tablebase(tried.rules)
        self._open(required(tried.parent), [[tried]], answer(tried, _LIMIT, tablebase))

    def explain_the_best(self, position: Position) -> None:
        tablebase = self.model.context.evaluator.tablebase(position.rules)
        self._open(position, [], answer_for_the_best(position, _LIMIT, tablebase))

    def invite(self, position: Position) -> None:
        """Waits for the user to make or to type a move."""
        self._open(position, [], None)

    def try_move(self, move: str) -> None:
        """Asks about a move in the position on the coach's board, which may lie along a proof."""
        self.explain(self.position.after(move))

    def go_to(self, line: int, ply: int, plays_on: bool = False) -> None:
        if 0 <= line < len(self.lines):
            before, self.line, self.ply = (self.line, self.ply), line, max(0, min(ply, len(self.lines[line])))
            self._stepping.start(_STEP_MS) if plays_on and self.can_step(True) else self._stepping.stop()
            self.changed.emit()
            if before != (self.line, self.ply):
                self.stepped.emit()

    def toggle(self, line: int) -> None:
        """Plays a line from its first move, or stops it if it is playing."""
        if self.is_playing and line == self.line:
            self.go_to(line, self.ply)
        else:
            self.go_to(line, 1, plays_on=True)

    def _play_on(self) -> None:
        self.go_to(self.line, self.ply + 1, plays_on=True)

    def step(self, forward: bool) -> None:
        self.go_to(self.line, self.ply + (1 if forward else -1))

    def close(self) -> None:
        if self.is_open:
            self._cancel()
            self._opened_at, self.answer, self.lines, self.ply = None, None, [], 0
            self.changed.emit()

    def _open(self, origin: Position, lines: list[list[Position]], steps: Steps[Answer] | None) -> None:
        context = self.model.context
        context.engine_service.require_no_ban()
        self._cancel()
        if steps:
            self._inquiry = context.evaluator.start(steps, mark("Coach"), self._on_answer, self._on_stopped)
        self._opened_at, self.origin, self.lines = self.model.cursor, origin, lines
        self.answer, self.problem, self.line, self.ply = None, None, 0, len(lines)
        self.changed.emit()
        self.asked.emit()

    def _cancel(self) -> None:
        self._stepping.stop()
        inquiry, self._inquiry = self._inquiry, None
        if inquiry:
            inquiry.cancel()

    def _on_answer(self, found: Answer) -> None:
        self._inquiry, self.answer = None, found
        self.lines, self.line, self.ply = [line for line in (own_line(found), better_line(found)) if line], 0, 1
        self.changed.emit()
        self.answered.emit()

    def _on_stopped(self, problem: Message | None) -> None:
        self._inquiry, self.problem = None, problem
        if problem:
            self.changed.emit()
            self.answered.emit()
        else:
            self.close()

    def _follow_game(self) -> None:
        if self.model.cursor is not self._opened_at or not self.model.may_help:
            self.close()
