"""The list of a report: its sections, and the player's lines as an outline that unfolds."""

from collections.abc import Sequence
from typing import NamedTuple

from PyQt6.QtCore import QSize, Qt, pyqtSignal
from PyQt6.QtGui import QFont, QResizeEvent
from PyQt6.QtWidgets import QFrame, QHeaderView, QTreeWidget, QTreeWidgetItem

from frontend.config.i18n import tr
from frontend.drawing.colours import colours
from frontend.preparing.outline import Outline
from frontend.preparing.report import Kind, Line
from frontend.preparing.wording import Entry, Section, Wording, cells_of, name_of
from frontend.required import required
from frontend.ui.controls import plain_tip
from frontend.ui.language import keep
from frontend.ui.style import qcolour

_MOVES, _REMARK, _GAMES, _SCORE, _EXPECTED, _YEAR = range(6)
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LAST_PLIES = 3
_FOLDED = 4
"""A longer section begins with so many rows, so that the sections below it are in reach."""
_SHARE_TO_UNFOLD = 0.25
_NOTABLE_DIFFERENCE = 0.05


class Row(NamedTuple):
    wording: Wording
    entry: Entry


def _names(line: Line) -> list[str]:
    """Returns the name of the variation, if it has one, before that of its opening, which a narrow row cuts off."""
    opening, _, variation = name_of(line).partition(": ")
    return [variation[0].upper() + variation[1:], opening] if variation else [opening]


class _Item(QTreeWidgetItem):
    row: Row | None = None
    outline: Outline | None = None
    """It is set while the rows below this one have yet to be made."""
    unfolds: "tuple[str, list[_Item]] | None" = None
    """The title of the section whose hidden rows this row stands for, and those rows."""


