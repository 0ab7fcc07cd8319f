"""The View menu: stepping through the game, folding its variations, turning the board and opening panels."""

from pathlib import Path

from frontend.config import settings as keys
from frontend.config.i18n import tr
from frontend.game.tree import Node
from frontend.ui.commands import Commands
from frontend.ui.menus import Menus
from frontend.ui.notation.replay import Replay
from frontend.ui.tab.game_tab import GameTab
from frontend.ui.tabs.tab_set import TabSet


class NavigationCommands(Commands):
    def __init__(self, tabs: TabSet, menus: Menus) -> None:
        super().__init__(tabs, menus)
        menu, command = menus.view, menus.command

        def has_past() -> object:
            return self._may_browse() and self.model.cursor.parent

        def has_future() -> object:
            return self._may_browse() and self.model.cursor.children

        def has_siblings() -> object:
            return self._may_browse() and self.model.cursor.siblings[1:]

        def has_moves() -> object:
            return self._may_browse() and self.model.game.root.children

        self._steps = [
            command(menu, "Start of the game", self._to_start, "Home", icon="first", enabled=has_past),
            command(
                menu, "Previous move", lambda: self.model.step(False), "Left Alt+Left", icon="back", enabled=has_past
            ),
            command(
                menu, "Next move", lambda: self.model.step(True), "Right Alt+Right", icon="forward", enabled=has_future
            ),
            command(menu, "End of the line", self._to_end, "End", icon="last", enabled=has_future),
        ]
        command(menu, "Previous variation", lambda: self._sideways(-1), "Up", enabled=has_siblings)
        command(menu, "Next variation", lambda: self._sideways(1), "Down", enabled=has_siblings)
        folds = menus.submenu(menu, "Fold variations")
        command(folds, "Fold or unfold this variation", self._toggle_fold, "Ctrl+.", enabled=self._branch)
        command(folds, "Fold all variations", lambda: self._fold_all(True), "Ctrl+-", enabled=has_moves)
        command(folds, "Unfold all variations", lambda: self._fold_all(False), "Ctrl++ Ctrl+=", enabled=has_moves)
        command(
            menu,
            "Replay the game",
            lambda: self.tab.helper(Replay).toggle(),
            "Ctrl+Shift+P",
            checked=lambda: self.tab.helper(Replay).is_running,
            enabled=has_moves,
        )
        menu.addSeparator()
        self._steps.append(command(menu, "Flip the board", self._flip, "Ctrl+F", icon="flip"))
        command(menu, "Move with the keyboard cursor", lambda: self.tab.board.squares.enter(), "Ctrl+B")
        command(menu, "Opening names from a file…", self._choose_names, offered=lambda: self.rules.has_opening_names)
        menu.addSeparator()
        self.panel_command(menu, "Evaluation graph", "review")
        self.panel_command(menu, "Opening book", "book")
        self.panel_command(menu, "Endgame tables", "tablebase", offered=lambda: self.rules.has_tablebases)
        menu.addSeparator()
        tabs.for_each(self._add_buttons)

    def _add_buttons(self, tab: GameTab) -> None:
        tab.side.steps.show_actions(self._steps)

    def _may_browse(self) -> bool:
        return self.driver.permissions.browse

    def _branch(self) -> Node | None:
        return self.model.game.branch(self.model.cursor)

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
