"""The page on which a match is set up, and from which earlier ones are resumed or watched."""

import contextlib
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from pathlib import Path

from PyQt6.QtCore import QEvent, QSize, Qt, pyqtSignal
from PyQt6.QtGui import QKeyEvent, QResizeEvent
from PyQt6.QtWidgets import QAbstractButton, QFrame, QScrollArea, QSizePolicy, QWidget

from frontend.config import settings as keys
from frontend.config.i18n import decimal, say, tr
from frontend.game.rules import Rules
from frontend.jobs.idle_task import IdleTask
from frontend.match.match_file import load_match
from frontend.match.runner import State
from frontend.match.spec import MatchSpec
from frontend.match.standings import Standings
from frontend.message import PotezaError, excerpt, mark
from frontend.text.numbers import date_text
from frontend.ui.controls import ElidedLabel, card, column, label, plain_label, row
from frontend.ui.language import follow, keep
from frontend.ui.library.figure_list import Column, FigureList, ListLine
from frontend.ui.match.match_page import MatchPage, match_title, progress_text
from frontend.ui.match.results import blank_standings, count_games
from frontend.ui.match.setup_form import MatchForm, matches_folder
from frontend.ui.shell.page import Page
from frontend.ui.shell.page_set import PageSet
from frontend.ui.widgets.choices import link_button, main_button
from frontend.ui.widgets.notice_area import NoticeArea

_MOST_MATCHES = 30
_WIDEST = 860
_ROOM_FOR_FORM = 560


def _score(standings: Standings) -> str:
    """Returns the points of two engines, or the leader of a tournament that has only one."""
    if not standings.outcomes:
        return ""
    if len(standings.names) == 2:
        return " – ".join(decimal(f"{total.points:g}") for total in standings.totals)
    first, second = standings.ranking()[:2]
    shares = {standings.totals[one].points / max(1, standings.totals[one].games) for one in (first, second)}
    return tr("First place: {engine}", engine=excerpt(standings.names[first], 24)) if len(shares) > 1 else ""


class _FormArea(QScrollArea):
    """Shows the form at its full height where there is room for that, and scrolls it otherwise."""

    def __init__(self, form: QWidget) -> None:
        super().__init__()
        self._form = form
        self.setWidget(form)
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Maximum)
        self.setStyleSheet("QScrollArea, #qt_scrollarea_viewport { background: transparent; }")
        form.setAutoFillBackground(False)

    def sizeHint(self) -> QSize:
        return self._form.sizeHint()

    def event(self, event: QEvent | None) -> bool:
        if event and event.type() is QEvent.Type.LayoutRequest:
            self.updateGeometry()
        return super().event(event)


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
        self.form = MatchForm(tabs.context, rules)
        area = _FormArea(self.form)
        self.problem, self.matches = plain_label(role="problem", wrap=True), FigureList()
        self._none = label("Each match is kept here, to be watched or resumed.", role="muted", wrap=True)
        self.problem.hide()
        self.matches.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        keep(self, self.matches.setAccessibleName, "Your matches")
        heading = row(label("New match", role="title"), None, main_button(mark("Start"), self.start))
        new = card(column(heading, self.problem, area, margin=12))
        title = ElidedLabel("title")
        keep(self, title.setText, "Your matches")
        heading = row(title, link_button(mark("Open a match file…"), self.file_wanted.emit))
        heading.setStretch(0, 1)
        both, middle = column(spacing=8), QWidget()
        both.addWidget(new)
        both.addWidget(card(column(heading, self.matches, self._none, margin=12, spacing=4)))
        both.addStretch(1)
        middle.setLayout(both)
        middle.setMaximumWidth(_WIDEST)
        centred = row(None, middle, None, spacing=0)
        centred.setStretch(1, 1000)
        layout = column(centred, NoticeArea(tabs.context.notices), spacing=2)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.form.rows[0].engine)
        self._reader = IdleTask(self)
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
            self._reader.start(self._read())
        else:
            self._reader.cancel()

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
        """Gives the list of matches the room that the form leaves, and at least two lines."""
        lines, line = len(self.matches.lines), self.fontMetrics().height() + 6
        self.matches.setFixedHeight(line * min(lines, max(2, (self.height() - _ROOM_FOR_FORM) // line)))
        self.matches.setVisible(bool(lines))
        self._none.setVisible(not lines)

    def _on_tabs_changed(self) -> None:
        if self.isVisible():
            self._list()

    def _read(self) -> Iterator[None]:
        """Reads the newest matches. One whose file has a mistake is left out, and opening it says what that is."""
        last, found = self._context.settings[keys.LAST_MATCH], {}
        paths = [*([Path(last)] if last else []), *sorted(matches_folder().glob("*.yaml"), reverse=True)]
        for path in list(dict.fromkeys(paths))[:_MOST_MATCHES]:
            with contextlib.suppress(OSError, PotezaError):
                spec = load_match(path)
                changed = max(one.stat().st_mtime for one in (path, spec.out) if one.exists())
                if path in self._stored and self._stored[path][0] == changed:
                    found[path] = self._stored[path]
                else:
                    yield from count_games(standings := blank_standings(spec, self._context.engines))
                    found[path] = changed, standings
            yield
        self._stored = found
        self._list()

    def _list(self) -> None:
        pages = {page.path: page for page in self._tabs.pages if isinstance(page, MatchPage)}
        newest_first, rows = sorted(self._stored, key=lambda path: -self._stored[path][0]), {}
        for path in dict.fromkeys([*pages, *newest_first]):
            page, stored = pages.get(path), self._stored.get(path)
            standings, state = (page.standings, page.state) if page else (self._stored[path][1], State.ENDED)
            day = date_text(int(datetime.fromtimestamp(stored[0]).astimezone().strftime("%Y%m%d"))) if stored else ""
            rows[path] = match_title(standings), _score(standings), progress_text(standings, state), day
        samples = ("\n".join(cells[place] + "    " for cells in rows.values()) for place in (1, 2))
        columns = Column(), *map(Column, samples), Column("0000.00.00", True)
        if list(rows.values()) != [line.cells for line in self.matches.lines]:
            self.matches.show_lines(
                [ListLine(columns, cells, partial(self.match_chosen.emit, path)) for path, cells in rows.items()]
            )
        self._arrange()
