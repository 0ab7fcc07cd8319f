"""The View menu: stepping through the game, folding its variations, turning the board and opening panels."""

from pathlib import Path

from frontend.config import settings as keys
from frontend.config.i18n import tr
from frontend.game.tree import Node
from frontend.message import mark
from frontend.ui import places
from frontend.ui.game_page.game_tab import GameTab
from frontend.ui.navigation.replay import Replay
from frontend.ui.open_games.feature import Feature, Frame

_FOLDS = places.THE_BOARD._replace(submenu=mark("Fold variations"))


class NavigationCommands(Feature):
    name = "navigation"

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)

        def has_past() -> object:
            return self.model.cursor.parent

        def has_future() -> object:
            return self.model.cursor.children

        def has_siblings() -> object:
            return self.model.cursor.siblings[1:]

        def has_moves() -> object:
            return self.model.game.root.children

        self._steps = [
            self.command(
                "navigation.start",
                "Start of the game",
                self._to_start,
                "Home",
                place=places.GO_TO,
                icon="first",
                when=has_past,
            ),
            self.command(
                "navigation.previous_move",
                "Previous move",
                lambda: self.model.step(False),
                "Left Alt+Left",
                place=places.GO_TO,
                icon="back",
                when=has_past,
            ),
            self.command(
                "navigation.next_move",
                "Next move",
                self._step_forward,
                "Right Alt+Right",
                place=places.GO_TO,
                icon="forward",
                when=lambda: has_future() or self._continuation(),
            ),
            self.command(
                "navigation.end",
                "End of the line",
                self._to_end,
                "End",
                place=places.GO_TO,
                icon="last",
                when=has_future,
            ),
        ]
        self.command(
            "navigation.previous_variation",
            "Previous variation",
            lambda: self._sideways(-1),
            "Up",
            place=places.GO_TO,
            when=has_siblings,
        )
        self.command(
            "navigation.next_variation",
            "Next variation",
            lambda: self._sideways(1),
            "Down",
            place=places.GO_TO,
            when=has_siblings,
        )
        self.command(
            "navigation.transposition",
            "Follow the transposition",
            lambda: self.document.go_to(self._twin() or self.model.cursor),
            "Shift+Right",
            place=places.GO_TO,
            when=self._twin,
        )
        self.command(
            "navigation.fold",
            "Fold or unfold this variation",
            self._toggle_fold,
            "Ctrl+.",
            place=_FOLDS,
            when=self._branch,
        )
        self.command(
            "navigation.fold_all",
            "Fold all variations",
            lambda: self._fold_all(True),
            "Ctrl+-",
            place=_FOLDS,
            when=has_moves,
        )
        self.command(
            "navigation.unfold_all",
            "Unfold all variations",
            lambda: self._fold_all(False),
            "Ctrl++ Ctrl+=",
            place=_FOLDS,
            when=has_moves,
        )
        self.command(
            "navigation.replay",
            "Replay the game",
            lambda: self.tab.helper(Replay).toggle(),
            "Ctrl+Shift+P",
            place=places.GO_TO,
            checked=lambda: self.tab.helper(Replay).is_running,
            when=has_moves,
        )
        self._steps.append(
            self.command("navigation.flip", "Flip the board", self._flip, "Ctrl+F", place=places.THE_BOARD, icon="flip")
        )
        self.command(
            "navigation.cursor",
            "Move with the keyboard cursor",
            lambda: self.tab.board.squares.enter(),
            "Ctrl+B",
            place=places.GO_TO,
        )
        self.window_command(
            "navigation.opening_names",
            "Opening names from a file…",
            self._choose_names,
            offered=lambda: self.rules.has_opening_names,
        )
        self.panel_command("navigation.graph", "Evaluation graph", "review")
        self.panel_command("navigation.book", "Opening book", "book")
        self.panel_command(
            "navigation.tables", "Endgame tables", "tablebase", offered=lambda: self.rules.has_tablebases
        )
        self.tabs.for_each(self._add_buttons)

    def _add_buttons(self, tab: GameTab) -> None:
        tab.side.steps.show_actions(self._steps)

    def _branch(self) -> Node | None:
        return self.model.game.branch(self.model.cursor)

    def _twin(self) -> Node | None:
        return self.tab.side.notation.transpositions.twin(self.model.cursor)

    def _continuation(self) -> Node | None:
        """While a game is being played, the end of its line leads nowhere."""
        return None if self.driver.is_live else self.tab.side.notation.transpositions.continuation(self.model.cursor)

    def _step_forward(self) -> None:
        if twin := self._continuation():
            self.document.go_to(twin.children[0])
        else:
            self.model.step(True)

    def _flip(self) -> None:
        self.model.set_flipped(not self.model.flipped)

    def _to_start(self) -> None:
        self.document.go_to(self.model.game.root)

    def _to_end(self) -> None:
        """To where play stands, if that lies ahead."""
        game, node, head = self.model.game, self.model.cursor, self.driver.head
        if head and head is not node and game.ancestor(head, node.ply) is node:
            self.document.go_to(head)
        else:
            self.document.go_to(game.end if game.is_main(node) else node.end())

    def _sideways(self, step: int) -> None:
        siblings = self.model.cursor.siblings
        self.document.go_to(siblings[(siblings.index(self.model.cursor) + step) % len(siblings)])

    def _toggle_fold(self) -> None:
        if first := self._branch():
            view = self.tab.side.notation
            view.set_folded([first], not view.outline.is_folded(first))

    def _fold_all(self, is_folded: bool) -> None:
        """Folding leaves the variations inside variations alone, so that one click opens a whole side line."""
        game = self.model.game
        parents = game.main_line if is_folded else [game.root, *game.root.descendants()]
        self.tab.side.notation.set_folded([first for node in parents for first in node.children[1:]], is_folded)

    def _choose_names(self) -> None:
        def use(path: Path) -> None:
            is_one_of_five = path.name in ("a.tsv", "b.tsv", "c.tsv", "d.tsv", "e.tsv")  # Lichess splits its table so.
            self.settings[keys.OPENINGS] = str(path.parent if is_one_of_five else path)

        self.ask_file(tr("Opening names"), tr("Opening names") + " (*.tsv *.pgn)", use)
