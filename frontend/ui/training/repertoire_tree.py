"""A repertoire as a tree of lines, with their shares, their scores and how well they are known."""

from collections import deque
from collections.abc import Iterator

from PyQt6.QtCore import QModelIndex, QRectF, Qt, pyqtSignal
from PyQt6.QtGui import QKeyEvent, QPainter
from PyQt6.QtWidgets import QFrame, QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTreeWidget, QTreeWidgetItem

from frontend.config.i18n import decimal, tr
from frontend.drawing.colours import colours
from frontend.game.glyphs import glyph_text
from frontend.required import required
from frontend.text.notation import Notation
from frontend.text.numbers import count_text
from frontend.training.branches import Branch, Tree
from frontend.training.soundness import Fault
from frontend.ui.controls import plain_tip
from frontend.ui.language import keep
from frontend.ui.notation.layout import TRANSPOSITION_SIGN
from frontend.ui.style import qcolour

LINE, SHARE, GAMES, SCORE, KNOWN = range(5)
_SAMPLES = "", "≈ 100.0 %", "1,000,000", "100 %", "1000 / 1000"
_OPEN_ROWS = 60
"""A tree opens level by level for as long as it has no more rows than this."""
_MOST_PLIES = 40
_FIGURE = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_KNOWN_SHARE = Qt.ItemDataRole.UserRole


def share_text(share: float, is_estimate: bool) -> str:
    return "≈ " * is_estimate + decimal(f"{100 * share:.1f} %" if share >= 0.0005 else "< 0.1 %")


def percent_text(score: float | None) -> str:
    return "" if score is None else f"{100 * score:.0f} %"


class _Item(QTreeWidgetItem):
    def __init__(self, branch: Branch, texts: list[str]) -> None:
        super().__init__(texts)
        self.branch = branch


class _KnownDelegate(QStyledItemDelegate):
    """Underlines the number of known moves with a bar."""

    def paint(self, painter: QPainter | None, option: QStyleOptionViewItem, index: QModelIndex) -> None:
        super().paint(painter, option, index)
        if painter and (share := index.data(_KNOWN_SHARE)) is not None:
            bar = QRectF(option.rect.left() + 14, option.rect.bottom() - 3, option.rect.width() - 18, 3)
            painter.fillRect(bar, qcolour(colours().line))
            bar.setWidth(bar.width() * share)
            painter.fillRect(bar, qcolour(colours().good))


