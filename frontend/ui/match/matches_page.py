"""The page on which a match is set up, and from which earlier ones are resumed or watched."""

import contextlib
from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path

from PyQt6.QtCore import Qt, QTimer, pyqtSignal
from PyQt6.QtGui import QKeyEvent, QResizeEvent
from PyQt6.QtWidgets import QAbstractButton, QBoxLayout, QFrame, QScrollArea

from frontend.config import settings as keys
from frontend.config.i18n import say, tr
from frontend.game.rules import Rules
from frontend.match.match_file import load_match
from frontend.match.runner import State
from frontend.match.spec import MatchSpec
from frontend.match.standings import Standings
from frontend.message import PotezaError, mark
from frontend.text.numbers import date_text
from frontend.ui.controls import ElidedLabel, card, column, label, plain_label, row
from frontend.ui.language import follow, keep
from frontend.ui.library.figure_list import Column, FigureList, ListLine
from frontend.ui.match.match_page import MatchPage, match_title, progress_text
from frontend.ui.match.results import read_standings
from frontend.ui.match.setup_form import MatchForm, matches_folder
from frontend.ui.shell.page import Page
from frontend.ui.shell.page_set import PageSet
from frontend.ui.widgets.choices import EmptyNote, link_button, main_button
from frontend.ui.widgets.notice_area import NoticeArea

_MOST_MATCHES = 30
_WIDTH_FOR_BOTH = 1080
_WIDEST_FORM = 820


class MatchesPage(Page):
    match_chosen = pyqtSignal(Path)
    """Emitted with the file of a match that the user wants to see."""
    file_wanted = pyqtSignal()
    """Emitted when the user wants to choose a match's file."""

    kind = "matches"

    def __init__(self, tabs: PageSet, rules: Rules, start: Callable[[MatchSpec], None]) -> None:
        """`start` raises a `PotezaError` if the match cannot begin."""
        super().__init__()
        self._tabs, self._context, self._start = tabs, tabs.context, start
        self._stored: dict[Path, tuple[float, Standings]] = {}
        """The standings of each listed match, with the time at which its files last changed."""
        self.form, area = MatchForm(tabs.context, rules), QScrollArea()
        area.setWidget(self.form)
        area.setWidgetResizable(True)
        area.setFrameShape(QFrame.Shape.NoFrame)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.form.setAutoFillBackground(False)
        area.setStyleSheet("QScrollArea, QScrollArea > QWidget#qt_scrollarea_viewport { background: transparent; }")
        self.problem, self.matches, self._none = plain_label(role="problem", wrap=True), FigureList(), EmptyNote()
        self.problem.hide()
        self.matches.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        keep(self, self.matches.setAccessibleName, "Your matches")
        heading = row(label("New match", role="title"), None, main_button(mark("Start"), self.start))
        self._new = card(column(heading, self.problem, area, margin=10))
        title = ElidedLabel("title")
        keep(self, title.setText, "Your matches")
        heading = row(title, link_button(mark("Open a match file…"), self.file_wanted.emit))
        heading.setStretch(0, 1)
        earlier = column(heading, self.matches, self._none, margin=10, spacing=4)
        earlier.setStretchFactor(self._none, 1)
        self._earlier, self._both = card(earlier), row()
        self._both.addWidget(self._new, 3)
        self._both.addWidget(self._earlier, 2)
        layout = column(self._both, NoticeArea(tabs.context.notices), spacing=2)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.form.rows[0].engine)
        self._reader = QTimer(self)
        self._reader.setSingleShot(True)
        self._reader.timeout.connect(self._read)
        tabs.any_changed.connect(self._on_tabs_changed)
        follow(self, self._list)

    @property
    def title(self) -> str:
        return tr("Matches")

    @property
    def section(self) -> str:
        return "matches.show"

    def set_shown(self, is_shown: bool) -> None:
        if is_shown:
            self.form.refresh()
            self._reader.start(0)
        else:
            self._reader.stop()

    def start(self) -> None:
        """Starts the match. If that fails, the form says why and keeps all that was entered."""
        self.problem.hide()
        try:
            self._start(self.form.spec())
        except PotezaError as error:
            self.problem.setText(say(error.message))
            self.problem.show()

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        if event and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            focus = self.focusWidget()
            focus.click() if isinstance(focus, QAbstractButton) else self.start()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self._arrange()

    def _arrange(self) -> None:
        """In a narrow window, the matches take a few lines below the form."""
        is_wide, lines = self.width() >= _WIDTH_FOR_BOTH, len(self.matches.lines)
        self._both.setDirection(QBoxLayout.Direction.LeftToRight if is_wide else QBoxLayout.Direction.TopToBottom)
        self._both.setStretch(1, 2 if is_wide else 0)
        self._new.setMaximumWidth(_WIDEST_FORM if is_wide else self.maximumWidth())
        tallest = min(lines, self.height() // 140) * (self.fontMetrics().height() + 6)
        self.matches.setMinimumHeight(1)
        self.matches.setMaximumHeight(self.maximumHeight() if is_wide else tallest)
        self.matches.setVisible(bool(lines))
        self._none.setVisible(is_wide and not lines)

    def _on_tabs_changed(self) -> None:
        if self.isVisible():
            self._list()

    def _read(self) -> None:
        """Reads the newest matches. One whose file has a mistake is left out, and opening it says what that is."""
        last, known, self._stored = self._context.settings[keys.LAST_MATCH], self._stored, {}
        paths = [*([Path(last)] if last else []), *sorted(matches_folder().glob("*.yaml"), reverse=True)]
        for path in list(dict.fromkeys(paths))[:_MOST_MATCHES]:
            with contextlib.suppress(OSError, PotezaError):
                spec = load_match(path)
                changed = max(one.stat().st_mtime for one in (path, spec.out) if one.exists())
                is_known = path in known and known[path][0] == changed
                self._stored[path] = known[path] if is_known else (changed, read_standings(spec, self._context.engines))
        self._list()

    def _list(self) -> None:
        pages = {page.path: page for page in self._tabs.pages if isinstance(page, MatchPage)}
        newest_first, rows = sorted(self._stored, key=lambda path: -self._stored[path][0]), {}
        for path in dict.fromkeys([*pages, *newest_first]):
            page, stored = pages.get(path), self._stored.get(path)
            standings, state = (page.standings, page.state) if page else (self._stored[path][1], State.ENDED)
            day = date_text(int(datetime.fromtimestamp(stored[0]).astimezone().strftime("%Y%m%d"))) if stored else ""
            rows[path] = match_title(standings), progress_text(standings, state), day
        columns = Column(), Column("\n".join(cells[1] + "  " for cells in rows.values())), Column("0000.00.00", True)
        if list(rows.values()) != [line.cells for line in self.matches.lines]:
            self.matches.show_lines(
                [ListLine(columns, cells, partial(self.match_chosen.emit, path)) for path, cells in rows.items()]
            )
        self._none.say(tr("You have run no match yet."), tr("Each match is kept here, to be watched or resumed."))
        self._arrange()
