"""Saving, copying and taking up an unfinished game."""

from pathlib import Path

from PyQt6.QtWidgets import QApplication

from frontend.config.atomic import write_file
from frontend.config.i18n import tr
from frontend.config.paths import games_folder
from frontend.message import Message, PotezaError, mark
from frontend.play.autosave import is_unfinished, last_unfinished, saved_games
from frontend.ui.commands.parts import Commands, Parts


class FileCommands(Commands):
    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        menus, session = self.menus, self.session
        self._warned_about: object = None
        menus.command(menus.game, "Resume the last unfinished game", self._resume_last)
        menus.command(menus.game, "Save as…", self.save_as, "Ctrl+Shift+S")
        menus.game.addSeparator()
        menus.command(menus.game, "Quit", parts.window.close, "Ctrl+Q")
        menus.command(menus.edit, "Copy FEN", lambda: self._copy(session.node.position.fen()), "Ctrl+Shift+C")
        menus.command(menus.edit, "Copy PGN", lambda: self._copy(session.game.rules.write(session.game)), "Ctrl+C")
        session.unsaved.connect(self._on_unsaved)

    def open(self, path: Path) -> None:
        from frontend.rules.chess.pgn.source import PgnSource

        reading = next(PgnSource(path).readings())
        if reading.game:
            is_own = path.absolute().parent == games_folder() and not reading.damage
            self.session.open(reading.game, path if is_own else None)
        self.notices.problems([problem for _, problem in reading.damage], key="damage")

    def offer_to_resume(self) -> None:
        newest = next(iter(saved_games()), None)
        if newest and is_unfinished(newest) and not self.session.engine_players():
            offer = mark("Resume it"), lambda: self.menus.attempt(lambda: self._resume(newest))
            self.notices.news(Message("Your last game is unfinished."), "resume", [offer])

    def _resume_last(self) -> None:
        if (path := last_unfinished(skip=self.session.autosave.path)) is None:
            raise PotezaError("There is no other unfinished game.")
        self._resume(path)

    def _resume(self, path: Path) -> None:
        self.open(path)
        if self.session.referee:
            self.session.referee.resume()

    def save_as(self) -> None:
        game = self.session.game
        self.parts.ask_file(tr("Save the game"), tr("Games (*.pgn)"), self.save_to, tr("game") + game.rules.file_suffix)

    def save_to(self, path: Path) -> None:
        write_file(path, self.session.game.rules.write(self.session.game))
        self.notices.news(Message("Saved as {file}.", file=path))

    def may_close(self) -> bool:
        """If the game is on no disk, the first attempt to close only warns."""
        state = self.session.game, self.session.game.journal.revision
        if self.session.is_saved or self._warned_about == state:
            return True
        self._warned_about = state
        warning = Message("This game could not be saved. Save it elsewhere, or close the window again to give it up.")
        self.notices.problem(warning, "unsaved", [(mark("Save as…"), self.save_as)])
        return False

    def _copy(self, text: str) -> None:
        QApplication.clipboard().setText(text)

    def _on_unsaved(self, problem: Message) -> None:
        self.notices.problem(
            Message("{problem} Play goes on; use Game → Save as to keep the game.", problem=problem), "unsaved"
        )
