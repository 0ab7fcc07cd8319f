"""Saving, copying and exporting the game on show."""

from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtWidgets import QApplication

from frontend.config.atomic import replacing, write_file
from frontend.config.i18n import tr
from frontend.game.files import Entry
from frontend.message import Message, mark
from frontend.ui.commands.parts import Commands, Parts

if TYPE_CHECKING:
    from frontend.rules.files import Source


class SaveCommands(Commands):
    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        menus, session = self.menus, self.session
        self.place: tuple[Source, Entry] | None = None
        """Where the game is in a file outside the user's own folder."""
        self._warned_about: object = None
        self._exported: object = None
        menus.command(menus.game, "Save", self.save, "Ctrl+S")
        menus.command(menus.game, "Save as…", self.save_as, "Ctrl+Shift+S")
        menus.command(menus.game, "Export the board as a picture…", self._ask_to_export)
        menus.game.addSeparator()
        menus.command(menus.game, "Quit", parts.window.close, "Ctrl+Q")
        menus.command(menus.edit, "Copy FEN", lambda: self._copy(session.node.position.fen()), "Ctrl+Shift+C")
        menus.command(menus.edit, "Copy PGN", lambda: self._copy(self._text()), "Ctrl+C")
        session.unsaved.connect(self._on_unsaved)
        session.replaced.connect(lambda: setattr(self, "place", None))

    def save(self) -> None:
        if self.place is None:
            self.save_as()
        elif self.place[0].has_changed():
            path = self.place[0].path
            problem = Message("{file} has been changed by another program, so nothing was saved.", file=path)
            add = mark("Add as a new game"), lambda: self.menus.attempt(lambda: self._add_to(path))
            self.notices.problem(problem, offers=[add, (mark("Save as…"), self.save_as)])
        else:
            self._write(*self.place)

    def save_as(self) -> None:
        name = tr("game") + self.session.game.rules.file_suffix
        self.parts.ask_file(tr("Save the game"), tr("Games (*.pgn)"), self.save_to, name, replaces=False)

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

    def may_close(self) -> bool:
        """If the game is on no disk, the first attempt to close only warns."""
        self.session.flushing.emit()
        if self.session.is_saved or self._state() in (self._warned_about, self._exported):
            return True
        self._warned_about = self._state()
        warning = Message("This game could not be saved. Save it elsewhere, or close the window again to give it up.")
        self.notices.problem(warning, "unsaved", [(mark("Save as…"), self.save_as)])
        return False

    def _state(self) -> object:
        return self.session.game, self.session.game.journal.revision

    def _text(self) -> str:
        self.session.flushing.emit()
        return self.session.game.rules.write(self.session.game)

    def _add_to(self, path: Path) -> None:
        from frontend.rules.files import open_source

        self._write(open_source(path, contents=None if path.exists() else b""), None)

    def _write(self, source: "Source", entry: Entry | None) -> None:
        text = self._text()
        with replacing(source.path) as file:
            saved = source.write_with(file, entry, text)
        self.place, self._exported = (source.reopened(), saved), self._state()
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
        self.notices.clear("problem")
        self.notices.news(news)

    def _ask_to_export(self) -> None:
        self.parts.ask_file(tr("Export the board"), "PNG (*.png);;SVG (*.svg)", self.export_to, tr("board") + ".png")

    def _copy(self, text: str) -> None:
        QApplication.clipboard().setText(text)

    def _on_unsaved(self, problem: Message) -> None:
        self.notices.problem(
            Message("{problem} Play goes on; use Game → Save as to keep the game.", problem=problem), "unsaved"
        )
