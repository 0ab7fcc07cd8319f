"""Saving, copying and exporting the game on show."""

from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtWidgets import QApplication

from frontend.config.atomic import replacing, write_file
from frontend.config.i18n import tr
from frontend.game.files import Entry
from frontend.message import Message, mark
from frontend.rules.formats import usual_format, write_game
from frontend.ui import file_kinds
from frontend.ui.commands.parts import Commands, Parts

if TYPE_CHECKING:
    from frontend.rules.source import Source


class SaveCommands(Commands):
    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        menus, session = self.menus, self.session
        self.place: tuple[Source, Entry] | None = None
        """Where the game is in a file outside the user's own folder."""
        self._saved_revision = 0
        menus.command(menus.game, "Save", self.save, "Ctrl+S")
        menus.command(menus.game, "Save as…", self.save_as, "Ctrl+Shift+S")
        menus.command(menus.game, "Export the board as a picture…", self._ask_to_export)
        menus.game.addSeparator()
        menus.command(menus.game, "Quit", parts.window.close, "Ctrl+Q")
        menus.command(menus.edit, "Copy the position", lambda: self._copy(session.node.position.fen()), "Ctrl+Shift+C")
        menus.command(menus.edit, "Copy the game", lambda: self._copy(self._text()), "Ctrl+C")
        session.unsaved.connect(self._on_unsaved)
        session.replaced.connect(self._forget_place)
        session.changed.connect(self._show_state)

    def save(self) -> None:
        if self.place is None:
            self.save_as()
        elif self.place[0].file.has_changed():
            path = self.place[0].path
            problem = Message("{file} has been changed by another program, so nothing was saved.", file=path)
            add = mark("Add as a new game"), lambda: self.menus.attempt(lambda: self._add_to(path))
            self.notices.problem(problem, offers=[add, (mark("Save as…"), self.save_as)])
        else:
            self._write(*self.place)

    def save_as(self) -> None:
        name = tr("game") + usual_format(self.context.rules).suffixes[0]
        self.parts.ask_file(
            tr("Save the game"), file_kinds.writable_games(self.context.rules), self.save_to, name, replaces=False
        )

    def save_to(self, path: Path) -> None:
        """A file that exists is never overwritten: the game joins the others in it."""
        if self.place and self.place[0].path == path.absolute():
            self.save()
        elif path.absolute() != self.session.autosave.path:
            self._add_to(path.absolute())

    def export_to(self, path: Path) -> None:
        from frontend.ui.board.export import picture

        write_file(path, picture(self.parts.board.view, as_svg=path.suffix.lower() == ".svg"))
        self.notices.news(Message("Saved as {file}.", file=path))

    def opened_from(self, source: "Source", entry: Entry) -> None:
        self.place, self._saved_revision = (source, entry), self.session.game.journal.revision
        self._show_state()

    def _forget_place(self) -> None:
        self.place = None
        self.notices.clear("modified")

    def _show_state(self) -> None:
        window = self.parts.window
        is_modified = self.place is not None and self._saved_revision != self.session.game.journal.revision
        window.setWindowTitle(f"{self.place[0].path.name}[*] – Poteza" if self.place else "Poteza")
        if self.place and is_modified and not window.isWindowModified():
            news = Message("Your changes are in My games, but not yet in {file}.", file=self.place[0].path.name)
            self.notices.news(news, "modified", [(mark("Save"), lambda: self.menus.attempt(self.save))])
        if is_modified != window.isWindowModified():
            window.setWindowModified(is_modified)

    def _text(self) -> str:
        self.session.flushing.emit()
        return write_game(self.session.game)

    def _add_to(self, path: Path) -> None:
        from frontend.rules.files import source_to_add_to

        self._write(source_to_add_to(path, self.context.rules), None)

    def _write(self, source: "Source", entry: Entry | None) -> None:
        self.session.flushing.emit()
        with replacing(source.path) as file:
            saved = source.write_with(file, entry, self.session.game)
        self.opened_from(source.reopened(), saved)
        omission = source.format.omission(self.session.game) if source.format else None
        if omission is None:
            self.session.release()
            self.session.autosave.drop_working_copy()
        if entry and saved.number != entry.number:
            news = Message(
                "Saved as game {number} of {file}. The damaged original is still there.",
                number=saved.number,
                file=source.path,
            )
        elif saved.number > 1:
            news = Message("Saved as game {number} of {file}.", number=saved.number, file=source.path)
        else:
            news = Message("Saved as {file}.", file=source.path)
        self.notices.clear("problem", "modified")
        self.notices.news(Message("{problem} {advice}", problem=news, advice=omission) if omission else news)

    def _ask_to_export(self) -> None:
        self.parts.ask_file(tr("Export the board"), "PNG (*.png);;SVG (*.svg)", self.export_to, tr("board") + ".png")

    def _copy(self, text: str) -> None:
        QApplication.clipboard().setText(text)

    def _on_unsaved(self, problem: Message) -> None:
        self.notices.problem(
            Message("{problem} Play goes on; use Game → Save as to keep the game.", problem=problem), "unsaved"
        )
