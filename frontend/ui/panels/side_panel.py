"""What stands to the right of the board: players, moves, result and controls."""

from PyQt6.QtCore import QSize, Qt, QTimer
from PyQt6.QtGui import QAction
from PyQt6.QtWidgets import QFrame, QSizePolicy, QToolButton, QWidget

from frontend.config import settings as keys
from frontend.config.i18n import tr
from frontend.game.clock import TimeControl
from frontend.game.outcome import Outcome, Side
from frontend.message import PotezaError
from frontend.play.players import HUMAN_NAME, Human
from frontend.play.referee import State
from frontend.text.outcomes import outcome_text, result_text, side_name
from frontend.ui.board.controller import BoardController
from frontend.ui.context import AppContext
from frontend.ui.controls import ElidedLabel, column, plain_label, row
from frontend.ui.panels.move_entry import MoveEntry
from frontend.ui.panels.move_list import MoveList
from frontend.ui.panels.player_bar import PlayerBar

_TICK_MS = 100


class SidePanel(QWidget):
    def __init__(self, context: AppContext, board: BoardController) -> None:
        super().__init__()
        self._context = context
        self._session = context.session
        self._board = board
        self.far, self.near = PlayerBar(context.look), PlayerBar(context.look)
        self.moves = MoveList(context.notation)
        self.opening = ElidedLabel("muted")
        self.opening.setContentsMargins(8, 4, 8, 4)
        self.result = plain_label(role="strong", wrap=True)
        self.result.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.result.setMargin(6)
        self.entry = MoveEntry(context)
        self._steps, self._commands = row(spacing=0), row(spacing=4)
        self._buttons: dict[QAction, QToolButton] = {}
        self._tick = QTimer(self)
        self._tick.timeout.connect(self._show_clocks)

        card = QFrame()
        card.setProperty("role", "card")
        controls = column(row(self._steps, self.entry), self._commands, margin=4, spacing=4)
        card.setLayout(column(self.opening, self.moves, self.result, controls, margin=2, spacing=0))
        layout = column(self.far, context.notices, card, self.near, spacing=4)
        layout.setStretchFactor(card, 1)
        self.setLayout(layout)
        context.notices.attach()

        self.moves.chosen.connect(self._session.show)
        self.entry.left.connect(board.view.setFocus)
        self._session.changed.connect(self.refresh)
        board.flipped.connect(self.refresh)
        context.settings_changed.connect(lambda: self.refresh(rebuild=True))

    def add_button(self, action: QAction) -> None:
        """One with an icon steps through the game. One with text shows only where it applies."""
        button = QToolButton()
        button.setProperty("role", "command" if action.icon().isNull() else "flat")
        button.setDefaultAction(action)
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        if action.icon().isNull():
            button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            self._commands.addWidget(button)
            self._buttons[action] = button
        else:
            button.setIconSize(QSize(18, 18))
            button.setMinimumWidth(36)
            self._steps.addWidget(button)

    def show_buttons(self, actions: list[QAction]) -> None:
        for action, button in self._buttons.items():
            button.setVisible(action in actions)

    def refresh(self, rebuild: bool = False) -> None:
        session = self._session
        position, outcome = session.node.position, self._outcome()
        self.moves.shows_scores = self._context.settings[keys.SHOW_LINES] or not session.is_live
        self.moves.show_game(session.game, session.node, rebuild)
        is_paused = session.referee and session.referee.state is State.PAUSED
        text = f"{result_text(outcome.result)}   {outcome_text(outcome, position.rules)}" if outcome else ""
        self.result.setText(tr("Paused") if is_paused else text)
        self.result.setVisible(bool(self.result.text()))
        is_final = outcome and (session.at_head or not session.node.children)
        for side, bar in self._bars():
            bar.show_side(self._context.look, position, side, self._name(side), is_live=not is_final)
        self._show_clocks()

    def _bars(self) -> list[tuple[Side, PlayerBar]]:
        near = Side.SECOND if self._board.view.flipped else Side.FIRST
        return [(near, self.near), (near.other, self.far)]

    def _outcome(self) -> Outcome | None:
        session = self._session
        if session.referee:
            return session.referee.outcome
        if session.game.branch(session.node):
            return session.node.position.outcome()
        stated, seen = session.game.outcome, session.game.root.end().position.outcome()
        return seen if seen and (not stated or stated.winner is seen.winner) else stated

    def _name(self, side: Side) -> str:
        session, referee = self._session, self._session.referee
        name = session.game.tags.get(session.game.rules.side_names[side], "?")
        if referee and (not session.setup.main_line or not isinstance(referee.players[side], Human)):
            name = referee.players[side].name
        if name not in (HUMAN_NAME, "?", ""):
            return name
        return tr("You") if referee and referee.humans == [side] else side_name(session.game.rules, side)

    def _control(self) -> TimeControl | None:
        try:
            return self._session.setup.control or TimeControl.parse(self._session.game.tags["TimeControl"])
        except (KeyError, PotezaError):
            return None

    def _show_clocks(self) -> None:
        referee, control = self._session.referee, self._control()
        for side, bar in self._bars():
            if referee and referee.clock.controls[side]:
                bar.show_clock(referee.clock.left(side), control)
            else:
                own = (node for node in self._session.node.path()[:-3:-1] if node.position.side is not side)
                bar.show_clock(next((node.notes.clock for node in own), None), control)
        if not (referee and referee.clock.running is not None):
            self._tick.stop()
        elif not self._tick.isActive():
            self._tick.start(_TICK_MS)
