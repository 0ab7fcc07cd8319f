"""The filter's field for a pattern, or for a pawn structure."""

from collections.abc import Callable

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtWidgets import QComboBox

from frontend.config.i18n import tr
from frontend.library.filter_text import pattern_text, pawns_text
from frontend.library.placements import read_pattern, read_pawns
from frontend.library.structures import STRUCTURES
from frontend.rules import rules_for
from frontend.ui.context import AppContext
from frontend.ui.controls import plain_tip
from frontend.ui.dialog import ask
from frontend.ui.language import follow
from frontend.ui.library.pattern_dialog import PatternDialog

_SET_UP = 1


class PatternField(QComboBox):
    """Its items are: anything, setting one up on a board, the named structures, and the one that has been set up."""

    changed = pyqtSignal()

    def __init__(
        self, context: AppContext, only_pawns: bool, board_position: Callable[[], str], game: Callable[[], str]
    ) -> None:
        """`game` returns the game that the filter asks for, or nothing."""
        super().__init__()
        self._context, self._only_pawns, self._board_position, self._game = context, only_pawns, board_position, game
        self.value = ""
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(8)
        self.setMaxVisibleItems(len(STRUCTURES) + 3)
        self.activated.connect(self._on_chosen)
        follow(self, lambda: self.show_value(self.value))

    def show_value(self, value: str) -> None:
        self.value, text_of = value, pawns_text if self._only_pawns else pattern_text
        self.clear()
        self.addItem(tr("Any pawn structure") if self._only_pawns else tr("Any pattern"), "")
        self.addItem(tr("Set up on a board…"))
        self.setAccessibleName(self.itemText(0))
        for one in filter(None, dict.fromkeys([*(STRUCTURES if self._only_pawns else ()), value])):
            self.addItem(text_of(one), one)
            if one in STRUCTURES:
                self.setItemData(
                    self.count() - 1, plain_tip(pawns_text(read_pawns(one).text())), Qt.ItemDataRole.ToolTipRole
                )
        self.setCurrentIndex(self.findData(value))
        self.setToolTip(plain_tip(text_of(value)))
        if view := self.view():
            view.setMinimumWidth(view.sizeHintForColumn(0) + 24)

    def _use(self, value: str) -> None:
        self.show_value(value)
        self.changed.emit()

    def _on_chosen(self, index: int) -> None:
        if index == _SET_UP:
            self.setCurrentIndex(self.findData(self.value))
            self._context.notices.attempt(self._set_up)
        else:
            self._use(self.itemData(index))

    def _set_up(self) -> None:
        """Begins with the field's own placement. Without one, a structure begins with the pawns on the board."""
        board = read_pattern(self._board_position())
        own = (read_pawns if self._only_pawns else read_pattern)(self.value) if self.value else None
        if own and self.value in STRUCTURES:  # The board asks for exact pawns, so the free files get theirs at home.
            at_home = (((column, row), pawn) for column in range(8) for row, pawn in ((1, "P"), (6, "p")))
            own = own._replace(pieces={**dict(one for one in at_home if one not in own.no_pawns), **own.pieces})
        rules = rules_for(self._game() or (own or board).layout.family)
        mine, shown = (one.pieces if one and one.layout.family == rules.family else {} for one in (own, board))
        first = mine if own or not self._only_pawns else shown
        dialog = PatternDialog(self.window() or self, self._context.look_of(rules), self._only_pawns, first, shown)
        ask(dialog, self._context.notices, lambda: self._use(dialog.text))
