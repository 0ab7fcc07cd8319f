"""Starting a match, and taking one up again."""

from pathlib import Path
from typing import TYPE_CHECKING

from frontend.config import settings as keys
from frontend.config.i18n import tr
from frontend.config.paths import from_config
from frontend.message import mark
from frontend.ui import places
from frontend.ui.files.commands import FileCommands
from frontend.ui.open_games.feature import Feature, Frame

if TYPE_CHECKING:
    from frontend.config.tab_list import Fields
    from frontend.match.spec import MatchSpec
    from frontend.match.standings import Standings
    from frontend.ui.match.match_page import MatchPage
    from frontend.ui.match.matches_page import MatchesPage

_MATCHES = places.ENGINE_LIST._replace(submenu=mark("Matches"))


class MatchCommands(Feature):
    name = "matches"

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)
        settings = self.settings
        self._files = self.feature(FileCommands)
        show = self.window_command("matches.show", "Matches", self._show_matches)
        self.window_command("matches.new_match", "New match…", self._show_matches, place=_MATCHES)
        self.window_command(
            "matches.resume_match",
            "Resume the last match",
            lambda: self.resume(Path(settings[keys.LAST_MATCH])),
            place=_MATCHES,
            when=lambda: settings[keys.LAST_MATCH],
        )
        self.window_command("matches.open_match", "Open a match file…", self._ask_for_file, place=_MATCHES)
        self.tabs.rail.add(show, mark("rail|Match"), "match", 50)
        self.tabs.register("matches", lambda fields: self._show_matches())
        self.tabs.register("match", self._reopen)

    def show(self, path: Path) -> "MatchPage":
        """Shows the match of this file, without playing it."""
        from frontend.match.match_file import load_match
        from frontend.ui.match.match_page import MatchPage
        from frontend.ui.match.results import blank_standings

        pages = (page for page in self.tabs.pages if isinstance(page, MatchPage))
        if (page := next((one for one in pages if one.path.resolve() == path.resolve()), None)) is None:
            page = self._add(path, blank_standings(load_match(path), self.context.engines))
            page.read()
        self.tabs.show_tab(page)
        return page

    def resume(self, path: Path) -> None:
        self.show(path).resume()
        self.settings[keys.LAST_MATCH] = str(path.absolute())

    def _ask_for_file(self) -> None:
        self.ask_file(tr("Open a match"), tr("Matches") + " (*.yaml *.yml)", self.resume)

    def _show_matches(self) -> "MatchesPage":
        from frontend.ui.match.matches_page import MatchesPage

        def make() -> MatchesPage:
            page = MatchesPage(self.tabs, self.rules, self._begin)
            page.match_chosen.connect(lambda path: self.commands.attempt(lambda: self.show(path)))
            page.file_wanted.connect(self._ask_for_file)
            return page

        return self.tabs.show_only(MatchesPage, make)

    def _reopen(self, fields: "Fields") -> "MatchPage":
        page = self.show(from_config(fields["path"]))
        page.list_games_of(frozenset(fields.get("entrants", ())), int(fields.get("game", 0)))
        return page

    def _begin(self, spec: "MatchSpec") -> None:
        """Starts a match, and keeps it in a file beside its games, from which it can be resumed another day."""
        from frontend.config.atomic import unused_name
        from frontend.match.match_file import save_match
        from frontend.ui.match.match_page import make_runner

        runner, path = make_runner(self.context, spec), unused_name(spec.out.parent, spec.out.stem, ".yaml")
        page = self._add(path, runner.standings)
        self.tabs.show_tab(page)
        page.play(runner)
        self.commands.attempt(lambda: save_match(runner.spec, path))
        self.settings[keys.LAST_MATCH] = str(path)

    def _add(self, path: Path, standings: "Standings") -> "MatchPage":
        from frontend.ui.match.match_page import MatchPage

        page = MatchPage(self.context, path.absolute(), standings)
        page.study_wanted.connect(lambda *place: self.commands.attempt(lambda: self._files.open_game(*place)))
        return self.tabs.add_page(page)
