"""Puts Lichess's games into tabs, and its news into the window."""

from collections.abc import Callable, Iterator
from functools import partial
from http import HTTPStatus

from PyQt6.QtCore import QObject

from frontend.document import my_games
from frontend.document.document import GameDocument
from frontend.document.opening import first_entry
from frontend.game.outcome import PLAY_TAG
from frontend.game.tree import Game
from frontend.message import Message, PotezaError, excerpt, mark
from frontend.remote.lichess import records
from frontend.remote.lichess.api import Failure, Request
from frontend.remote.lichess.driver import LichessDriver
from frontend.remote.lichess.feed import Feed, start_of
from frontend.remote.lichess.lobby import Lobby
from frontend.remote.lichess.site import Page
from frontend.rules.files import open_source
from frontend.ui.game_page.game_tab import GameTab
from frontend.ui.notices import Offer
from frontend.ui.open_games.opening import show_game
from frontend.ui.open_games.tab_set import TabSet

_PGN = "application/x-chess-pgn"
_NEWS, _SEARCH, _CHALLENGE, _PAUSE = "lichess", "lichess search", "lichess challenge", "lichess pause"


def _can_play(challenge: records.Challenge) -> bool:
    try:
        start_of(challenge.variant, challenge.initialFen)
    except PotezaError:
        return False
    return True


def challenge_rows(lobby: Lobby) -> Iterator[tuple[Message, list[Offer]]]:
    """Gives each challenge in words, with its answers. One that Poteza cannot play can only be declined."""
    for key, event in lobby.challenges.items():
        challenge, compat = event.challenge, event.compat
        clock, player = challenge.timeControl, challenge.challenger or records.Player()
        times: object = Message("No clocks")
        if clock.limit is not None:
            times = f"{clock.limit / 60:g}+{clock.increment}"
        elif clock.daysPerTurn:
            times = Message("{days} d a move", days=clock.daysPerTurn)
        text = Message(
            "{name} challenges you: {times}, {variant}, {kind}.",
            name=excerpt(player.name, 30) + f" ({player.rating})" * bool(player.rating),
            times=times,
            variant=Message("Chess") if challenge.variant.key == "standard" else excerpt(challenge.variant.name, 30),
            kind=Message("rated") if challenge.rated else Message("casual"),
        )
        offers: list[Offer] = [(mark("Decline"), partial(lobby.answer, key, False))]
        if compat.board and _can_play(challenge):
            yield text, [(mark("Accept"), partial(lobby.answer, key, True)), *offers]
        else:
            yield (
                Message("{problem} {advice}", problem=text, advice=Message("It can be played only on the site.")),
                offers,
            )