class TreeView(QTreeWidget):
    """A branch gets its row only when its parent is opened, so a tree of any size is shown at once."""

    chosen = pyqtSignal()
    opened = pyqtSignal()
    """Emitted when the user wants the chosen line on the large board."""

    def __init__(self, notation: Notation) -> None:
        super().__init__()
        self._notation = notation
        self._tree: Tree | None = None
        self._items: dict[Branch, _Item] = {}
        self._faults: dict[object, Fault] = {}
        self._faulty: set[Branch] = set()
        self.setColumnCount(len(_SAMPLES))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setUniformRowHeights(True)
        self.setExpandsOnDoubleClick(False)
        self.setAllColumnsShowFocus(True)
        self.setIndentation(14)
        self.setProperty("role", "lines")
        self.setItemDelegateForColumn(KNOWN, _KnownDelegate(self))
        header = required(self.header())
        header.setStretchLastSection(False)
        header.setSectionsMovable(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setSectionResizeMode(LINE, QHeaderView.ResizeMode.Stretch)
        keep(self, self.setAccessibleName, "Repertoire")
        self.itemExpanded.connect(self._fill)
        self.currentItemChanged.connect(self.chosen)
        self.itemDoubleClicked.connect(self.opened)

    @property
    def branch(self) -> Branch | None:
        return item.branch if isinstance(item := self.currentItem(), _Item) else None

    def show_tree(self, tree: Tree, title: str, faults: list[Fault]) -> None:
        """The same part keeps its open branches, its chosen one and its place."""
        is_same, bar = self._tree and self._tree.part == tree.part, required(self.verticalScrollBar())
        states = {one.name: item.isExpanded() for one, item in self._items.items() if is_same and one.children}
        chosen, place = self.branch.name if is_same and self.branch else None, bar.value() if is_same else 0
        self._tree, self._items, self._faults = tree, {}, {one.way: one for one in faults}
        self._faulty = set(self._branches_with_faults(tree))
        self.clear()
        self._name_columns()
        self.addTopLevelItem(root := self._item(tree.root))
        root.setText(LINE, title)
        waiting = deque([tree.root])
        while waiting:
            branch = waiting.popleft()
            fits = branch is tree.root or len(self._items) + len(branch.children) <= _OPEN_ROWS
            if states.get(branch.name, fits):
                self._items[branch].setExpanded(True)
                self._fill(self._items[branch])
                waiting += branch.children
        self.setCurrentItem(next((item for one, item in self._items.items() if one.name == chosen), root))
        self.executeDelayedItemsLayout()
        bar.setValue(place)

    def choose(self, branch: Branch) -> None:
        above = [branch]
        while parent := above[-1].parent:
            above.append(parent)
        for one in reversed(above[1:]):
            self._items[one].setExpanded(True)
        self.setCurrentItem(self._items[branch])

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        if event and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.opened.emit()
        else:
            super().keyPressEvent(event)

    def _branches_with_faults(self, tree: Tree) -> Iterator[Branch]:
        return (one for one in tree.branches if self._faults and any(way in self._faults for way in one.ways))

    def _name_columns(self) -> None:
        self.setHeaderLabels(
            titles := [tr("repertoire|Line"), tr("Met in"), tr("Games"), tr("repertoire|Score"), tr("Known")]
        )
        tips = {
            SHARE: tr("The share of your games with this side in which you would meet the line"),
            GAMES: tr("The library's games with this line, up to your first move in it"),
            SCORE: tr("What your side scored in those games"),
            KNOWN: tr("Your moves from here on that you have learnt and that are not due"),
        }
        for column, tip in tips.items():
            required(self.headerItem()).setTextAlignment(column, _FIGURE)
            required(self.headerItem()).setToolTip(column, tip)
            self.setColumnWidth(
                column, max(map(self.fontMetrics().horizontalAdvance, (titles[column], _SAMPLES[column]))) + 14
            )

    def _fill(self, item: QTreeWidgetItem) -> None:
        if isinstance(item, _Item) and not item.childCount():
            item.addChildren([self._item(one) for one in item.branch.children])

    def _moves(self, branch: Branch) -> str:
        ways = branch.ways[:_MOST_PLIES]
        moves = self._notation.line([way.position for way in ways])
        marks = (glyph_text((fault.judgement.value,)) if (fault := self._faults.get(way)) else "" for way in ways)
        return " ".join(map(str.__add__, moves, marks)) + " …" * (len(ways) < len(branch.ways))

    def _item(self, branch: Branch) -> _Item:
        """A line that transposes is known as well as the moves that follow in the other line."""
        texts, counted = [""] * KNOWN, [branch, *(branch.joins.children if branch.joins else ())]
        if branch.ways:
            at, sign = required(self._tree).figures(branch), f"{TRANSPOSITION_SIGN} " * bool(branch.twin)
            games = count_text(at.games) if at.games else ""
            texts = [
                sign + self._moves(branch),
                share_text(at.likelihood, at.is_estimate),
                games,
                percent_text(at.score),
            ]
        known, cards = sum(one.known for one in counted), sum(one.cards for one in counted)
        self._items[branch] = item = _Item(branch, [*texts, f"{known} / {cards}" if cards else ""])
        item.setData(KNOWN, _KNOWN_SHARE, known / cards if cards else None)
        item.setToolTip(LINE, plain_tip(texts[LINE]))
        for column in range(SHARE, KNOWN + 1):
            item.setTextAlignment(column, _FIGURE)
        if branch.ways and (branch in self._faulty or branch.twin):
            item.setForeground(LINE, qcolour(colours().bad if branch in self._faulty else colours().accent))
        if branch.children:
            item.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
        return item
