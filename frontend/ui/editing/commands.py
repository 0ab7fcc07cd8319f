"""Changing the tree, its notes and its tags."""

from collections.abc import Callable
from functools import partial

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QMenu

from frontend.game.journal import Journal
from frontend.game.tree import Game, Node
from frontend.message import Message, mark
from frontend.play.setup import Setup
from frontend.ui import places
from frontend.ui.books.book_edits import BookEdits
from frontend.ui.editing import symbols
from frontend.ui.editing.mender import Mender
from frontend.ui.game_page.game_tab import GameTab
from frontend.ui.open_games.feature import Feature, Frame

_STRIPPED = {
    "comments": mark("Remove all comments"),
    "variations": mark("Remove all variations"),
    "engine_notes": mark("Remove engine notes"),
}


class EditCommands(Feature):
    name = "editing"
    editor_opened = pyqtSignal(object)
    """Emitted with each `PositionEditor` before it is shown, so that other features can add to it."""

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)
        self._books = books = BookEdits.of(self.context)
        books.changed.connect(self.commands.refresh)

        def may_edit() -> bool:
            return self.driver.permissions.edit

        def in_variation() -> object:
            return may_edit() and not self.model.game.is_main(self.model.cursor)

        def may_rewrite() -> bool:
            return self.model.may_rewrite

        def may_mend() -> object:
            return may_rewrite() and self.model.cursor.parent

        def can_undo() -> bool:
            return books.is_next_to_undo(self._journal) or (may_edit() and self._journal.can_undo)

        def can_redo() -> bool:
            return books.is_next_to_redo(self._journal) or (may_edit() and self._journal.can_redo)

        self.command("editing.undo", "Undo", self._undo, "Ctrl+Z", place=places.UNDOING, when=can_undo)
        self.command("editing.redo", "Redo", self._redo, "Ctrl+Shift+Z Ctrl+Y", place=places.UNDOING, when=can_redo)
        comment = self.command(
            "editing.comment", "Write a comment", self._go_to_comment, "Ctrl+K", place=places.NOTES, when=may_edit
        )
        lead = self.command(
            "editing.lead",
            "Comment before the move…",
            self._edit_lead,
            place=places.THIS_MOVE,
            when=lambda: may_edit() and self.model.cursor.notes.lead,
        )
        glyphs = self.commands.menus.submenu(places.NOTES._replace(submenu=mark("Symbols")))
        groups = symbols.ON_THE_MOVE, symbols.ON_THE_POSITION, symbols.OTHERS
        glyphs.aboutToShow.connect(lambda: symbols.fill_symbol_menu(glyphs, self.model, *groups))
        self.move_menu = QMenu(self.window)
        mending = [
            self.command(
                "editing.replace",
                "Replace this move…",
                lambda: self.tab.helper(Mender).ask_to_replace(),
                "Ctrl+Return",
                place=places.THIS_MOVE,
                when=may_mend,
            ),
            self.command(
                "editing.insert",
                "Insert moves before it…",
                lambda: self.tab.helper(Mender).ask_to_insert(),
                "Ctrl+I Ins",
                place=places.THIS_MOVE,
                when=may_mend,
            ),
            self.command(
                "editing.null_move",
                "Enter a null move",
                self._enter_null_move,
                "Ctrl+Alt+0",
                place=places.THIS_MOVE,
                when=lambda: may_edit() and not self.model.cursor.position.checked(),
                offered=lambda: self.rules.has_null_move,
            ),
        ]
        self.move_menu.addActions([comment, lead])
        self.move_menu.addMenu(glyphs)
        self.move_menu.addActions(mending)
        of_a_move = [
            self.command(
                "editing.diagram",
                "Diagram in handouts",
                lambda: symbols.toggle_diagram(self.model),
                "Ctrl+D",
                place=places.THIS_MOVE,
                when=may_edit,
                checked=lambda: self.model.cursor.notes.has_diagram,
            ),
            self.command(
                "editing.promote",
                "Promote the variation",
                lambda: self._edit(Game.promote),
                "Ctrl+Up",
                place=places.THIS_MOVE,
                when=in_variation,
            ),
            self.command(
                "editing.make_main",
                "Make it the main line",
                lambda: self._edit(Game.make_main_line),
                place=places.THIS_MOVE,
                when=in_variation,
            ),
            self.command(
                "editing.delete_variation",
                "Delete the variation",
                lambda: self._edit(_delete_variation),
                place=places.THIS_MOVE,
                when=in_variation,
            ),
            self.command(
                "editing.delete_from_here",
                "Delete from this move",
                lambda: self._edit(Game.remove),
                "Del",
                place=places.THIS_MOVE,
                when=lambda: may_edit() and self.model.cursor.parent,
            ),
            self.command(
                "editing.remove_shapes",
                "Remove arrows and circles",
                lambda: self._edit(_remove_shapes),
                place=places.THIS_MOVE,
                when=may_edit,
            ),
        ]
        self.move_menu.addActions([*of_a_move, *map(self.commands.action, ("navigation.fold", "play.play_on"))])
        self.command("editing.tags", "Tags…", self._edit_tags, "Ctrl+T", place=places.THIS_GAME, when=may_edit)
        self.window_command("editing.set_up", "Set up a position…", self._set_up, "Ctrl+E", place=places.NEW_POSITION)
        for kind, text in _STRIPPED.items():
            self.command(
                f"editing.strip_{kind}", text, partial(self._strip, kind), place=places.THIS_GAME, when=may_rewrite
            )
        self.tabs.for_each(self._add_move_menu)
        self.tabs.for_each(_watch_for_repairs)

    @property
    def _journal(self) -> Journal:
        return self.model.game.journal

    def _undo(self) -> None:
        (self._books if self._books.is_next_to_undo(self._journal) else self.document).undo()

    def _redo(self) -> None:
        (self._books if self._books.is_next_to_redo(self._journal) else self.document).redo()

    def _add_move_menu(self, tab: GameTab) -> None:
        tab.side.notation.menu_wanted.connect(self.move_menu.popup)

    def _edit(self, change: Callable[[Game, Node], None]) -> None:
        with self.document.edit() as game:
            change(game, self.model.cursor)

    def _enter_null_move(self) -> None:
        from frontend.game.typed_moves import read_moves
        from frontend.ui.notation.entering import enter_moves

        enter_moves(self.model, read_moves("--", self.rules))

    def _strip(self, kind: str) -> None:
        from frontend.study.stripping import strip_comments, strip_engine_notes, strip_variations

        strip = {"comments": strip_comments, "variations": strip_variations, "engine_notes": strip_engine_notes}[kind]
        before = self._journal.revision
        self._edit(lambda game, _: strip(game))
        if self._journal.revision == before:
            self.model.notices.inform(Message("The game has none of these."))
        else:  # A notice with this key goes at the next change, after which its button would undo something else.
            self.model.notices.inform(Message("They have been removed."), "saved", [(mark("Undo"), self.document.undo)])

    def _go_to_comment(self) -> None:
        panels = self.tab.side.panels
        panels.open("comment")
        panels.panel("comment").setFocus()

    def _edit_lead(self) -> None:
        from frontend.ui.editing.lead_comment import LeadCommentDialog

        dialog = LeadCommentDialog(self.window, self.document)
        self.ask(dialog, dialog.apply)

    def _edit_tags(self) -> None:
        from frontend.ui.editing.tags import TagsDialog

        document = self.document
        dialog = TagsDialog(self.window, document.game, self.context.library)
        self.ask(dialog, lambda: document.set_tags(dialog.applied_to(document.game.tags)))

    def _set_up(self) -> None:
        from frontend.ui.editing.position_editor import PositionEditor

        dialog = PositionEditor(self.window, self.model.look, self.driver.position, self.model.flipped)
        self.editor_opened.emit(dialog)
        self.ask(dialog, lambda: self.tabs.new_game(dialog.position, Setup()) if dialog.position else None)


def _watch_for_repairs(tab: GameTab) -> None:
    """Adds the bar for repairs to a tab when moves first wait there."""
    mender = tab.helper(Mender)

    def add_bar() -> None:
        if mender.stop:
            from frontend.ui.editing.repair_bar import RepairBar

            mender.changed.disconnect(add_bar)
            bar = RepairBar(tab.model, mender)
            tab.side.add_bar(bar)
            bar.refresh()

    mender.changed.connect(add_bar)
    add_bar()


def _delete_variation(game: Game, node: Node) -> None:
    game.remove(game.branch(node) or game.root)


def _remove_shapes(game: Game, node: Node) -> None:
    game.annotate(node, node.notes.with_command("cal", None).with_command("csl", None))
