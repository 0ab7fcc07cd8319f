"""The list of a repertoire's gaps, in which a gap can be opened, dismissed and brought back."""

from collections.abc import Callable
from functools import partial

from PyQt6.QtCore import QEvent, QObject, Qt
from PyQt6.QtGui import QKeyEvent, QMouseEvent

from frontend.config.i18n import tr
from frontend.game.outcome import Side
from frontend.required import required
from frontend.training.branches import Tree
from frontend.training.gaps import Gap, Standing, gaps, set_dismissed
from frontend.ui.controls import column, label
from frontend.ui.language import keep
from frontend.ui.library.figure_list import Column, ListLine
from frontend.ui.training.repertoire_tree import share_text
from frontend.ui.training.section import MOST_LISTED, ListCard
from frontend.ui.training.service import TrainingService

_LAST_PLIES = 10
_MOST = {Standing.OPEN: 30, Standing.OUTSIDE: 10, Standing.DISMISSED: MOST_LISTED}
_SLACK = 12


class GapCard(ListCard):
    def __init__(self, service: TrainingService, open_gap: Callable[[Gap], object]) -> None:
        estimated = label(
            "≈ marks an estimate of what people of your rating play, where the library has too few games.",
            role="muted",
            wrap=True,
        )
        super().__init__(
            column(label("Gaps", role="title"), estimated),
            label("Likely replies that your repertoire does not answer will be listed here.", role="muted", wrap=True),
        )
        self.estimated, self._service, self._open_gap = estimated, service, open_gap
        self._tree: Tree | None = None
        self._gaps: dict[int, tuple[Gap, Standing]] = {}
        """The gap on each line of the list that is no heading."""
        self._button_width = 0
        estimated.hide()
        self.list.hide()
        keep(self, self.list.setAccessibleName, "Gaps")
        keep(self, self.list.setAccessibleDescription, "Delete dismisses a gap, or brings it back.")
        self.list.installEventFilter(self)
        required(self.list.viewport()).installEventFilter(self)

    def show_gaps(self, tree: Tree | None) -> None:
        """Lists the open gaps, then the replies that lead to other openings, and then what was dismissed."""
        self._tree, self._gaps, notation = tree, {}, self._service.context.notation
        share, reply, buttons = tr("Met in"), tr("Reply without an answer"), (tr("gap|Dismiss"), tr("gap|Bring back"))
        headings = {Standing.OUTSIDE: tr("Other openings"), Standing.DISMISSED: tr("Dismissed")}
        replies = "\n".join([f"{reply} ", *headings.values()])
        columns = Column(f"≈ 100.0 %\n{share}", True), Column(replies), Column(), Column("\n".join(buttons), True)
        self._button_width, lines = max(map(self.list.fontMetrics().horizontalAdvance, buttons)) + _SLACK, []
        for standing, most in _MOST.items():
            found = gaps(self._service.deck, most, standing, self._is_in_tree) if tree else []
            if found and standing in headings:
                lines.append(ListLine(columns, ("", headings[standing], "", "")))
            for gap in found:
                moves = notation.numbered(gap.line[-1]), " ".join(notation.line(gap.line[1:-1][-_LAST_PLIES:]))
                cells = share_text(gap.likelihood, gap.is_estimate), *moves, buttons[standing is Standing.DISMISSED]
                lines.append(ListLine(columns, cells, partial(self._open_gap, gap)))
                self._gaps[len(lines)] = gap, standing
        self.estimated.setVisible(any(gap.is_estimate for gap, _ in self._gaps.values()))
        self.show_lines(ListLine(columns, (share, reply, tr("After"), "")), lines)

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        """Makes a click in the last column, and the Delete key, dismiss a gap instead of opening it."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() == Qt.Key.Key_Delete:
            self._switch(self.list.currentIndex().row())
            return True
        viewport = required(self.list.viewport())
        if isinstance(event, QMouseEvent) and watched is viewport and event.button() is Qt.MouseButton.LeftButton:
            if event.position().x() < viewport.width() - self._button_width:
                return False
            if event.type() == QEvent.Type.MouseButtonPress:
                self._switch(self.list.indexAt(event.position().toPoint()).row())
            return True
        return False

    def _is_in_tree(self, side: Side, key: str) -> bool:
        return self._tree is not None and side is self._tree.part.side and key in self._tree.vertices

    def _switch(self, line: int) -> None:
        def switch(gap: Gap, standing: Standing) -> None:
            set_dismissed(self._service.deck, gap.line[-1], standing is not Standing.DISMISSED)
            self.show_gaps(self._tree)

        if line in self._gaps:
            self._service.context.notices.attempt(partial(switch, *self._gaps[line]))
