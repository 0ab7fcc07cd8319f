"""The user's games and challenges on Lichess, and the search for a new game."""

import contextlib
from collections.abc import Callable
from urllib.parse import quote

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.message import Message, PotezaError, excerpt
from frontend.remote.lichess import records
from frontend.remote.lichess.api import Api, Failure, Request
from frontend.remote.lichess.login import Login
from frontend.remote.lichess.stream import Stream
from frontend.remote.lichess.terms import Terms

NO_HELP = Message("Engines, books and tables are off during your game on Lichess, which forbids all help.")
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
        self._is_listening = False
        self._events = Stream(self.api, Request("GET", "/api/stream/event"))
        self._events.opened.connect(self._on_opened)
        self._events.received.connect(self._on_event)
        self._events.ended.connect(self._on_events_ended)
        self.login.changed.connect(self._follow_login)
        self.api.pause_changed.connect(self.changed)

    @property
    def ban(self) -> Message | None:
        """A real-time game rules out help even if it has no tab, or is played on the site itself."""
        return NO_HELP if any(game.speed != records.CORRESPONDENCE for game in self.games.values()) else None

    def refresh(self) -> None:
        """The stream does not say when it has become the user's turn."""
        if self.login.account:
            self.api.ask(Request("GET", "/api/account/playing?nb=50"), self._on_playing)

    def seek(self, terms: Terms) -> None:
        request = terms.request()
        if not self.login.account:
            raise PotezaError("You are not logged in to Lichess.")
        self.cancel()
        if terms.level is not None:
            self.api.ask(request, lambda body: self._announce(records.read(records.Created, body).id))
        elif terms.days:
            self.api.ask(request, self._on_posted)
        else:
            self.sought, self._search = terms, Stream(self.api, request, is_kept=False)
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
        self.api.ask(_about_challenge(challenge_id, "accept" if accepts else "decline"))
        self.changed.emit()

    def forget(self, game_id: str) -> None:
        if self.games.pop(game_id, None):
            self.changed.emit()

    def close(self) -> None:
        self._end_search()
        self._events.stop()
        self.login.cancel()
        self.api.close()

    def _follow_login(self) -> None:
        if self._is_listening != bool(self.login.account):
            self._is_listening = not self._is_listening
            self.games, self.challenges = {}, {}
            self._end_search()
            self._events.start() if self._is_listening else self._events.stop()
        self.changed.emit()

    def _on_opened(self) -> None:
        """Lichess now repeats all that is current, so whatever has ended meanwhile drops out."""
        self.games, self.challenges = {}, {}
        if self._search and not self._search.is_open:
            self._search.start()
        self.changed.emit()

    def _on_events_ended(self, failure: Failure) -> None:
        self._end_search()
        self.api.failed.emit(failure.message)

    def _on_event(self, line: bytes) -> None:
        try:
            kind = records.read(records.Typed, line).type
            if kind in ("gameStart", "gameFinish"):
                self._on_game(records.read(records.GameEvent, line).game, kind == "gameStart")
            elif kind in ("challenge", "challengeCanceled", "challengeDeclined"):
                self._on_challenge(records.read(records.ChallengeEvent, line), kind)
        except ValueError:
            return  # An event of a form that we do not know must not cost the others.
        self.changed.emit()

    def _on_game(self, game: records.Ongoing, has_started: bool) -> None:
        self.challenges.pop(game.gameId, None)
        if not has_started:
            self.games.pop(game.gameId, None)
            return
        is_real_time = game.speed != records.CORRESPONDENCE
        if is_real_time or len(self.games) < _MOST_LISTED:
            self.games[game.gameId] = game
        if is_real_time and game.gameId not in self._announced:
            self._challenge_id = "" if self._challenge_id == game.gameId else self._challenge_id
            self.cancel()
        if game.is_playable and (is_real_time or game.gameId in self._awaited):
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
        elif kind == "challengeDeclined" and is_ours:
            name = excerpt(challenge.destUser.name if challenge.destUser else "?")
            self.informed.emit(
                Message("{name} has declined: {reason}", name=name, reason=excerpt(challenge.declineReason, 200))
            )
            if challenge.id == self._challenge_id:
                self._end_search()

    def _on_playing(self, body: bytes) -> None:
        for game in records.read(records.Playing, body).nowPlaying:
            if known := self.games.get(game.gameId):
                self.games[game.gameId] = known._replace(isMyTurn=game.isMyTurn)
            elif game.speed == records.CORRESPONDENCE:
                self.games[game.gameId] = game
        self.changed.emit()

    def _on_posted(self, body: bytes) -> None:
        self._awaited.add(records.read(records.Created, body).id)
        self.informed.emit(
            Message("Your offer stands on Lichess. Once it is taken, the game is listed under Play on Lichess.")
        )

    def _on_search_line(self, line: bytes) -> None:
        with contextlib.suppress(ValueError):
            self._challenge_id = records.read(records.Created, line).id or self._challenge_id

    def _on_search_ended(self, failure: Failure | None) -> None:
        """Only the event stream can tell whether there is a game, and the notice gives way if there is."""
        was_seek = self.sought and self.sought.is_seek
        self._end_search()
        if failure:
            self.api.failed.emit(failure.message)
        elif was_seek:
            self.informed.emit(Message("Lichess has ended the search."))

    def _end_search(self) -> None:
        search, self._search, self.sought, self._challenge_id = self._search, None, None, ""
        if search:
            search.close()
            self.changed.emit()


def _about_challenge(challenge_id: str, action: str) -> Request:
    return Request("POST", f"/api/challenge/{quote(challenge_id, safe='')}/{action}")