class LichessGames(QObject):
    def __init__(self, tabs: TabSet, lobby: Lobby) -> None:
        super().__init__(tabs)
        self._tabs, self._lobby, self._notices = tabs, lobby, tabs.context.notices
        self._loading: dict[str, Feed] = {}
        self._shown: dict[str, str] = {}
        lobby.game_started.connect(lambda game_id: self._notices.attempt(partial(self.take_up, game_id)))
        lobby.informed.connect(lambda message: self._notices.inform(message, _NEWS))
        lobby.api.failed.connect(self._notices.problem)
        lobby.changed.connect(self._show_news)
        tabs.closing.connect(lobby.close)

    def take_up(self, game_id: str) -> None:
        """A game that is in a tab or in My games goes on there, so that it stays one game."""
        self._notices.clear(_NEWS)
        saved = (path for path in my_games.saved_games() if f"&lichess={game_id}&" in my_games.own_tag(path, PLAY_TAG))
        if self._tab_of(game_id) is None and (path := next(saved, None)):
            source = open_source(path)
            show_game(self._tabs, source, first_entry(source))
        if tab := self._tab_of(game_id):
            self._tabs.show_tab(tab)
            tab.model.driver.do("play.resume")
        elif game_id not in self._loading:
            self._loading[game_id] = feed = Feed(self._lobby, game_id)
            feed.changed.connect(self._show_loaded)
            feed.start()

    def fetch(self, page: Page, show: Callable[[bytes], object]) -> None:
        """Fetches a game or a study. A private study needs the token, but a public one is refused to a token that
        lacks `study:read` or has expired, so it is asked for again without.
        """
        if page.id in self._lobby.games and not page.is_study:
            self.take_up(page.id)
            return
        request = Request("POST", "/api/games/export/_ids?clocks=true&evals=true", page.id, _PGN, needs_token=False)
        if page.is_study:
            request = Request("GET", f"/api/study/{page.id}.pgn", accepts=_PGN, needs_token=False)
        missing = Message("Lichess has no game or study {id}, or it is private.", id=page.id)
        api, had_token = self._lobby.api, False

        def on_answer(body: bytes) -> None:
            self._notices.clear(_NEWS)
            self._notices.attempt(partial(show, body)) if body.strip() else self._notices.problem(missing)

        def on_failure(failure: Failure, first: Failure | None = None) -> None:
            is_refused = failure.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)
            if is_refused and first is None and had_token:
                api.ask(request._replace(is_anonymous=True), on_answer, partial(on_failure, first=failure), topic=page)
                return
            self._notices.clear(_NEWS)
            if not (is_refused or failure.status == HTTPStatus.NOT_FOUND):
                self._notices.problem(failure.message)
            elif page.is_study and (is_refused or first):
                advice = Message("A private study needs a login that may read it, with the scope study:read.")
                self._notices.problem(Message("{problem} {advice}", problem=missing, advice=advice))
            else:
                self._notices.problem(missing)

        def ask() -> None:
            nonlocal had_token
            had_token = bool(api.token)
            api.ask(request, on_answer, on_failure, topic=page)

        self._notices.inform(Message("Fetching from Lichess…"), _NEWS)
        self._lobby.login.with_stored_token(ask)

    def _tab_of(self, game_id: str) -> GameTab | None:
        drivers = ((tab, tab.model.driver) for tab in self._tabs.all)
        return next((tab for tab, one in drivers if isinstance(one, LichessDriver) and one.feed.id == game_id), None)

    def _show_loaded(self) -> None:
        for game_id, feed in list(self._loading.items()):
            if feed.game or feed.failure:
                del self._loading[game_id]
                feed.changed.disconnect(self._show_loaded)
            if feed.game:
                document = GameDocument(Game(feed.line[0], feed.tags()))
                driver = LichessDriver(document, feed, feed.side, feed.game.speed != records.CORRESPONDENCE)
                self._tabs.load(document, driver)
                driver.begin()
                self._notices.clear(_NEWS)
            elif feed.failure:
                self._notices.problem(feed.failure)
                feed.close()

    def _show_news(self) -> None:
        lobby, sought = self._lobby, self._lobby.sought
        search = Message("Looking for an opponent on Lichess…")
        if sought and sought.player:
            search = Message("Waiting for {name} to answer…", name=sought.player)
        self._show(_SEARCH, search if sought else None, [(mark("Cancel"), lobby.cancel)])
        self._show(_CHALLENGE, *next(challenge_rows(lobby), (None, [])))
        pause = Message("Lichess has had too many requests, so Poteza has to wait a minute or more.")
        is_told_in_tab = isinstance(self._tabs.current.model.driver, LichessDriver)
        self._show(_PAUSE, pause if lobby.api.pause.isActive() and not is_told_in_tab else None, [])

    def _show(self, key: str, message: Message | None, offers: list[Offer]) -> None:
        """A notice that has not changed is left alone, so that it does not move, or come back once it is closed."""
        if self._shown.get(key, "") != (text := str(message or "")):
            self._shown[key] = text
            on_close = self._lobby.cancel if key == _SEARCH else None
            self._notices.inform(message, key, offers, on_close) if message else self._notices.clear(key)
