"""Announces what happens in one game's tab. Hints, refusals and questions are notices, which announce themselves."""

from PyQt6.QtCore import QObject, QTimer

from frontend.config.i18n import say, tr
from frontend.game.rules import Gesture, Position, Square
from frontend.play.driver import Phase
from frontend.text.outcomes import side_name
from frontend.text.speech import capitalised, spoken
from frontend.ui.access import descriptions
from frontend.ui.announcing import announce
from frontend.ui.game_page.game_tab import GameTab

ANSWER = "answer"
"""The key of the notice that answers a question about the board. It goes when the board changes."""


class Narrator(QObject):
    """It compares the tab with what it last told, once all that an event has set off is done."""

    def __init__(self, tab: GameTab) -> None:
        super().__init__(tab)
        self._tab = tab
        self._model = model = tab.model
        self._has_moved = self._has_ended = self._has_taken_back = self._is_new = False
        self._remember()
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.setInterval(0)
        self._timer.timeout.connect(self._tell)
        self._position = model.driver.position
        model.changed.connect(self._on_changed)
        model.moved.connect(self._on_moved)
        model.ended.connect(self._on_ended)
        model.taken_back.connect(self._on_taken_back)
        model.replaced.connect(self._on_new)
        model.shown_changed.connect(self._on_new)
        tab.board.hold_changed.connect(self._on_hold_changed)
        tab.board.refused.connect(self._on_refused)
        tab.board.gestured.connect(self._on_gesture)
        self._on_new()

    def _remember(self) -> None:
        model, driver = self._model, self._model.driver
        self._cursor, self._flipped = model.cursor, model.flipped
        self._glyphs, self._driver = model.cursor.notes.glyphs, driver
        self._is_paused = driver.phase is Phase.PAUSED and model.is_contest
        self._status = driver.status.template if driver.status else ""
        self._chat = driver.chat.lines if driver.chat else ()
        self._has_moved = self._has_ended = self._has_taken_back = self._is_new = False

    def _announce(self, text: str) -> None:
        """In a hidden tab, only a game that the user plays is worth an interruption, and it is named."""
        if self._model.is_shown:
            announce(text)
        elif self._model.driver.user_sides:
            announce(tr("In the tab {title}: {news}", title=self._tab.title, news=text))

    def _on_changed(self) -> None:
        if self._position is not self._model.driver.position:
            self._position = self._model.driver.position
            self._model.notices.clear(ANSWER)
        self._timer.start()

    def _on_moved(self, position: Position) -> None:
        self._has_moved = True
        self._announce(spoken(position))
        self._timer.start()

    def _on_ended(self) -> None:
        self._has_ended = True
        self._timer.start()

    def _on_taken_back(self) -> None:
        self._has_taken_back = True
        self._timer.start()

    def _on_new(self) -> None:
        self._is_new = True
        self._timer.start()

    def _tell(self) -> None:
        model, driver = self._model, self._model.driver
        if self._has_ended:
            self._announce(descriptions.result_text(model))
        elif model.is_shown:
            self._tell_of_the_board()
        # A status that counts seconds is told once, and not at each of them.
        if driver.status and driver.status.template != self._status and not model.is_prompt_in_pane:
            self._announce(say(driver.status))
        # A line of chat gets a notice only while its panel is closed.
        is_new_line = driver.chat and driver.chat.lines[-1:] not in ((), self._chat[-1:])
        if driver.chat and is_new_line and driver is self._driver and self._tab.side.panels.current == "chat":
            self._announce(f"{driver.chat.lines[-1].name}: {driver.chat.lines[-1].text}")
        self._remember()

    def _tell_of_the_board(self) -> None:
        model, driver = self._model, self._model.driver
        if self._is_new or (driver is not self._driver and model.is_contest):
            if self._is_new:
                announce(self._tab.title)
            if model.is_contest and len(sides := driver.user_sides) == 1:
                announce(tr("You play {side}.", side=side_name(model.rules, sides[0])))
            announce(descriptions.state_text(model))
            return
        if self._has_taken_back and not self._has_moved:
            announce(tr("The move was taken back."))
            announce(descriptions.state_text(model))
        elif model.cursor is not self._cursor and not self._has_moved:
            announce(descriptions.move_with_notes(model))
            if model.cursor.parent and not model.cursor.children:
                announce(descriptions.result_text(model) or tr("That is the last move of the line."))
        elif model.cursor is self._cursor and model.cursor.notes.glyphs != self._glyphs:
            announce(descriptions.symbols_text(model.cursor) or tr("The move has no symbol."))
        elif self._is_paused != (driver.phase is Phase.PAUSED and model.is_contest):
            announce(descriptions.state_text(model))
        if model.flipped != self._flipped:
            near = descriptions.sides_from_below(model)[0]
            announce(tr("{side} is at the bottom of the board.", side=side_name(model.rules, near)))

    def _on_hold_changed(self) -> None:
        board, rules = self._tab.board, self._model.rules
        if board.selected is None:
            announce(tr("No piece is held."))
            return
        piece = tr(rules.piece_names[rules.grid.hands.get(board.selected) or board.scene.pieces[board.selected]])
        targets = ", ".join(sorted({rules.grid.name(gesture.target) for gesture in board.targets()}))
        announce(capitalised(tr("{piece} picked up. It can go to {squares}.", piece=piece, squares=targets)))

    def _on_gesture(self, gesture: Gesture) -> None:
        if self._tab.board.scene.premove and not self._has_moved:
            announce(
                tr("Your move to {square} waits for your turn.", square=self._model.rules.grid.name(gesture.target))
            )

    def _on_refused(self, origin: Square, target: Square | None) -> None:
        """Gives the reasons that are plain to see on the board. The others are shown as notices."""
        driver = self._model.driver
        position = driver.position
        if not (driver.can_move or driver.can_premove):
            announce(tr("The game is over.") if driver.outcome else tr("It is not your turn."))
        elif driver.can_move and position.refusal(origin, target):
            return
        elif target in position.rules.grid.squares() and target:
            announce(tr("That piece cannot go to {square}. No piece is held.", square=position.rules.grid.name(target)))
        elif origin in position.kinds(position.side if driver.can_move else position.side.other):
            announce(tr("That piece has no legal move."))
        else:
            announce(tr("None of your pieces is there."))
