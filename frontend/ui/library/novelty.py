"""The line of a review that names the move at which the game left the library."""

from PyQt6.QtWidgets import QWidget

from frontend.config.i18n import tr
from frontend.game.tree import Node
from frontend.library import requests
from frontend.library.places import holds_library, library_folder
from frontend.library.records import Line, players_of
from frontend.ui.controls import flat_button, row
from frontend.ui.tab_model import TabModel


class Novelty(QWidget):
    def __init__(self, model: TabModel) -> None:
        super().__init__()
        self._model = model
        self._asked: Line | None = None
        self._node: Node | None = None
        self.link = flat_button("Explorer", lambda: model.document.go_to(self._node or model.cursor))
        self.link.setProperty("role", "link")
        self.setLayout(row(self.link, None))
        self.hide()

    def refresh(self) -> None:
        """Without a library, no worker is started."""
        model, game = self._model, self._model.game
        if not model.may_help or not holds_library(library_folder(model.context.settings)):
            self._asked = self._node = None
        elif (line := Line.of(game)) != self._asked:
            self._asked, self._node, nodes = line, None, list(game.main_line[: len(line.moves) + 1])
            request = requests.FindNovelty(line, players_of(game))
            model.context.library.ask(self, request, lambda ply: self._show(nodes[ply] if ply else None))
        self._show(self._node)

    def _show(self, node: Node | None) -> None:
        self._node = node
        self.setVisible(node is not None)
        if node:
            move = self._model.context.notation.numbered(node.position)
            self.link.setText(tr("Novelty: {move} left the library", move=move))
