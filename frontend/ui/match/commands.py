"""Starting a match, and taking one up again."""

from pathlib import Path
from typing import TYPE_CHECKING

from frontend.config import settings as keys
from frontend.config.i18n import tr
from frontend.message import PotezaError
from frontend.ui.commands import Commands
from frontend.ui.files.commands import FileCommands
from frontend.ui.menus import Menus
from frontend.ui.tabs.tab_set import TabSet

if TYPE_CHECKING:
    from frontend.match.spec import MatchSpec
    from frontend.ui.match.window import MatchWindow


class MatchCommands(Commands):
    def __init__(self, tabs: TabSet, menus: Menus, files: FileCommands) -> None:
        super().__init__(tabs, menus)
        menu, settings = menus.engines, self.settings
        self._files = files
        self.windows: list[MatchWindow] = []
        menus.command(menu, "New match…", self._set_up)
        menus.command(
            menu,
            "Resume the last match",
            lambda: self.open(Path(settings[keys.LAST_MATCH])),
            enabled=lambda: settings[keys.LAST_MATCH],
        )
        menus.command(
            menu,
            "Open a match file…",
            lambda: self.ask_file(tr("Open a match"), tr("Matches") + " (*.yaml *.yml)", self.open),
        )
        menu.addSeparator()
        tabs.closing.connect(self._close_all)

    def open(self, path: Path) -> None:
        from frontend.match.match_file import load_match

        self._run(load_match(path))
        self.settings[keys.LAST_MATCH] = str(path.absolute())

    def _set_up(self) -> None:
        from frontend.ui.match.setup_dialog import MatchDialog

        self.ask(MatchDialog(self.window, self.context, self.rules, self._begin))

    def _begin(self, spec: "MatchSpec") -> None:
        """The match is kept in a file beside its games, from which it can be resumed another day."""
        from frontend.config.atomic import unused_name
        from frontend.match.match_file import save_match

        self._run(spec)
        path = unused_name(spec.out.parent, spec.out.stem, ".yaml")
        self.menus.attempt(lambda: save_match(spec, path))
        self.settings[keys.LAST_MATCH] = str(path)

    def _run(self, spec: "MatchSpec") -> None:
        from frontend.match.runner import Runner
        from frontend.ui.match.window import MatchWindow

        if ban := self.context.engine_service.ban:
            raise PotezaError("{problem}", problem=ban)
        runner = Runner(spec, self.context.engines, watch=True)
        window = MatchWindow(self.window, self.context, runner)
        window.study_wanted.connect(lambda path, number: self.menus.attempt(lambda: self._study(path, number)))
        self.windows.append(window)
        window.show()
        runner.start()

    def _study(self, path: Path, number: int) -> None:
        from frontend.rules.files import open_source

        source = open_source(path)
        rounds = (one for one, data in source.spans() if (source.tags_of(one, data) or {}).get("Round") == str(number))
        if (entry := next(rounds, None)) is None:
            raise source.no_game()
        self._files.open_game(source, entry)
        self.window.raise_()
        self.window.activateWindow()

    def _close_all(self) -> None:
        for window in self.windows:
            window.close()
