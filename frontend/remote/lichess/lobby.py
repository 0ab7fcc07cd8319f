"""The user's games and challenges on Lichess, and the search for a new game."""

import contextlib
from collections.abc import Callable
from urllib.parse import quote

from msgspec.structs import replace
from PyQt6.QtCore import QObject, pyqtSignal

from frontend.message import Message, PotezaError, excerpt
from frontend.remote import outside_json
from frontend.remote.lichess import records, shared
from frontend.remote.lichess.api import Api, Failure, Request
from frontend.remote.lichess.events import Events
from frontend.remote.lichess.left_games import LeftGames
from frontend.remote.lichess.login import Login
from frontend.remote.lichess.stream import Stream
from frontend.remote.lichess.terms import Terms

_MOST_LISTED = 200


class Lobby(QObject):
    changed = pyqtSignal()
    game_started = pyqtSignal(str)
    """The id of a game that should get a tab."""
    informed = pyqtSignal(Message)
    login_wanted = pyqtSignal()

    def __init__(self, parent: QObject, contact: Callable[[], str]) -> None:
        super().__init__(parent)
        self.api = Api(self, contact)
        self.login = Login(self.api)
        self.games: dict[str, records.Ongoing] = {}
        self.challenges: dict[str, records.ChallengeEvent] = {}
        """Those that others have sent."""
        self.sought: Terms | None = None
        self._search: Stream | None = None
        self._challenge_id = ""
        self._awaited: set[str] = set()
        self._announced: set[str] = set()
        self._searches = 0
        """Counts the searches that have ended, so that a request which still waits can tell that it is outdated."""
        self.left_games = LeftGames(self.api)
        self._events = Events(self.api)
        self._events.lost.connect(self._on_events_lost)
        self._events.dropped.connect(self._on_events_dropped)
        self._events.beat.connect(self._mark_games)
        self._events.opened.connect(self._on_opened)
        self._events.received.connect(self._on_event)
        self._events.ended.connect(self._on_events_ended)
        self.login.changed.connect(self._follow_login)
        self.api.pause_changed.connect(self.changed)

    @property
    def ban(self) -> Message | None:
        """A real-time game rules out help even if it has no tab, or is played on the site itself."""
        return shared.NO_HELP if any(game.is_real_time for game in self.games.values()) else None

    def refresh(self) -> None:
        """Brings the events to this window, and asks whose turn it is in each game, which they do not tell."""
        if self.login.account:
            self._events.take()
            self.api.ask(Request("GET", "/api/account/playing?nb=50"), self._on_playing, topic="playing")

    def seek(self, terms: Terms) -> None:
        request = terms.request()
        if not self.login.account:
            raise PotezaError("You are not logged in to Lichess.")
        self.cancel()
        self._events.take()
        self.sought = terms
        if terms.level is not None:
            self._ask_for_game(request, self._announce)
        elif terms.days:
            self._ask_for_game(request, self._on_posted)
        else:
            self._search = Stream(self.api, request, is_kept=False)
            self._search.received.connect(self._on_search_line)
            self._search.ended.connect(self._on_search_ended)
            if self._events.is_open:  # Otherwise we could miss the game's start, so the search waits.
                self._search.start()
        self.changed.emit()

    def cancel(self) -> None:
        if self._challenge_id:
            self.api.ask(_about_challenge(self._challenge_id, "cancel"), failed=lambda failure: None)
        self._end_search()

    def answer(self, challenge_id: str, accepts: bool) -> None:
        self.challenges.pop(challenge_id, None)
        self._awaited.add(challenge_id)
        request = _about_challenge(challenge_id, "accept" if accepts else "decline")
        self.api.ask(request, is_wanted=lambda: challenge_id in self._awaited, topic=challenge_id)
        self.changed.emit()

    def forget(self, game_id: str) -> None:
        shared.mark_ended(game_id)
        if self.games.pop(game_id, None):
            self.changed.emit()

    def close(self) -> None:
        self._end_search()
        self._events.follow(None)
        self.login.cancel()
        self.api.close()

    def _ask_for_game(self, request: Request, created: Callable[[str], object]) -> None:
        """Asks for a game that needs no stream. In a pause the request waits as a search, until another replaces it."""
        search = self._searches

        def end() -> None:
            if self._searches == search:
                self._end_search()

        def on_answer(body: bytes) -> None:
            end()
            created(outside_json.read(records.Created, body).id)

        def on_failure(failure: Failure) -> None:
            end()
            self.api.failed.emit(failure.message)

        self.api.ask(request, on_answer, on_failure, lambda: self._searches == search, "new game")

    def _follow_login(self) -> None:
        if self._events.account != (account := self.login.account.id if self.login.account else None):
            self.games, self.challenges = {}, {}
            self._end_search()
            self._events.follow(account)
        self.changed.emit()

    def _on_opened(self) -> None:
        """Lichess now repeats all that is current, so whatever has ended meanwhile drops out."""
        self.games, self.challenges = {}, {}
        if self._search and not (self._search.is_open or self._search.is_connecting):
            self._search.start()
        self.changed.emit()

    def _on_events_dropped(self) -> None:
        """A seek's own connection may have died in silence too, so it is made again once the events are back."""
        if self._search and self.sought and self.sought.is_seek:
            self._search.stop()

    def _on_events_lost(self) -> None:
        """Another window now hears of challenges and of the ends of games, and would get the game that is sought."""
        self.games, self.challenges = {key: game for key, game in self.games.items() if not game.is_real_time}, {}
        if self._search:
            self.cancel()
            self.informed.emit(Message("The search has ended, because another window is using Lichess."))
        self.changed.emit()

    def _mark_games(self) -> None:
        """Keeps up the other windows' ban. A marked game that the stream has not repeated ended while it was down."""
        account = self._events.account or ""
        for game in self.games.values():
            if game.is_real_time:
                shared.mark_playing(game.gameId, account)
        if self._events.seconds_open * 1000 > shared.HEARTBEAT_MS:
            for game_id in shared.marked_games(account).keys() - self.games.keys():
                shared.mark_ended(game_id)

    def _on_events_ended(self, failure: Failure) -> None:
        self._end_search()
        self.api.failed.emit(failure.message)

    def _on_event(self, line: bytes) -> None:
        try:
            kind = outside_json.read(records.Typed, line).type
            if kind in ("gameStart", "gameFinish"):
                self._on_game(outside_json.read(records.GameEvent, line).game, kind == "gameStart")
            elif kind in ("challenge", "challengeCanceled", "challengeDeclined"):
                self._on_challenge(outside_json.read(records.ChallengeEvent, line), kind)
        except ValueError:
            return  # An event of a form that we do not know must not cost the others.
        self.changed.emit()

    def _on_game(self, game: records.Ongoing, has_started: bool) -> None:
        self.challenges.pop(game.gameId, None)
        if not has_started:
            self.forget(game.gameId)
            return
        if game.is_real_time or len(self.games) < _MOST_LISTED:
            self.games[game.gameId] = game
        if game.is_real_time:
            shared.mark_playing(game.gameId, account := self._events.account or "")
            if not shared.lock_game(account, game.gameId):
                return  # It is being played in a tab already.
            if game.gameId not in self._announced:
                self._challenge_id = "" if self._challenge_id == game.gameId else self._challenge_id
                self.cancel()
        if game.is_playable and (game.is_real_time or game.gameId in self._awaited):
            self._announce(game.gameId)

    def _announce(self, game_id: str) -> None:
        if game_id not in self._announced:
            self._announced.add(game_id)
            self.game_started.emit(game_id)

    def _on_challenge(self, event: records.ChallengeEvent, kind: str) -> None:
        challenge, account = event.challenge, self.login.account
        is_ours = bool(account and challenge.challenger and challenge.challenger.id == account.id)
        self.challenges.pop(challenge.id, None)
        if kind == "challenge" and not is_ours and len(self.challenges) < _MOST_LISTED:
            self.challenges[challenge.id] = event
        elif kind == "challengeCanceled":
            self._awaited.discard(challenge.id)
        elif kind == "challengeDeclined" and is_ours:
            name = excerpt(challenge.destUser.name if challenge.destUser else "?")
            self.informed.emit(
                Message("{name} has declined: {reason}", name=name, reason=excerpt(challenge.declineReason, 200))
            )
            if challenge.id == self._challenge_id:
                self._end_search()

    def _on_playing(self, body: bytes) -> None:
        for game in outside_json.read(records.Playing, body).nowPlaying:
            if known := self.games.get(game.gameId):
                self.games[game.gameId] = replace(known, isMyTurn=game.isMyTurn)
            elif not game.is_real_time:
                self.games[game.gameId] = game
        self.changed.emit()

    def _on_posted(self, offer_id: str) -> None:
        self._awaited.add(offer_id)
        self.informed.emit(
            Message("Your offer stands on Lichess. Once it is taken, the game is listed under Play on Lichess.")
        )

    def _on_search_line(self, line: bytes) -> None:
        with contextlib.suppress(ValueError):
            self._challenge_id = outside_json.read(records.Created, line).id or self._challenge_id

    def _on_search_ended(self, failure: Failure | None) -> None:
        """Only the event stream can tell whether there is a game, and the notice gives way if there is."""
        was_seek = self.sought and self.sought.is_seek
        self._end_search()
        if failure:
            self.api.failed.emit(failure.message)
        elif was_seek:
            self.informed.emit(Message("Lichess has ended the search."))

    def _end_search(self) -> None:
        search, sought = self._search, self.sought
        self._search, self.sought, self._challenge_id = None, None, ""
        self._searches += 1
        if search:
            search.close()
        if sought:
            self.changed.emit()


def _about_challenge(challenge_id: str, action: str) -> Request:
    return Request("POST", f"/api/challenge/{quote(challenge_id, safe='')}/{action}")
