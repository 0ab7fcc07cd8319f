"""The coach's answer, in the place of the notation: a few sentences, and the lines that prove them."""

from functools import partial

from PyQt6.QtCore import QEvent, QObject, Qt
from PyQt6.QtGui import QKeyEvent
from PyQt6.QtWidgets import QFrame, QLineEdit, QScrollArea, QToolButton, QWidget

from frontend.config.i18n import say, tr, typed_letters
from frontend.game.rules import NULL_MOVE
from frontend.message import PotezaError, mark
from frontend.required import required
from frontend.study.answers import answer_text
from frontend.text.speech import spoken
from frontend.ui.announcing import announce
from frontend.ui.board.view import BoardView
from frontend.ui.coaching.coach_board import CoachBoard
from frontend.ui.coaching.why import Why
from frontend.ui.controls import column, flat_button, icon_button, row
from frontend.ui.language import follow, keep
from frontend.ui.widgets.coach_pane import BETTER_MOVE, IDEA, PUNISHMENT, ProofCard, SpeechLabel, text_label

_KEY = Qt.Key
_LONGEST_ENTRY, _ALL_MOVES = 40, 1000


class WhyPane(QWidget):
    """Left and Right play through a line, Up and Down choose one, a letter begins a move, and Esc closes the pane."""

    def __init__(self, why: Why, beneath: BoardView) -> None:
        super().__init__()
        self._why, self._model, self._beneath = why, why.model, beneath
        self.board = CoachBoard(why, beneath)
        self.headline, self.text = text_label("headline"), SpeechLabel()
        self.cards = [ProofCard(), ProofCard()]
        for place, card in enumerate(self.cards):
            card.chosen.connect(partial(self._show_move, place))
            card.toggled.connect(partial(why.toggle, place))
        body, self._area = QWidget(), QScrollArea()
        body.setLayout(column(self.text, *self.cards, None, spacing=8))
        self._area.setWidget(body)
        self._area.setWidgetResizable(True)
        self._area.setFrameShape(QFrame.Shape.NoFrame)
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._area.setMinimumHeight(1)
        for widget in (body, required(self._area.viewport())):
            widget.setAutoFillBackground(False)

        self.back = icon_button("back", "Previous move", lambda: why.step(False))
        self.forward = icon_button("forward", "Next move", lambda: why.step(True))
        for button in (self.back, self.forward):
            button.setMinimumWidth(30)
        self.entry = QLineEdit()
        self.entry.setMaxLength(_LONGEST_ENTRY)
        self.entry.returnPressed.connect(self._submit)
        for show in (self.entry.setPlaceholderText, self.entry.setAccessibleName):
            keep(self, show, "Type a move")
        self.other = flat_button("Why not another?", lambda: self._model.notices.attempt(self._invite))
        self.other.setProperty("role", "link")
        heading = row(self.headline, icon_button("close", "Back to the game", why.close))
        heading.setStretch(0, 1)
        layout = column(heading, self._area, row(self.back, self.forward, self.entry, self.other, spacing=4), spacing=4)
        layout.setContentsMargins(10, 6, 10, 2)
        layout.setStretchFactor(self._area, 1)
        self.setLayout(layout)
        self.setFocusProxy(self._area)

        for watched in (self, self.board, self._area, *self.findChildren(QToolButton)):
            watched.installEventFilter(self)
        why.changed.connect(self._refresh)
        why.asked.connect(self._on_asked)
        why.answered.connect(self._announce_answer)
        why.stepped.connect(lambda: announce(spoken(why.position) if why.ply else tr("Before the move.")))
        self._model.context.settings_changed.connect(self._refresh)
        follow(self, self._refresh)

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        plain = Qt.KeyboardModifier.KeypadModifier | Qt.KeyboardModifier.ShiftModifier
        if not isinstance(event, QKeyEvent) or event.modifiers() & ~plain or not self._why.is_open:
            return False
        why = self._why
        act = {
            _KEY.Key_Left: lambda: why.step(False),
            _KEY.Key_Right: lambda: why.step(True),
            _KEY.Key_Home: lambda: why.go_to(why.line, 0),
            _KEY.Key_End: lambda: why.go_to(why.line, _ALL_MOVES),
            _KEY.Key_Up: lambda: why.go_to(0, 1),
            _KEY.Key_Down: lambda: why.go_to(1, 1),
            _KEY.Key_Escape: why.close,
        }.get(event.key())  # type: ignore[call-overload]
        is_typing = event.text().isalnum() and not self.board.chooser.is_open
        if not is_typing and (act is None or (watched is self.board and self.board.is_in_use)):
            return False
        if event.type() is QEvent.Type.KeyPress and is_typing:
            self.entry.setFocus()
            self.entry.insert(event.text())
        elif event.type() is QEvent.Type.KeyPress:
            act()
        event.accept()
        return True

    def _invite(self) -> None:
        self._why.invite(self._why.origin)

    def _submit(self) -> None:
        why, text = self._why, self.entry.text().strip()
        letters = typed_letters(self._model.rules.piece_letters)
        try:
            try:
                position, move = why.position, why.position.read_move(text, letters)
            except PotezaError:
                if not why.ply:
                    raise
                # A move that cannot follow the one on the board is meant in its place.
                position, move = why.origin, why.origin.read_move(text, letters)
            if move == NULL_MOVE:
                raise PotezaError("“{move}” is not a move.", move=text)
            why.explain(position.after(move))
        except PotezaError as error:
            self._model.notices.problem(error.message, key="move")
            self.entry.selectAll()

    def _on_asked(self) -> None:
        self.entry.clear()
        self._model.notices.clear("move")
        required(self._area.verticalScrollBar()).setValue(0)
        if not self.board.squares.cursor:
            self.board.setFocus()
        announce(self.headline.text())
        announce(self.text.text())

    def _announce_answer(self) -> None:
        if self._model.is_shown:
            announce(self.headline.text())
            announce(self.text.text())
            if self._why.answer:
                announce(tr("The arrow keys play the lines through, and Esc goes back to the game."))

    def _words(self) -> tuple[str, str]:
        why, notation = self._why, self._model.context.notation
        if why.problem:
            return tr("The coach has no answer."), say(why.problem)
        if not why.lines and not why.is_thinking:
            return tr("Why not this?"), tr("Make a move on the board, or type it. The game stays as it is.")
        move = notation.numbered(why.lines[0][0]) if why.lines else ""
        if why.answer is None:
            return move or tr("Why?"), tr("The coach is thinking…")
        if why.answer.judgement:
            return tr("Why not {move}?", move=move), answer_text(why.answer, notation)
        return tr("Why {move}?", move=move), answer_text(why.answer, notation)

    def _show_move(self, place: int, index: int) -> None:
        self._why.go_to(place, index + 1)

    def _show_lines(self) -> None:
        """The lines have the titles that a review gives them."""
        why, is_bad = self._why, bool(self._why.answer and self._why.answer.judgement)
        titles = (PUNISHMENT, BETTER_MOVE) if is_bad else (IDEA, mark("The engine's line"))
        for place, (card, title) in enumerate(zip(self.cards, titles, strict=True)):
            card.setVisible(is_there := why.answer is not None and place < len(why.lines))
            if is_there:
                moves, is_shown = self._model.context.notation.line(why.lines[place]), place == why.line
                card.show_line(title, moves, why.ply - 1 if is_shown else None, is_shown and why.is_playing)

    def _refresh(self) -> None:
        why = self._why
        if not why.is_open:
            if self._model.is_shown:
                self._beneath.setFocus()
            return
        for label, text in zip((self.headline, self.text), self._words(), strict=True):
            label.setText(text)
        self._show_lines()
        self.back.setEnabled(why.can_step(False))
        self.forward.setEnabled(why.can_step(True))
        self.other.setVisible(bool(why.lines))
        self._area.setAccessibleName(self.headline.text())
        self._area.setAccessibleDescription(self.text.text())
