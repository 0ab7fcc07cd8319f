"""A book's tab. It is a game's tab too, so every command for a board works in it."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtCore import QEvent, QSize, Qt
from PyQt6.QtGui import QAction, QKeyEvent
from PyQt6.QtWidgets import QWidget

from frontend.config.i18n import tr
from frontend.config.paths import to_config
from frontend.config.tab_list import Fields
from frontend.document.document import GameDocument
from frontend.drawing.scene import Shape
from frontend.game.tree import Game
from frontend.jobs.job import Job
from frontend.message import Message, PotezaError, excerpt, mark
from frontend.required import required
from frontend.rules import rules_for
from frontend.scan.books.lines import Line, ReadDiagram, ReadMove, position_of
from frontend.scan.books.records import Corrected, Figure, Spot
from frontend.scan.books.requests import DrawPart
from frontend.scan.diagram import Clue, Diagram
from frontend.ui.announcing import announce
from frontend.ui.dialog import ask
from frontend.ui.game_page.game_tab import GameTab
from frontend.ui.notices import ABOUT_THE_POSITION
from frontend.ui.open_games.tab_set import TabSet
from frontend.ui.reading.arrangement import arranged
from frontend.ui.reading.book import Book
from frontend.ui.reading.book_board import BookBoard
from frontend.ui.reading.book_pane import BookPane
from frontend.ui.reading.diagram_bar import DiagramBar, name_of
from frontend.ui.reading.page_view import is_plain
from frontend.ui.reading.tiles import unpacked
from frontend.ui.tab_model import TabModel

if TYPE_CHECKING:
    from frontend.scan.books.exercises import Omission

_PICTURE = 640
"""A diagram that is being corrected is drawn this many pixels wide."""
_NOTICE = "book"
REPORT = "all diagrams"
"""The key of the notice that reports on all of the diagrams."""


class BookTab(GameTab):
    kind = "book"

    def __init__(self, tabs: TabSet, path: Path, action: Callable[[str], QAction]) -> None:
        """`action` returns one of the window's commands by its id."""
        self._path, self._action = path, action
        model = TabModel(tabs.context, GameDocument(Game(rules_for("chess").start())))
        model.is_beside_book = True
        super().__init__(model)
        self.view = view = self.pane.view
        self.book_board = BookBoard(tabs, self, self.book)
        self.job: Job | None = None
        """This is the work on all of the book's diagrams, while there is any."""
        self.left_out: Mapping[Spot, Omission] = {}
        """These diagrams were unfit for the last such work."""
        self._awaited: Callable[[], object] | None = None
        """What the user has asked for waits here until its page has been scanned and read."""
        self.setFocusProxy(view)
        view.is_on_board = self.book_board.shows
        view.diagram_clicked.connect(lambda spot: self._attempt(partial(self.choose, spot)))
        view.move_clicked.connect(lambda move: self._attempt(partial(self._play, move)))
        self.book.changed.connect(self._on_book_changed)
        self.book.complained.connect(lambda problem: self.model.notices.problem(problem, _NOTICE))
        self.book.opened.connect(self._on_opened)
        self.book.failed.connect(self._on_failed)
        for signal in (self.model.changed, tabs.context.settings_changed):
            signal.connect(self._describe)
        self._describe()

    def _arrange(self, side: QWidget) -> QWidget:
        self.book = Book(self, self._path)
        self.pane = BookPane(self.book, self._action, lambda: self._attempt(self.book.open))
        self.diagram_bar = DiagramBar(self._action)
        return arranged(self, self.pane, self.diagram_bar, side)

    @property
    def title(self) -> str:
        return excerpt(self.book.title, 40) + " *" * self.is_modified

    @property
    def tip(self) -> str:
        return str(self.book.path)

    @property
    def window_title(self) -> str:
        return f"{excerpt(self.book.path.name, 200)}[*]"

    @property
    def section(self) -> str:
        return ""

    @property
    def is_open(self) -> bool:
        return self.book.file is not None

    def record(self) -> Fields:
        own = {"path": to_config(self.book.path), "key": self.book.facts.key, "passage": self.book_board.passage}
        return own | {"diagram": list(self.view.chosen or ()), "board": super().record()}

    def restore(self, fields: Fields) -> None:
        """Takes up the diagram of a record again, once the book has proved to be the same."""

        def take_up() -> None:
            self.book.opened.disconnect(take_up)
            if fields.get("key") == self.book.facts.key and not self.book_board.passage:
                self.book_board.passage = str(fields.get("passage", ""))
                spots = (spot for page in self.book.figures for spot in self.view.spots_on(page))
                self.view.chosen = next((spot for spot in spots if list(spot) == fields.get("diagram")), None)
                self._describe()

        self.book.opened.connect(take_up)

    def release(self, is_for_good: bool) -> None:
        if self.job:
            self.job.cancel()
        self.pane.save_place()
        super().release(is_for_good)
        self.book.release()

    def _attempt(self, act: Callable[[], object]) -> None:
        self.model.notices.attempt(act)

    def _on_opened(self) -> None:
        self.view.chosen = self._awaited = None
        self.book_board.passage = ""
        self.left_out = {}
        self.model.notices.clear(REPORT, _NOTICE)
        if self.job:
            self.job.cancel()
        self._describe()
        self.changed.emit()

    def _on_failed(self) -> None:
        self.view.chosen = self._awaited = None
        self._describe()
        self.changed.emit()

    def _on_book_changed(self) -> None:
        awaited, self._awaited = self._awaited, None
        if awaited:
            self._attempt(awaited)
        self._describe()

    @property
    def chosen(self) -> ReadDiagram | None:
        return self.book.diagram(spot) if (spot := self.view.chosen) else None

    def _describe(self) -> None:
        found, model = self.chosen, self.model
        if found:
            self.diagram_bar.describe(name_of(found.spot, self._figure(found.spot)), found)
        elif self.book_board.passage and (page := model.game.tags.get("Page")):
            self.diagram_bar.describe(tr("The game from page {page}", page=excerpt(page)), None)
        else:
            self.diagram_bar.describe(excerpt(self.book.title), None)
        is_shown = found and isinstance(found.line, Line) and self.book_board.shows(found.line)
        squares = map(model.rules.grid.square, found.diagram.doubtful if found and is_shown else ())
        model.advise(_NOTICE, model.cursor.position, [Shape(one, one, "Y") for one in squares if one])
        self.view.canvas.update()

    def choose(self, spot: Spot) -> None:
        """Sets a diagram up on the board, and brings it into view."""
        self.view.reveal(spot.page, self.view.box_of(spot))
        self._awaited = None
        self.book.catch_up()
        if not self.book.is_read(spot.page):
            self._awaited = partial(self.choose, spot)
            return
        _, diagram, line = self.book.diagram(spot)
        if isinstance(line, Line):
            self.book_board.show(line, with_later_moves=False)
            self.model.set_flipped(diagram.is_flipped)
            self.model.notices.clear(ABOUT_THE_POSITION)
        else:
            self.model.notices.problem(line, ABOUT_THE_POSITION, [(mark("Correct…"), self.correct)])
        self._set_chosen(spot)
        announce(f"{self.diagram_bar.title.text()}. {self.diagram_bar.side.text()}. {self.diagram_bar.warning.text()}")

    def _set_chosen(self, spot: Spot | None) -> None:
        self.view.chosen = spot
        self._describe()
        self.changed.emit()

    def _play(self, move: ReadMove) -> None:
        self._awaited = None
        if isinstance(move.line, Message):
            self.model.notices.problem(move.line, ABOUT_THE_POSITION)
        else:
            self.book_board.show(move.line, with_later_moves=True)
            self.model.notices.clear(ABOUT_THE_POSITION)
            self._set_chosen(move.line.passage.spot)

    def step(self, step: int) -> None:
        """Chooses the diagram after or before the chosen one or, if that is out of view, the first or last in view."""
        view, spot = self.view, self.view.chosen
        shown = [
            one
            for page in view.pages_in_view
            for one in view.spots_on(page)
            if view.rect_of(page, view.box_of(one)).toRect().intersects(view.canvas.rect())
        ]
        if spot and spot in shown:
            self._seek(spot, step)
        elif shown:
            self.choose(shown[0 if step > 0 else -1])
        else:
            middle = view.canvas.height() / 2
            above = [one for one in view.spots_on(view.page) if view.rect_of(one.page, view.box_of(one)).y() < middle]
            self._seek(Spot(view.page, len(above) - (step > 0)), step)

    def _seek(self, start: Spot, step: int) -> None:
        for page in count(start.page, step):
            if not 1 <= page <= self.book.pages:
                end = Message("There is no later diagram.") if step > 0 else Message("There is no earlier diagram.")
                self.model.notices.inform(end, ABOUT_THE_POSITION)
                return
            if page not in self.book.figures:
                self.view.go_to(page)
                self._awaited = partial(self._seek, start, step)
                return
            if later := [
                one for one in self.view.spots_on(page)[::step] if one != start and (one > start) == (step > 0)
            ]:
                self.choose(later[0])
                return

    def change_side(self) -> None:
        diagram = required(self.chosen).diagram
        self._change(diagram.with_side(diagram.side.other, Clue.USER))

    def turn(self) -> None:
        diagram = required(self.chosen).diagram
        self._change(diagram.with_orientation(not diagram.is_flipped, Clue.USER))

    def _change(self, diagram: Diagram) -> None:
        """Refuses a change that would make a possible position impossible."""
        found = required(self.chosen)
        if isinstance(found.line, Line):
            position_of(diagram)
        refused_rights = diagram.refused_rights if isinstance(diagram, Corrected) else ""
        self._store(found.spot, self._figure(found.spot), diagram, refused_rights)

    def _figure(self, spot: Spot) -> Figure:
        return self.book.figures[spot.page][spot.place]

    def _store(self, spot: Spot, before: Figure, diagram: Diagram, refused_rights: str) -> None:
        """`before` is what the user has set out from. A correction that they have not seen is never replaced."""
        self.book.catch_up()
        if self._figure(spot) != before:
            self.choose(spot)
            raise PotezaError("This diagram has just been corrected in another window. Look at it again first.")
        values = {field.name: getattr(diagram, field.name) for field in fields(Diagram)}
        self.book.correct(spot, Corrected(**values, refused_rights=refused_rights))
        self.choose(spot)

    def correct(self) -> None:
        """Opens the position editor beside a large picture of the chosen diagram."""
        book, spot = self.book, required(self.view.chosen)
        box, sides = self.view.box_of(spot), book.facts.sizes[spot.page - 1]
        scale = _PICTURE / max(box.width, box.height)
        left, top, width, height = (round(length * scale) for length in (box.left, box.top, box.width, box.height))
        size = round(sides[0] * scale), round(sides[1] * scale)
        request = DrawPart(required(book.file), spot.page, size, (left, top, width, height))
        book.ask(book.drawer, request, partial(self._edit, spot, QSize(width, height)), self.model.notices.problem)

    def _edit(self, spot: Spot, size: QSize, picture: bytes) -> None:
        from frontend.ui.pictures.diagram_editor import DiagramEditor, Pictured

        def use() -> None:
            kept = required(dialog.position).rights()
            refused_rights = "".join(one for one in dialog.diagram.fen.split()[2] if one not in kept)
            self._store(spot, before, dialog.diagram, refused_rights)

        if not self.findChildren(DiagramEditor):  # A double click asks for two pictures.
            self.book.catch_up()
            before = self._figure(spot)
            found = Pictured(self.book.diagram(spot).diagram, unpacked(picture, size))
            dialog = DiagramEditor(self, self.model.context, [found])
            ask(dialog, self.model.notices, use)

    def _own_key(self, event: QKeyEvent) -> Callable[[], object] | None:
        """These keys have other commands elsewhere in the window, and turn or zoom the pages here."""
        view, key = self.view, Qt.Key
        has_control = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if is_plain(event) and event.key() in (key.Key_PageUp, key.Key_PageDown):
            return partial(view.scroll_screens, 1 if event.key() == key.Key_PageDown else -1)
        steps: dict[int, int] = {key.Key_Plus: 1, key.Key_Equal: 1, key.Key_Minus: -1}
        return partial(view.step_zoom, steps[event.key()]) if has_control and event.key() in steps else None

    def event(self, event: QEvent | None) -> bool:
        kinds = QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress
        if event and event.type() is QEvent.Type.WindowActivate and self.is_open:
            self.book.catch_up()
        if isinstance(event, QKeyEvent) and event.type() in kinds and (act := self._own_key(event)):
            if event.type() is QEvent.Type.KeyPress:
                act()
            event.accept()
            return True
        return super().event(event)
