"""Starting a match, and taking one up again."""

from pathlib import Path
from typing import TYPE_CHECKING

from frontend.config import settings as keys
from frontend.config.i18n import tr
from frontend.message import PotezaError, mark
from frontend.ui import places
from frontend.ui.files.commands import FileCommands
from frontend.ui.open_games.feature import Feature, Frame

if TYPE_CHECKING:
    from frontend.match.spec import MatchSpec
    from frontend.ui.match.window import MatchWindow

_MATCHES = places.ENGINE_LIST._replace(submenu=mark("Matches"))


class MatchCommands(Feature):
    name = "matches"

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)
        settings = self.settings
        self._files = self.feature(FileCommands)
        self.windows: list[MatchWindow] = []
        self.window_command("matches.new_match", "New match…", self._set_up, place=_MATCHES)
        self.window_command(
            "matches.resume_match",
            "Resume the last match",
            lambda: self.open(Path(settings[keys.LAST_MATCH])),
            place=_MATCHES,
            when=lambda: settings[keys.LAST_MATCH],
        )
        self.window_command(
            "matches.open_match",
            "Open a match file…",
            lambda: self.ask_file(tr("Open a match"), tr("Matches") + " (*.yaml *.yml)", self.open),
            place=_MATCHES,
        )
        self.tabs.rail.add(self.commands.action("matches.new_match"), mark("rail|Match"), "match", 50)
        self.tabs.closing.connect(self._close_all)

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
        self.commands.attempt(lambda: save_match(spec, path))
        self.settings[keys.LAST_MATCH] = str(path)

    def _run(self, spec: "MatchSpec") -> None:
        from frontend.match.runner import Runner
        from frontend.ui.match.window import MatchWindow

        if ban := self.context.engine_service.ban:
            raise PotezaError("{problem}", problem=ban)
        runner = Runner(spec, self.context.engines, watch=True)
        window = MatchWindow(self.window, self.context, runner)
        window.study_wanted.connect(lambda path, number: self.commands.attempt(lambda: self._study(path, number)))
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
