"""What all tabs and dialogs of a window share."""

import functools
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PyQt6.QtCore import QObject, pyqtSignal
from PyQt6.QtGui import QGuiApplication

from frontend.config import repairs
from frontend.config import settings as keys
from frontend.config.settings import Setting, Settings
from frontend.drawing.look import Look, load_look
from frontend.game.rules import Rules
from frontend.message import Message, PotezaError, mark
from frontend.required import required
from frontend.text.notation import Notation
from frontend.ui import language, style
from frontend.ui.notices import Notice, Notices

if TYPE_CHECKING:
    from frontend.config.engine_list import EngineList
    from frontend.evaluation.evaluator import Evaluator
    from frontend.play.engine_service import EngineService
    from frontend.remote.lan.page_content import PageContent
    from frontend.remote.lichess.lobby import Lobby
    from frontend.ui.services.add_ons import AddOnService
    from frontend.ui.services.library import LibraryService
    from frontend.ui.services.opening_names import OpeningNames
    from frontend.ui.services.sound import Sounds

_LOOK_SETTINGS = {keys.THEME, keys.LIGHT_SQUARE, keys.DARK_SQUARE, keys.FONT, keys.COORDINATES}
_LOOK_SETTINGS |= {key for family in keys.OF_FAMILY.values() for key in (family.pieces, family.notation)}


class AppContext(QObject):
    settings_changed = pyqtSignal()
    """It is also emitted when the system's colours change."""
    lichess_needed = pyqtSignal(object)
    """Carries `lichess` when that is first used."""
    library_needed = pyqtSignal(object)
    """Carries `library` when that is first used."""

    def __init__(self, settings: Settings, language_code: str | None = None) -> None:
        super().__init__()
        self.settings = settings
        self.notation = Notation(settings)
        style.apply(settings[keys.APPEARANCE])
        try:
            language.switch_to(language_code or settings[keys.LANGUAGE])
        except PotezaError as error:
            settings.file.complain(keys.LANGUAGE.key, error.message)
            language.switch_to("system")
        self.notices = Notices()
        repairs.listen(self._show_repair)
        self.own_folder: Path | None = None
        """A folder that no other running window uses."""
        self.starts_again = False
        """Whether a new Poteza is to start when this one ends, as it must to finish a restore."""
        self._looks: dict[str, Look] = {}
        self._unreported = list(settings.file.problems)
        settings.on_change.append(self.apply)
        settings.on_problem.append(lambda message: self.notices.problem(message, key="settings"))
        required(QGuiApplication.styleHints()).colorSchemeChanged.connect(self._on_system_colours)

    @functools.cached_property
    def engines(self) -> "EngineList":
        from frontend.config.engine_list import EngineList

        return EngineList()

    @functools.cached_property
    def engine_service(self) -> "EngineService":
        from frontend.play.engine_factory import EngineFactory
        from frontend.play.engine_service import EngineService

        service = EngineService(EngineFactory(self.settings, self.engines))
        service.problems_found.connect(lambda problems: self.notices.problems(problems, key="options"))
        service.loading_changed.connect(self._show_loading)
        return service

    @functools.cached_property
    def evaluator(self) -> "Evaluator":
        from frontend.evaluation.evaluator import Evaluator

        return Evaluator(self.engine_service)

    @functools.cached_property
    def opening_names(self) -> "OpeningNames":
        from frontend.ui.services.opening_names import OpeningNames

        return OpeningNames(self, self.settings, self.notices)

    @functools.cached_property
    def page_content(self) -> "PageContent":
        from frontend.remote.lan.page_content import PageContent

        content = PageContent(self.look_of, self.notation)
        self.settings_changed.connect(content.restyle)
        return content

    @functools.cached_property
    def lichess(self) -> "Lobby":
        """Making it contacts nobody."""
        from frontend.remote.lichess.lobby import Lobby

        lobby = Lobby(self, lambda: self.settings[keys.CONTACT])
        self.lichess_needed.emit(lobby)
        return lobby

    @functools.cached_property
    def library(self) -> "LibraryService":
        from frontend.ui.services.library import LibraryService

        service = LibraryService(self, self.settings, self.notices, self.own_folder)
        self.library_needed.emit(service)
        return service

    @functools.cached_property
    def add_ons(self) -> "AddOnService":
        from frontend.ui.services.add_ons import AddOnService

        return AddOnService(self, self.settings, self.notices, lambda: self.library)

    @functools.cached_property
    def sounds(self) -> "Sounds":
        from frontend.ui.services.sound import Sounds

        return Sounds(self)

    def look_of(self, rules: Rules) -> Look:
        if rules.family not in self._looks:
            self._looks[rules.family] = look = load_look(self.settings, rules)
            problems, self._unreported = self._unreported + look.problems, []
            if problems:
                self.notices.problems(problems, key="files")
        return self._looks[rules.family]

    def apply(self, changed: set[Setting[Any]]) -> None:
        if keys.LANGUAGE in changed:
            language.switch_to(self.settings[keys.LANGUAGE])
        if keys.APPEARANCE in changed:
            style.apply(self.settings[keys.APPEARANCE])
        if changed & _LOOK_SETTINGS:
            self._looks.clear()
            self.notices.clear("files")
        self.settings_changed.emit()

    def put_repairs_in_front(self) -> None:
        """A low window shows only its last notice, and what was recovered at the start matters more than an offer."""
        if notice := self.notices.current.get("repairs"):
            self.notices.add("repairs", notice)

    def _show_repair(self, message: Message) -> None:
        earlier = self.notices.current.get("repairs")
        is_problem = not isinstance(message, repairs.GoodNews) or bool(earlier and earlier.is_problem)
        self.notices.add("repairs", Notice([*(earlier.messages if earlier else ()), message], is_problem))

    def _show_loading(self) -> None:
        def cancel() -> None:
            for engine in self.engine_service.slow_to_load:
                engine.cancel_loading()

        if messages := {str(one.loading_message): one.loading_message for one in self.engine_service.slow_to_load}:
            self.notices.add("loading", Notice(list(messages.values()), False, [(mark("Cancel"), cancel)]))
        else:
            self.notices.clear("loading")

    def _on_system_colours(self) -> None:
        style.apply(self.settings[keys.APPEARANCE])
        self.settings_changed.emit()
