"""Goes through the probable doubles, one pair at a time, and merges those that the user chooses."""

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtWidgets import QHeaderView, QListWidget, QTreeWidget, QTreeWidgetItem, QWidget

from frontend.config.i18n import say, tr
from frontend.library import requests
from frontend.library.records import Double
from frontend.message import Message, excerpt
from frontend.required import required
from frontend.text.numbers import date_text
from frontend.ui.controls import button, column, label, plain_tip, row
from frontend.ui.dialog import Dialog
from frontend.ui.library.game_model import shown_name
from frontend.ui.notices import Notices
from frontend.ui.services.library import LibraryService
from frontend.ui.widgets.notice_area import NoticeArea

_LONGEST_VALUE = 200


class DoublesDialog(Dialog):
    open_wanted = pyqtSignal(object)
    """Emitted with the `Double` whose games should open in tabs."""

    def __init__(self, parent: QWidget, service: LibraryService, doubles: list[Double]) -> None:
        super().__init__(parent, tr("Probable doubles"))
        self._service = service
        self._doubles = doubles
        self.notices = Notices()
        self.pairs, self.differences = QListWidget(), QTreeWidget()
        self.pairs.setAccessibleName(tr("Probable doubles"))
        self.pairs.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.pairs.addItems(
            f"{shown_name(game.first)} – {shown_name(game.second)}   {date_text(game.date)}" for (game, _), _ in doubles
        )
        self.differences.setAccessibleName(tr("What differs"))
        self.differences.setRootIsDecorated(False)
        self.differences.setAlternatingRowColors(True)
        self.differences.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.differences.setColumnCount(3)
        header = required(self.differences.header())
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        buttons = button("Merge", self._merge), button("Keep both", self._take_pair), button("Open both", self._open)
        advice = label("A merged game has the moves, notes and tags of both.", role="muted", wrap=True)
        both = row(self.pairs, column(self.differences, advice, row(*buttons, None)), spacing=10)
        both.setStretch(0, 2)
        both.setStretch(1, 3)
        self.fill(both, NoticeArea(self.notices))
        self.pairs.currentRowChanged.connect(self._show_pair)
        self.pairs.setCurrentRow(0)
        self.resize(900, 440)

    def _show_pair(self) -> None:
        self.differences.clear()
        if self._doubles:
            games, differences = self._doubles[self.pairs.currentRow()]
            self.differences.setHeaderLabels(
                [tr("What differs"), *(tr("Game {number}", number=one.id) for one in games)]
            )
            for cells in differences:
                texts = [excerpt(cell if isinstance(cell, str) else say(cell), _LONGEST_VALUE) or "–" for cell in cells]
                item = QTreeWidgetItem(self.differences, texts)
                for place, text in enumerate(texts):
                    item.setToolTip(place, plain_tip(text))

    def _take_pair(self) -> None:
        """Takes the current pair off the list, and closes the dialog after the last."""
        place = self.pairs.currentRow()
        self.pairs.blockSignals(True)
        self.pairs.takeItem(place)
        self.pairs.blockSignals(False)
        del self._doubles[place]
        self._show_pair()
        if not self._doubles:
            self.accept()

    def _merge(self) -> None:
        def done(answer: None) -> None:
            self.setEnabled(True)
            self._take_pair()
            self._service.changed.emit()

        def failed(problem: Message) -> None:
            self.setEnabled(True)
            self.notices.problem(problem)

        one, other = self._doubles[self.pairs.currentRow()].games
        self.setEnabled(False)
        self._service.ask(self, requests.Merge(one.id, other.id), done, failed)

    def _open(self) -> None:
        self.open_wanted.emit(self._doubles[self.pairs.currentRow()])
        self.accept()
