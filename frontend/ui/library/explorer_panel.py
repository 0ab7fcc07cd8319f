"""The explorer: what was played in the position on show, and by whom."""

from functools import partial
from pathlib import Path

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtGui import QShowEvent
from PyQt6.QtWidgets import QMenu, QToolButton, QWidget

from frontend.config import settings as keys
from frontend.config.i18n import say, tr, tr_n
from frontend.game.rules import Position
from frontend.library import requests
from frontend.library.filter_text import filter_text
from frontend.library.filters import Filter
from frontend.library.records import MY_GAMES, Exploration, MoveTally, Overview, Row, Tally
from frontend.message import Message, excerpt
from frontend.required import required
from frontend.study.analysis import known_scores
from frontend.text.numbers import score_text
from frontend.text.outcomes import result_text
from frontend.ui.controls import ElidedLabel, button, column, flat_button, plain_label, plain_tip, row
from frontend.ui.dialog import ask_file
from frontend.ui.language import keep
from frontend.ui.library.figure_list import Column, FigureList, ListLine
from frontend.ui.library.filter_record import filter_record, recorded_filter
from frontend.ui.library.game_model import shown_name
from frontend.ui.library.repertoire_marks import ANSWERED_MOVE, OWN_MOVE, RepertoireMarks
from frontend.ui.tab_model import TabModel
from frontend.ui.widgets import file_kinds
from frontend.ui.widgets.add_on_offer import AddOnOffer
from frontend.ui.widgets.job_bar import JobBar

# The game that is being looked at is in My games too, and would count as one that went just this way.
_IMPORTED = Filter(without_my_games=True)
_GAME_COLUMNS = Column(), Column("0000", True), Column(), Column("0000", True), Column("½–½ "), Column("0000", True)


