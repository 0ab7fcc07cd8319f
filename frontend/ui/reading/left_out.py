"""The list of a book's diagrams that have become no exercise, by their reasons."""

from collections.abc import Mapping

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QTreeWidget, QTreeWidgetItem, QWidget

from frontend.config.i18n import tr
from frontend.scan.books.exercises import Omission
from frontend.scan.books.records import Spot
from frontend.ui.controls import label
from frontend.ui.dialog import Dialog
from frontend.ui.reading.book import Book
from frontend.ui.reading.diagram_bar import name_of

_SPOT = Qt.ItemDataRole.UserRole


class LeftOutDialog(Dialog):
    def __init__(self, parent: QWidget, book: Book, left_out: Mapping[Spot, Omission]) -> None:
        super().__init__(parent, tr("Diagrams that were left out"), tr("Show the diagram"))
        self.tree = tree = QTreeWidget()
        tree.setHeaderHidden(True)
        tree.setProperty("role", "lines")
        tree.setAccessibleName(self.windowTitle())
        tree.setMinimumSize(400, 220)
        tree.currentItemChanged.connect(lambda: self.confirm.setEnabled(self.spot is not None))
        tree.itemActivated.connect(self.confirm.click)
        for reason in Omission:
            spots = [spot for spot, own in left_out.items() if own is reason]
            group = QTreeWidgetItem(tree if spots else None, [f"{tr(reason.value)} ({len(spots)})"])
            for spot in spots:
                item = QTreeWidgetItem(group, [name_of(spot, book.figures[spot.page][spot.place])])
                item.setData(0, _SPOT, list(spot))
                tree.setCurrentItem(tree.currentItem() or item)
        tree.expandAll()
        advice = label(
            "Correct a diagram, and then ask for all diagrams again. None is added twice.", role="muted", wrap=True
        )
        self.fill(tree, advice)

    @property
    def spot(self) -> Spot | None:
        item = self.tree.currentItem()
        return Spot(*place) if item and (place := item.data(0, _SPOT)) else None
