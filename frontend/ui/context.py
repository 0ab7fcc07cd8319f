"""What the parts of one window work with."""

from pathlib import Path
from typing import Any

from PyQt6.QtCore import QObject, pyqtSignal
from PyQt6.QtGui import QGuiApplication

from frontend.config import settings as keys
from frontend.config.engine_list import EngineList
from frontend.config.paths import from_config
from frontend.config.settings import Setting, Settings
from frontend.drawing.look import Look, load_look
from frontend.game.rules import Position, Rules
from frontend.message import Message, PotezaError
from frontend.play.engine_factory import EngineFactory
from frontend.play.session import Session
from frontend.text.notation import Notation
from frontend.ui import language, style
from frontend.ui.panels.notices import Notices

_LOOK_SETTINGS = {keys.THEME, keys.LIGHT_SQUARE, keys.DARK_SQUARE, keys.FONT, keys.COORDINATES}
_LOOK_SETTINGS |= {key for family in keys.OF_FAMILY.values() for key in (family.pieces, family.notation)}


class AppContext(QObject):
    settings_changed = pyqtSignal()
    """Also when the language or the colours have changed with them."""

    def __init__(
        self, settings: Settings, engines: EngineList, start: Position, language_code: str | None = None
    ) -> None:
        super().__init__()
        self.settings = settings
        self.engines = engines
        self.factory = EngineFactory(settings, engines)
        self.session = Session(self.factory, start)
        self.notation = Notation(settings)
        style.apply(settings[keys.APPEARANCE])
        try:
            language.switch_to(language_code or settings[keys.LANGUAGE])
        except PotezaError as error:
            settings.file.complain(keys.LANGUAGE.key, error.message)
            language.switch_to("system")
        self.notices = Notices()
        self._looks: dict[str, Look] = {}
        self._load_look(start.rules, list(settings.file.problems))
        settings.on_change.append(self.apply)
        settings.on_problem.append(lambda message: self.notices.problem(message, key="settings"))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._on_system_colours)

    @property
    def rules(self) -> Rules:
        return self.session.game.rules

    @property
    def own_keys(self) -> keys.FamilySettings:
        """The settings that are for the game on show."""
        return keys.OF_FAMILY[self.rules.family]

    @property
    def look(self) -> Look:
        return self.look_of(self.rules)

    def book_path(self) -> Path | None:
        chosen = self.settings[self.own_keys.book]
        return from_config(chosen) if chosen else self.rules.shipped_book

    def look_of(self, rules: Rules) -> Look:
        return self._looks.get(rules.family) or self._load_look(rules, [])

    def _load_look(self, rules: Rules, problems: list[Message]) -> Look:
        self._looks[rules.family] = look = load_look(self.settings, rules)
        self.notices.problems(problems + look.problems, key="files")
        return look

    def apply(self, changed: set[Setting[Any]]) -> None:
        if keys.LANGUAGE in changed:
            language.switch_to(self.settings[keys.LANGUAGE])
        if keys.APPEARANCE in changed:
            style.apply(self.settings[keys.APPEARANCE])
        if changed & _LOOK_SETTINGS:
            self._looks.clear()
            self._load_look(self.rules, [])
        self.settings_changed.emit()

    def _on_system_colours(self) -> None:
        style.apply(self.settings[keys.APPEARANCE])
        self.settings_changed.emit()