class ExplorerPanel(QWidget):
    game_chosen = pyqtSignal(int, str)
    """Emitted with a game's id, and the position at which to open it."""
    games_chosen = pyqtSignal(object)
    """Emitted with the filter for the library's list, or with `None` to leave the list as it is."""
    line_chosen = pyqtSignal()
    """Emitted when the line on the board should go into a repertoire."""

    def __init__(self, model: TabModel) -> None:
        super().__init__()
        self._model = model
        self._service = model.context.library
        self.shown: Position | None = None
        """The position that the list is about."""
        self._asked: object = None
        self._found: Exploration | None = None
        self._recent: list[Row] = []
        self._marks = RepertoireMarks(self, self._service)
        self._marks.changed.connect(self._draw)
        self._scores: list[str] = []
        self._overview = Overview([], (), False)
        self.list = FigureList()
        keep(self, self.list.setAccessibleName, "Explorer")
        self.status, self._count = plain_label(role="muted", wrap=True), ElidedLabel("muted")
        self.status.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.status.setMinimumSize(1, 1)
        self._import = button("Import games…", lambda: self.games_chosen.emit(None))
        self._choices, self._menu = flat_button("Explorer", lambda: None), QMenu(self)
        self._choices.setMenu(self._menu)
        self._choices.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._choices.setProperty("role", "link")
        self._menu.aboutToShow.connect(self._fill_menu)
        self._count.setContentsMargins(6, 0, 0, 0)
        self._empty = QWidget()
        self.offer = AddOnOffer(model.context.add_ons, "games")
        self._empty.setLayout(column(None, self.status, row(None, self._import, None), None))
        footer = row(self._count, self._choices)
        footer.setStretch(0, 1)
        self._layout = column(self.list, self._empty, self.offer, footer, margin=1, spacing=2)
        self._layout.setStretch(0, 1)
        self._layout.setStretch(1, 1)
        self.setLayout(self._layout)
        self._show_status(Message("Looking…"))
        model.changed.connect(self._refresh)
        model.context.evaluator.stored.connect(self._on_stored)
        for signal in (self._service.changed, model.context.settings_changed):
            signal.connect(self._ask_anew)

    @property
    def wanted(self) -> Filter:
        """Returns the filter, which is kept with the tab."""
        fields = self._model.explorer.get("filter")
        return _IMPORTED if fields is None else recorded_filter(fields)

    def set_filter(self, wanted: Filter) -> None:
        wanted = wanted._replace(fen="")
        self._model.explorer = {} if wanted == _IMPORTED else {"filter": filter_record(wanted)}
        self._model.changed.emit()

    def showEvent(self, event: QShowEvent | None) -> None:
        self._ask_anew()
        self._service.take_in_changes()

    def _ask_anew(self) -> None:
        self._asked = None
        self._refresh()
        if self.isVisible():
            self._service.ask(self, requests.GetOverview(), self._on_overview, lambda problem: None)

    def _on_overview(self, overview: Overview) -> None:
        self._overview = overview
        if self.shown and self.list.isHidden() and self._model.may_help:
            self._show_nothing()

    def _refresh(self) -> None:
        model = self._model
        position = model.cursor.position
        state = position, model.explorer, model.may_help, model.shows_scores
        if not self.isVisible():
            return
        self._marks.look_again()
        if state == self._asked:
            return
        self._asked, text = state, filter_text(self.wanted, model.rules)
        self._choices.setText(excerpt(text, 30).replace("&", "&&") + " ▾")
        self._choices.setToolTip(plain_tip(text))
        self.setEnabled(model.may_help)
        if model.may_help:
            about = self.wanted, position.rules.name, position.fen()
            self._service.ask(self, requests.Explore(*about), partial(self._show, position), self._show_status)
            self._service.ask(
                self, requests.FindRecentGames(*about), partial(self._show_recent, position), lambda _: None
            )
        else:
            self._show_status(model.no_help or Message(""))

    def _show_status(self, message: Message, offers_import: bool = False) -> None:
        self.status.setText(say(message))
        self._import.setVisible(offers_import)
        self._offer_games(offers_import)
        self._count.clear()
        self.list.hide()
        self._empty.show()

    def _offer_games(self, is_empty: bool) -> None:
        """The offer stays while it shows its progress or a failure, even if the first games have arrived."""
        is_wanted = is_empty or (self.offer.has_news and not self.offer.isHidden())
        self.offer.set_wanted(is_wanted and self._model.rules.family == self.offer.add_on.family)

    @property
    def _lacks_games(self) -> bool:
        return len(self._overview.collections) == 1 and self.wanted == _IMPORTED

    def _show_nothing(self) -> None:
        if self._lacks_games:
            self._show_status(Message("Import games to see what was played here."), offers_import=True)
        else:
            self._show_status(Message("No game has this position."))

    def _show(self, position: Position, found: Exploration) -> None:
        if not self._model.may_help:
            return
        self.shown, self._found, self._recent = position, found, []
        self._draw()
        self.list.scrollToTop()

    def _show_recent(self, position: Position, games: list[Row]) -> None:
        if position is self.shown:
            self._recent = games
            self._draw()

    def _with_prepared_moves(self, position: Position, found: Exploration) -> Exploration:
        """Adds the repertoires' moves that no game has."""
        unplayed = self._marks.of(position).keys() - {one.move for one in found.moves}
        rest = [MoveTally(move, Tally(0, 0, 0, 0), 0, 0) for move in sorted(unplayed) if position.legal_move(move)]
        return found._replace(moves=[*found.moves, *rest])

    def _draw(self) -> None:
        if not (self._model.may_help and (position := self.shown) and self._found):
            return
        found, marks = self._with_prepared_moves(position, self._found), self._marks.of(position)
        if not (found.total.games or (found.moves and not self._lacks_games)):
            self._show_nothing()
            return
        self._scores = self._known_scores(position, found)
        titles = [tr("Move"), tr("Games"), "", tr("Elo"), tr("Last")]
        names = [self._model.context.notation.move(position.after(one.move)) for one in found.moves]
        names = [f"{name} {marks.get(one.move, '')}".rstrip() for name, one in zip(names, found.moves, strict=True)]
        widths = "\n".join(["Nbxd7", titles[0], *names]), f"{found.total.games}\n{titles[1]}", f"0000\n{titles[4]}"
        columns = [Column(widths[0]), Column(widths[1], True), Column(), Column("0000", True), Column(widths[2], True)]
        if any(self._scores):
            titles.append(tr("Score"))
            columns.append(Column("\n".join([titles[-1], *self._scores]), True))
        lines = [ListLine(columns, tuple(titles))] if found.moves else []
        for name, score, (move, tally, rating, year) in zip(names, self._scores, found.moves, strict=True):
            cells = name, str(tally.games), tally, str(rating or ""), str(year or ""), score
            lines.append(ListLine(columns, cells[: len(columns)], partial(self._play, position, move)))
        # Where the top games are all the games, a second list would only repeat them.
        recent = self._recent if found.total.games > len(found.top_games) else []
        for title, games in ((tr("Top games"), found.top_games), (tr("Recent games"), recent)):
            lines += [ListLine([Column()], [title])] if games else []
            lines += [self._game_line(game, position) for game in games]
        self.list.white = position.rules.white
        self.list.show_lines(lines, keeps_place=True)
        meanings = {OWN_MOVE: tr("my move"), ANSWERED_MOVE: tr("I have an answer")}
        legend = (f"{mark} {meaning}" for mark, meaning in meanings.items() if mark in marks.values())
        self._count.setText(" · ".join((tr_n("{count} game", "{count} games", found.total.games), *legend)))
        self._offer_games(False)
        self._empty.hide()
        self.list.show()

    def _known_scores(self, position: Position, found: Exploration) -> list[str]:
        if not self._model.shows_scores:
            return [""] * len(found.moves)
        reached = [position.after(one.move) for one in found.moves]
        scores = known_scores(self._model.context.evaluator, position, reached)
        return [score_text(score, after) if score else "" for score, after in zip(scores, reached, strict=True)]

    def _on_stored(self) -> None:
        if self.list.isVisible() and (position := self.shown) and self._found:
            found = self._with_prepared_moves(position, self._found)
            if self._known_scores(position, found) != self._scores:
                self._draw()

    def _game_line(self, game: Row, position: Position) -> ListLine:
        first = shown_name(game.first) or "?", str(game.first_rating or "")
        second = shown_name(game.second) or "?", str(game.second_rating or "")
        cells = *first, *second, result_text(game.result), str(game.date // 10_000 or "")
        return ListLine(_GAME_COLUMNS, cells, lambda: self.game_chosen.emit(game.id, position.fen()))

    def _play(self, position: Position, move: str) -> None:
        if position is self._model.cursor.position:  # The list may be a moment behind the board.
            self._model.driver.submit_move(move)

    def _fill_menu(self) -> None:
        self._menu.clear()
        collections = [Filter(name) for name, games, _ in self._overview.collections if games or name == MY_GAMES]
        for wanted in dict.fromkeys([_IMPORTED, *collections, self.wanted]):
            action = required(self._menu.addAction(excerpt(filter_text(wanted, self._model.rules)).replace("&", "&&")))
            action.setCheckable(True)
            action.setChecked(wanted == self.wanted)
            action.triggered.connect(lambda _, wanted=wanted: self.set_filter(wanted))
        self._menu.addSeparator()
        here = self.wanted._replace(fen=self._model.cursor.position.fen())
        for text, act in (
            (tr("Add this line to my repertoire…"), self.line_chosen.emit),
            (tr("Filter in the library…"), lambda: self.games_chosen.emit(self.wanted)),
            (tr("List the games with this position…"), lambda: self.games_chosen.emit(here)),
            (tr("Build a book from these games…"), self._ask_for_book),
        ):
            required(self._menu.addAction(text)).triggered.connect(lambda _, act=act: act())

    def _ask_for_book(self) -> None:
        rules, name = self._model.rules, tr("book") + self._model.rules.book_suffix
        ask_file(self, self._model.notices, tr("Save the book"), file_kinds.books(rules), self.build_book, name)

    def build_book(self, path: Path) -> None:
        rules, context = self._model.rules, self._model.context

        def done(count: int) -> None:
            context.settings[keys.OF_FAMILY[rules.family].book] = str(path.absolute())
            context.notices.inform(Message("Saved as {file}. Games: {count}", file=path, count=count))

        job = self._service.start(requests.BuildBook(self.wanted, rules.name, path.absolute()), done)
        job.ended.connect(lambda: context.notices.problems(job.problems, "problem"))
        self._layout.addWidget(JobBar(job))
