"""Puts a book's lines on its tab's board. Each passage is a game, which goes into My games once the user adds to it."""

from pathlib import Path

from PyQt6.QtCore import QObject

from frontend.config.paths import games_folder
from frontend.document.document import GameDocument
from frontend.document.opening import first_entry
from frontend.game.tree import Game, Node
from frontend.message import Message, PotezaError
from frontend.required import required
from frontend.rules.files import open_source
from frontend.scan.books.games import tags_for
from frontend.scan.books.lines import Line, Passage
from frontend.ui.game_page.game_tab import GameTab
from frontend.ui.open_games.opening import show_game, tab_of_game
from frontend.ui.open_games.tab_set import TabSet
from frontend.ui.reading.book import Book


class BookBoard(QObject):
    def __init__(self, tabs: TabSet, tab: GameTab, book: Book) -> None:
        super().__init__(tab)
        self._tabs, self._tab, self._model, self._book = tabs, tab, tab.model, book
        self.passage = ""
        """This is the key of the passage whose game is on the board, if any is."""
        self._linked: tuple[str, Path] | None = None
        self._unfit = ""
        """The book has this file as the passage's analysis, but it could not be brought back."""
        tab.model.replaced.connect(self._on_replaced)
        tab.model.storage_changed.connect(self._link)
        self._on_replaced()

    def _on_replaced(self) -> None:
        self.passage = ""
        # Even an empty board is the book's, so no other game may take its tab.
        self._model.document.storage.keeps_empty_game = True

    def _link(self) -> None:
        path, passage = self._model.document.storage.path, self.passage
        if path and passage and self._linked != (passage, path):
            self._linked = passage, path
            if self._other_analysis():
                apart = Message(
                    "Another window has analysed this place too. What you add here is a game of its own in My games."
                )
                self._model.notices.inform(apart, "analysis")
            else:
                self._book.remember(lambda store: store.set_analysis(passage, path.name))

    def _other_analysis(self) -> bool:
        """Says whether the book has an analysis of the passage on the board that another window has made."""
        own, name = self._model.document.storage.path, self._book.file and self._book.store.analysis(self.passage)
        return bool(
            name and name not in (self._unfit, own and own.name) and (games_folder() / Path(name).name).exists()
        )

    def shows(self, line: Line) -> bool:
        """Says whether the position on the board is the one at the end of a line."""
        node, shown = line.node, self._model.cursor
        is_alike = line.passage.key == self.passage and (node.ply, node.position.move) == (
            shown.ply,
            shown.position.move,
        )
        return is_alike and node.position.signature() == shown.position.signature()

    def show(self, line: Line, with_later_moves: bool) -> None:
        """Goes to the end of a line. Without the later moves, the notation gives no solution away."""
        model, root = self._model, line.passage.game.root
        if model.is_contest:
            raise PotezaError("A game is being played on this board. Finish it first.")
        model.document.storage.flush()
        is_renumbered = model.game.root.position.fen() != root.position.fen()
        is_outdated = not model.document.storage.path and (is_renumbered or self._other_analysis())
        if line.passage.key != self.passage or is_outdated:
            self._load(line.passage)
        document, copies = model.document, {root: model.game.root}
        with document.one_change():
            with document.previewing(), document.edit():
                for node in root.descendants() if with_later_moves else line.node.path():
                    copies[node] = self._add(copies[required(node.parent)], node)
            document.go_to(copies[line.node])

    def _add(self, parent: Node, printed: Node) -> Node:
        document, move = self._model.document, printed.position.move
        if (node := parent.child(move)) is None:
            node = document.game.add(document.open_end(parent), move)
            document.game.annotate(node, printed.notes)
        return node

    def _load(self, passage: Passage) -> None:
        model, left = self._model, self._model.document.storage
        name = self._book.store.analysis(passage.key)
        self._unfit = "" if name and self._load_analysis(passage, name) else name
        if self._unfit or not name:
            game = Game(passage.game.root.position, tags_for(self._book.title, passage.page))
            self._tabs.load(GameDocument(game), None, self._tab)
        self.passage = passage.key
        model.set_flipped(passage.is_flipped)
        if left.path:
            kept = Message("Your analysis is in My games, and comes back when you return to its place in the book.")
            self._model.notices.inform(kept, "analysis")

    def _load_analysis(self, passage: Passage, name: str) -> bool:
        """Brings back what the user has made of a passage, unless that game is gone or open in another tab."""
        try:
            source = open_source(games_folder() / Path(name).name)
            entry = first_entry(source)
            game = source.read(entry).game
        except PotezaError:
            return False
        if game is None or game.root.position.key() != passage.game.root.position.key():
            return False
        if other := tab_of_game(self._tabs, source, entry):
            if other is not self._tab:
                raise PotezaError("Your analysis of this position is open in another tab. Close that first.")
            return True
        return show_game(self._tabs, source, entry, self._tab) is self._tab
