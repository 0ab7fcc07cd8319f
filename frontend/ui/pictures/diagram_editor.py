"""Checking and correcting a diagram beside its picture."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from PyQt6.QtCore import QSize, Qt, pyqtSignal
from PyQt6.QtGui import QIcon, QImage, QPixmap
from PyQt6.QtWidgets import QDialogButtonBox, QListView, QListWidget, QListWidgetItem, QWidget

from frontend.config.i18n import tr
from frontend.drawing.scene import Scene
from frontend.game.notes import Notes
from frontend.game.outcome import Side
from frontend.game.rules import Square
from frontend.game.tree import Game
from frontend.message import PotezaError, mark
from frontend.required import required
from frontend.rules import rules_for
from frontend.scan.books.records import Corrected
from frontend.scan.diagram import EMPTY, Clue, Diagram
from frontend.ui.context import AppContext
from frontend.ui.controls import add_row, button, column, label, plain_label, row
from frontend.ui.editing.position_editor import PositionEditor
from frontend.ui.editing.side_choice import SideChoice
from frontend.ui.pictures.boards import PicturedBoard, ReadBoard

_THUMBNAIL = 64
_MOST_NAMED = 8
_SOURCES = {
    Clue.NONE: mark("A guess: the picture does not say."),
    Clue.POSITION: mark("Judged from the position."),
    Clue.LAST_MOVE: mark("From the highlighted move."),
    Clue.MARK: mark("From the mark by the board."),
    Clue.COORDINATES: mark("From the coordinates."),
    Clue.CAPTION: mark("From the book's text."),
    Clue.USER: mark("Your choice."),
}


class Pictured(NamedTuple):
    diagram: Diagram
    board: QImage
    """This is the picture of the board alone, as `scan.pictures.cut_out` makes it."""


class DiagramEditor(PositionEditor):
    """Once it is accepted, `position` is legal, and `diagram` has the user's corrections and no doubts."""

    all_wanted = pyqtSignal(list)
    """Emitted with a game for each diagram. The dialog is then rejected, since no single diagram was chosen."""

    board: ReadBoard

    def __init__(self, parent: QWidget, context: AppContext, found: Sequence[Pictured]) -> None:
        """With several diagrams, the user picks one. Each keeps its corrections while another is shown."""
        rules = rules_for("chess")
        look = context.look_of(rules)
        super().__init__(parent, look, rules.start(), False, ReadBoard(look), tr("Position from a picture"))
        self._found: list[Pictured] = []
        self._index = 0
        self._refused_rights: dict[int, set[str]] = {}
        """The user has taken these castling rights from the diagrams with these indexes."""

        self.picture = PicturedBoard(self.board)
        self.picture.clicked.connect(self._confirm_square)
        self.boards.removeWidget(self.board)
        for caption, widget in ((label("As it was read"), self.board), (label("In the picture"), self.picture)):
            caption.setProperty("role", "strong")
            half = column(caption, widget, spacing=3)
            half.setStretch(1, 1)
            self.boards.insertLayout(0, half, 1)
        self.bottom = SideChoice(rules)
        self.bottom.chosen.connect(self._turn)
        self.side_source, self.bottom_source = plain_label(role="muted"), plain_label(role="muted")
        for source in (self.side_source, self.bottom_source):
            source.setContentsMargins(0, 0, 0, 8)
        self.sides.setVerticalSpacing(0)
        self.sides.addRow(self.side_source)
        add_row(self.sides, "At the bottom", self.bottom)
        self.sides.addRow(self.bottom_source)

        self.doubts = plain_label(wrap=True)
        self.all_right = button("They are right", lambda: self._change(replace(self.diagram, doubts=())))
        policy = self.all_right.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # The boards must not move under the pointer.
        self.all_right.setSizePolicy(policy)
        line = row(self.doubts, self.all_right)
        line.setStretch(0, 1)
        self.choices = self._make_choices()
        self.parts.insertLayout(0, column(self.choices, line))
        self.use_all = button("Use all diagrams", self._use_all)
        self.buttons.addButton(self.use_all, QDialogButtonBox.ButtonRole.ActionRole)
        self.add(found)
        self.changed.connect(self._follow_board)
        self.confirm.setFocus()

    @property
    def diagram(self) -> Diagram:
        return self._found[self._index].diagram

    def add(self, found: Sequence[Pictured]) -> None:
        """Adds diagrams to choose from, and shows the first of them."""
        first = len(self._found)
        for one in found:
            self._found.append(one)
            icon, name = QIcon(), tr("Diagram {number}", number=len(self._found))
            for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):
                icon.addPixmap(QPixmap.fromImage(one.board), mode)
            item = QListWidgetItem(icon, str(len(self._found)), self.choices)
            item.setData(Qt.ItemDataRole.AccessibleTextRole, name)
            item.setToolTip(name)
        for widget in (self.choices, self.use_all):
            widget.setVisible(len(self._found) > 1)
        self.choices.setCurrentRow(first)

    def accept(self) -> None:
        self._store(replace(self.diagram, doubts=()))
        super().accept()

    def _use_all(self) -> None:
        """An impossible position is shown instead, so that no diagram is silently left out."""
        games = []
        for index, (diagram, _) in enumerate(self._found):
            fen = Corrected(**vars(diagram), refused_rights="".join(self._refused_rights.get(index, ()))).fen
            try:
                position = self.position if index == self._index and self.position else self._rules.read_position(fen)
            except PotezaError:
                self.choices.setCurrentRow(index)
                return
            games.append(game := Game(position, {"Event": tr("Diagram {number}", number=index + 1)}))
            if diagram.doubts:
                game.root.notes = Notes((tr("Doubtful squares: {squares}.", squares=", ".join(diagram.doubtful)),))
        self.reject()
        self.all_wanted.emit(games)

    def _make_choices(self) -> QListWidget:
        choices = QListWidget()
        choices.setFlow(QListView.Flow.LeftToRight)
        choices.setIconSize(QSize(_THUMBNAIL, _THUMBNAIL))
        choices.setSpacing(3)
        choices.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        choices.setFixedHeight(_THUMBNAIL + 12 + required(choices.horizontalScrollBar()).sizeHint().height())
        choices.setAccessibleName(tr("Diagrams to choose from"))
        choices.currentRowChanged.connect(self._choose)
        return choices

    def _choose(self, index: int) -> None:
        if index >= 0:
            self._index, self._last_legal = index, self._rules.start()
            self.picture.image = self._found[index].board
            self._change(self.diagram)

    def _squares(self) -> list[Square]:
        """Returns the board's squares in the order of the diagram's `shown`."""
        return [self.board.board.cell((place % 8, place // 8)) for place in range(64)]

    def _store(self, diagram: Diagram) -> None:
        self._found[self._index] = self._found[self._index]._replace(diagram=diagram)

    def _change(self, diagram: Diagram) -> None:
        """Puts a diagram on the board, whether or not its position is legal."""
        self._store(diagram)
        self.board.set_flipped(diagram.is_flipped)
        letters = zip(self._squares(), diagram.shown, strict=True)
        self.board.set_scene(Scene({square: _piece(letter) for square, letter in letters if letter != EMPTY}))
        self.side.set_side(diagram.side)
        self._compose()

    def _compose(self) -> None:
        """A picture does not show who may castle, so each side keeps the rights that the user has not taken."""
        self._follow_board()
        for code, box in self.rights.items():
            box.setChecked(box.isEnabled() and code not in self._refused_rights.get(self._index, ()))
        super()._compose()

    def _on_right_clicked(self) -> None:
        boxes = self.rights.items()
        self._refused_rights[self._index] = {code for code, box in boxes if box.isEnabled() and not box.isChecked()}
        self._compose()

    def _follow_board(self) -> None:
        """Takes the user's edits into the diagram. A square that has been edited is no longer in doubt."""
        old, pieces = self.diagram, self.board.on_the_board()
        shown = "".join(_letter(pieces.get(square)) for square in self._squares())
        new = replace(old, shown=shown, doubts=tuple(place for place in old.doubts if shown[place] == old.shown[place]))
        self._store(new if self.side.side == old.side else new.with_side(self.side.side, Clue.USER))
        self._describe()

    def _turn(self) -> None:
        self._change(self.diagram.with_orientation(bool(self.bottom.side), Clue.USER))

    def _confirm_square(self, square: Square) -> None:
        place = self._squares().index(square)
        self._store(replace(self.diagram, doubts=tuple(one for one in self.diagram.doubts if one != place)))
        self._describe()

    def _describe(self) -> None:
        diagram, squares = self.diagram, self._squares()
        self.board.doubtful = [squares[place] for place in diagram.doubts]
        self.bottom.set_side(Side(diagram.is_flipped))
        possible_rights = diagram.fen.split()[2]
        for code, box in self.rights.items():
            box.setEnabled(code in possible_rights)
        for choice, source, clue in (
            (self.side, self.side_source, diagram.side_clue),
            (self.bottom, self.bottom_source, diagram.orientation_clue),
        ):
            source.setText(tr(_SOURCES[clue]))
            choice.setAccessibleDescription(source.text())
        if not diagram.doubts:
            text = tr("No square is in doubt.")
        elif len(diagram.doubts) > _MOST_NAMED:
            text = tr("Many squares may be misread. Correct them on the board, or try a sharper picture.")
        else:
            text = tr(
                "Possibly misread: {squares}. Correct a square on the board, or click it in the picture to confirm it.",
                squares=", ".join(diagram.doubtful),
            )
        self.doubts.setText(text)
        self.board.setAccessibleDescription(text)
        self.all_right.setVisible(bool(diagram.doubts))
        self.board.update()
        self.picture.update()


def _piece(letter: str) -> str:
    return "wb"[letter.islower()] + letter.lower()


def _letter(piece: str | None) -> str:
    return EMPTY if piece is None else piece[1].upper() if piece[0] == "w" else piece[1]