class LineTree(QTreeWidget):
    line_activated = pyqtSignal()
    """Emitted when the current line has been double-clicked, or Enter has been pressed on it."""

    def __init__(self) -> None:
        super().__init__()
        self._errors: list[tuple[Wording, _Item]] = []
        self._unfolded: set[str] = set()
        self.setColumnCount(_YEAR + 1)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setUniformRowHeights(True)
        self.setIndentation(12)
        self.setExpandsOnDoubleClick(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setMinimumSize(1, 60)
        header = required(self.header())
        header.setStretchLastSection(False)
        header.setSectionsMovable(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        keep(self, self.setAccessibleName, "Opponent's report")
        self.itemExpanded.connect(self._fill)
        self.itemClicked.connect(self._unfold)
        self.itemActivated.connect(self._activate)

    @property
    def row(self) -> Row | None:
        item = self.currentItem()
        return item.row if isinstance(item, _Item) else None

    def show_reports(self, wordings: Sequence[Wording]) -> None:
        self.clear()
        self._errors = []
        self.setHeaderLabels([tr("report|Line"), "", tr("Games"), tr("Points"), tr("Expected"), tr("Last")])
        for column in range(_GAMES, _YEAR + 1):
            required(self.headerItem()).setTextAlignment(column, _RIGHT)
        for wording in wordings:
            prefix = f"{wording.side_name} · " if wordings[1:] else ""
            for section in wording.sections():
                self._show_section(heading := self._heading(prefix + section.title), wording, section)
            self._errors.append((wording, heading))
            lines, outline = self._heading(prefix + tr("Their lines")), Outline(wording.report)
            for line in outline.rows_after(()):
                self._add_line(lines, wording, outline, line, 0)
        self._share_room()
        headings = [required(self.topLevelItem(place)) for place in range(self.topLevelItemCount())]
        firsts = (one.child(0) for one in headings)
        self.setCurrentItem(next((one for one in firsts if isinstance(one, _Item) and one.row), None))

    def show_errors(self) -> None:
        """Brings the sections up to date that the engine fills, and keeps the cursor on its line."""
        current = self.row
        for wording, heading in self._errors:
            was_here = (item := self.currentItem()) is not None and item.parent() is heading
            self.blockSignals(True)
            heading.takeChildren()
            items = self._show_section(heading, wording, wording.errors_section())
            self.blockSignals(False)
            if was_here:
                self.setCurrentItem(next((one for one in items if one.row == current), heading))

    def _heading(self, title: str) -> _Item:
        item, font = _Item([title]), QFont(self.font())
        font.setWeight(QFont.Weight.DemiBold)
        item.setFont(_MOVES, font)
        item.setBackground(_MOVES, qcolour(colours().stripe))
        item.setSizeHint(_MOVES, QSize(1, self.fontMetrics().height() + 7))
        self.addTopLevelItem(item)
        item.setFirstColumnSpanned(True)
        item.setExpanded(True)
        return item

    def _show_section(self, heading: _Item, wording: Wording, section: Section) -> list[_Item]:
        items = []
        for entry in section.entries:
            first = max(0, len(entry.line.moves) - _LAST_PLIES)
            if first and wording.positions[entry.line.moves[:first]].side:  # The row begins with a whole move.
                first += 1
            moves = "… " * bool(first) + wording.moves_text(entry.line.moves, first, entry.glyph)
            remark = " · ".join(filter(None, (entry.remark, *_names(entry.line))))
            items.append(self._add(heading, Row(wording, entry), moves, remark))
        if items[_FOLDED + 1 :] and section.title not in self._unfolded:
            more = _Item(heading, [tr("Show the others ({count})", count=len(items) - _FOLDED)])
            more.unfolds = section.title, items[_FOLDED:]
            more.setFirstColumnSpanned(True)
            more.setForeground(_MOVES, qcolour(colours().accent))
            for item in items[_FOLDED:]:
                item.setHidden(True)
        if section.note:
            note = _Item(heading, [section.note])
            note.setFirstColumnSpanned(True)
            note.setForeground(_MOVES, qcolour(colours().muted))
            note.setToolTip(_MOVES, plain_tip(section.note))
        return items

    def _add(self, parent: _Item, row: Row, moves: str, remark: str) -> _Item:
        figures, scheme = row.entry.line.figures, colours()
        item = _Item(parent, [moves, remark, *cells_of(figures)])
        item.row = row
        item.setToolTip(_MOVES, plain_tip(moves))
        item.setToolTip(_REMARK, plain_tip(remark) if remark else "")
        for column in range(_GAMES, _YEAR + 1):
            item.setTextAlignment(column, _RIGHT)
        for column in (_EXPECTED, _YEAR, *((_GAMES, _SCORE) if figures.is_small else ())):
            item.setForeground(column, qcolour(scheme.muted))
        if not figures.is_small and (figures.expected or 0) - (figures.score or 0) >= _NOTABLE_DIFFERENCE:
            item.setForeground(_SCORE, qcolour(scheme.bad))
        if row.entry.kind is Kind.GAP and not figures.is_small:
            item.setForeground(_REMARK, qcolour(scheme.bad))
        return item

    def _add_line(self, parent: _Item, wording: Wording, outline: Outline, line: Line, first: int) -> None:
        """The row has the line's moves but the `first` few, which the rows above it have."""
        above = name_of(parent.row.entry.line) if parent.row else ""
        transposes = tr("Transposes to another line.") if line.is_transposition else ""
        remark = transposes or ("" if name_of(line) == above else _names(line)[0])
        item = self._add(
            parent, Row(wording, Entry(line, "", transposes)), wording.moves_text(line.moves, first), remark
        )
        if outline.continuations.get(line.moves):
            item.outline = outline
            item.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
            if line.played > max(1, _SHARE_TO_UNFOLD * wording.report.total.games):
                item.setExpanded(True)
                self._fill(item)

    def _activate(self, item: _Item) -> None:
        self.line_activated.emit() if item.row else self._unfold(item)

    def _unfold(self, item: QTreeWidgetItem) -> None:
        if isinstance(item, _Item) and item.unfolds:
            title, hidden = item.unfolds
            self._unfolded.add(title)
            for one in hidden:
                one.setHidden(False)
            self.setCurrentItem(hidden[0])
            item.setHidden(True)

    def _fill(self, item: QTreeWidgetItem) -> None:
        if isinstance(item, _Item) and item.row and (outline := item.outline):
            item.outline, moves = None, item.row.entry.line.moves
            for line in outline.rows_after(moves):
                self._add_line(item, item.row.wording, outline, line, len(moves))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._share_room()

    def _share_room(self) -> None:
        width, room = self.fontMetrics().horizontalAdvance, required(self.viewport()).width()
        for column, sample in ((_GAMES, "00000"), (_SCORE, "100 %*"), (_EXPECTED, "100 %"), (_YEAR, "0000")):
            self.setColumnWidth(column, max(width(sample), width(required(self.headerItem()).text(column))) + 14)
            room -= self.columnWidth(column)
        moves = min(room, max(room * 2 // 5, width("… 10… Nbd7 11. Bxf6 Nxf6") + 30))
        self.setColumnWidth(_MOVES, moves)
        self.setColumnWidth(_REMARK, room - moves)
        self.setColumnHidden(_REMARK, room - moves < width("000000"))
