"""Changing the tree, its notes and its tags."""

from typing import TYPE_CHECKING

from PyQt6.QtWidgets import QMenu

from frontend.drawing.scene import Shape
from frontend.drawing.shapes import with_toggled
from frontend.message import mark
from frontend.play.setup import Setup
from frontend.ui.commands.parts import Commands, Parts

if TYPE_CHECKING:
    from frontend.ui.panels.notes_panel import NotesPanel


class EditCommands(Commands):
    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        session, menu, command = self.session, self.menus.edit, self.menus.command
        self.notes: NotesPanel | None = None
        command(menu, "Undo", session.undo, "Ctrl+Z", enabled=lambda: session.game.journal.can_undo)
        command(menu, "Redo", session.redo, "Ctrl+Shift+Z Ctrl+Y", enabled=lambda: session.game.journal.can_redo)
        menu.addSeparator()

        def in_variation() -> object:
            return session.game.branch(session.node)

        of_a_move = [
            command(
                menu, "Comment and glyphs", self._toggle_notes, "Ctrl+K", checked=lambda: parts.drawer.holds(self.notes)
            ),
            command(
                menu,
                "Promote the variation",
                lambda: session.edit(lambda game: game.promote(session.node)),
                "Ctrl+Up",
                enabled=in_variation,
            ),
            command(
                menu,
                "Make it the main line",
                lambda: session.edit(lambda game: game.make_main_line(session.node)),
                enabled=in_variation,
            ),
            command(menu, "Delete the variation", self._delete_variation, enabled=in_variation),
            command(
                menu,
                "Delete from this move",
                lambda: session.edit(lambda game: game.remove(session.node)),
                "Del",
                enabled=lambda: session.node.parent,
            ),
            command(menu, "Remove arrows and circles", self._remove_shapes),
        ]
        menu.addSeparator()
        command(menu, "Tags…", self._edit_tags, "Ctrl+T")
        command(menu, "Set up a position…", self._set_up, "Ctrl+E")
        menu.addSeparator()
        self.move_menu = QMenu(parts.window)
        self.move_menu.addActions(of_a_move)
        parts.side.moves.menu_wanted.connect(self.move_menu.popup)
        parts.board.view.drawn.connect(self._draw)

    def _toggle_notes(self) -> None:
        from frontend.ui.panels.notes_panel import NotesPanel

        self.notes = self.notes or NotesPanel(self.context)
        self.parts.drawer.toggle(self.notes, mark("Comment"))
        (self.notes.text if self.parts.drawer.holds(self.notes) else self.parts.board.view).setFocus()

    def _delete_variation(self) -> None:
        if branch := self.session.game.branch(self.session.node):
            self.session.edit(lambda game: game.remove(branch))

    def _draw(self, shape: Shape) -> None:
        node = self.session.node
        self.session.edit(lambda game: game.annotate(node, with_toggled(node.notes, game.rules.grid, shape)))

    def _remove_shapes(self) -> None:
        node = self.session.node
        self.session.edit(
            lambda game: game.annotate(node, node.notes.with_command("cal", None).with_command("csl", None))
        )

    def _edit_tags(self) -> None:
        from frontend.ui.dialogs.tags import TagsDialog

        dialog = TagsDialog(self.parts.window, self.session.game.tags, self.context.rules.side_names)
        self.parts.ask(dialog, lambda: self.session.edit(lambda game: game.set_tags(dialog.applied_to(game.tags))))

    def _set_up(self) -> None:
        from frontend.ui.dialogs.position_editor import PositionEditor

        dialog = PositionEditor(
            self.parts.window, self.context.look, self.session.node.position, self.parts.board.view.flipped
        )
        self.parts.ask(dialog, lambda: self.session.new_game(dialog.position, Setup()) if dialog.position else None)
