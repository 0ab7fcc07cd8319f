"""One game on Lichess as its stream tells it, checked against the rules."""

import time
from urllib.parse import quote

from msgspec.structs import replace
from PyQt6.QtCore import QLockFile, QObject, pyqtSignal

from frontend.game.clock import TimeControl
from frontend.game.outcome import Ending, Outcome, Side
from frontend.game.rules import Position
from frontend.message import Message, PotezaError, excerpt
from frontend.play.parts import LONGEST_CHAT_LINE, ChatLine
from frontend.remote import outside_json
from frontend.remote.lichess import records, shared
from frontend.remote.lichess.api import NOT_UNDERSTOOD, Failure, Request
from frontend.remote.lichess.lobby import Lobby
from frontend.remote.lichess.stream import Stream
from frontend.remote.plain_text import plain_line
from frontend.required import required
from frontend.rules import rules_for

_MOST_CHAT_LINES = 100
_WINNERS = {"white": Side.FIRST, "black": Side.SECOND}
# For each status: the ending with a winner, and without one. `timeout` is a player who has left, not a fallen flag.
_ENDINGS = {
    "resign": (Ending.RESIGNATION, Ending.RESIGNATION_WITHOUT_MATERIAL),
    "outoftime": (Ending.TIME, Ending.TIME_WITHOUT_MATERIAL),
    "timeout": (Ending.ABANDONMENT, Ending.UNSTATED),
    "noStart": (Ending.ABANDONMENT, None),
    "aborted": (None, None),
    "cheat": (Ending.FOUL, Ending.UNSTATED),
    "draw": (Ending.UNSTATED, Ending.AGREEMENT),
}


def name_of(player: records.Player) -> str:
    return f"Lichess AI {player.aiLevel}" if player.aiLevel else excerpt(player.name, 40)


def start_of(variant: records.Variant, fen: str | None) -> Position:
    """Returns a game's first position, or raises a `PotezaError` if Poteza cannot play from it."""
    if variant.key not in records.GAMES:
        raise PotezaError("Poteza does not play {name}.", name=excerpt(variant.name or variant.key))
    if not fen or fen == "startpos":
        fen = rules_for("chess").start().fen()
    return rules_for(records.GAMES[variant.key]).read_position(fen)


class Feed(QObject):
    changed = pyqtSignal()
    rebuilt = pyqtSignal()
    """The stream has opened again and told the whole game. `changed` follows."""

    def __init__(self, lobby: Lobby, game_id: str) -> None:
        super().__init__(lobby)
        self.lobby = lobby
        self.id = game_id
        self.path = f"/api/board/game/{quote(game_id, safe='')}"
        self.game: records.GameFull | None = None
        self.line: list[Position] = []
        """From the start to where the game stands."""
        self.received_at = 0.0
        self.chat: tuple[ChatLine, ...] = ()
        self.claim_at: float | None = None
        """When a win can be claimed against an opponent who has left."""
        self.failure: Message | None = None
        self.is_connected = self._is_wanted = False
        self._lock: QLockFile | None = None
        request = Request("GET", f"/api/board/game/stream/{quote(game_id, safe='')}")
        self._stream = Stream(lobby.api, request, is_urgent=True)
        self._stream.received.connect(self._on_line)
        self._stream.dropped.connect(self._on_dropped)
        self._stream.ended.connect(self._on_ended)
        self._account = lobby.login.account
        lobby.login.changed.connect(self._follow_login)

    @property
    def is_paused(self) -> bool:
        """Whether a 429 holds back this game's stream or its moves."""
        return self._stream.pause.isActive() or self.lobby.api.move_pause.isActive()

    @property
    def is_over(self) -> bool:
        return bool(self.game and self.game.state.is_over)

    @property
    def side(self) -> Side | None:
        players = (self.game.white.id, self.game.black.id) if self.game else ()
        return Side(players.index(self._account.id)) if self._account and self._account.id in players else None

    @property
    def control(self) -> TimeControl | None:
        clock = self.game.clock if self.game else None
        return TimeControl(clock.initial / 1000, clock.increment / 1000) if clock else None

    @property
    def outcome(self) -> Outcome | None:
        """An aborted game is over and has none."""
        if self.game is None or not self.is_over:
            return None
        status, winner, seen = (
            self.game.state.status,
            _WINNERS.get(self.game.state.winner or ""),
            self.line[-1].outcome(),
        )
        if seen and seen.winner is winner and status in ("mate", "stalemate", "draw"):
            return seen
        ending = _ENDINGS.get(status, (Ending.UNSTATED, Ending.UNSTATED))[winner is None]
        return Outcome(winner, ending) if ending else None

    def tags(self) -> dict[str, str]:
        assert self.game
        game, tags = self.game, {"Site": f"{self.lobby.api.address}/{excerpt(self.id)}", "Round": "-"}
        tags["Event"] = f"{'Rated' if game.rated else 'Casual'} {excerpt(game.speed, 20)} game"
        tags["Date"] = time.strftime("%Y.%m.%d", time.localtime(min(max(game.createdAt // 1000, 0), 2**32) or None))
        for side, player in (("White", game.white), ("Black", game.black)):
            tags |= {side: name_of(player)} | ({f"{side}Elo": str(player.rating)} if player.rating else {})
        return tags | ({"TimeControl": str(self.control)} if self.control else {})

    def start(self) -> None:
        self._is_wanted, self.is_connected, self.failure = True, False, None
        self._connect() if self.lobby.login.account else self.lobby.login.restore()
        self.changed.emit()

    def reconnect(self) -> None:
        """Replaces a connection that may be dead. `rebuilt` follows once there is a new one."""
        if self._stream.is_open or self._stream.is_connecting:
            self._stream.drop()

    def close(self) -> None:
        self._is_wanted = False
        self.lobby.login.changed.disconnect(self._follow_login)
        self._stream.close()
        self._lock = None
        self.deleteLater()

    def _connect(self) -> None:
        """Opens the stream, unless another window plays this game."""
        self._lock = self._lock or shared.lock_game(required(self.lobby.login.account).id, self.id)
        self._stream.start() if self._lock else self._fail(Message("This game is open in another window."))

    def _follow_login(self) -> None:
        account = self.lobby.login.account
        if self._is_wanted and not self.is_over:
            if account is None:
                self._stream.stop()
                self.is_connected = False
            elif account is not self._account or not self.is_connected:
                self.failure = None
                self._connect()
        self._account = account or self._account
        self.changed.emit()

    def _on_dropped(self) -> None:
        self.is_connected = False
        if self.is_over:
            self._stream.stop()
        self.changed.emit()

    def _on_ended(self, failure: Failure) -> None:
        self._fail(failure.message)

    def _fail(self, problem: Message) -> None:
        self._stream.stop()
        self.failure, self.is_connected = None if self.is_over else problem, False
        self.changed.emit()

    def _on_line(self, line: bytes) -> None:
        try:
            kind = outside_json.read(records.Typed, line).type
            if kind == "gameFull":
                self._rebuild(outside_json.read(records.GameFull, line))
            elif kind == "gameState" and self.game:
                self._take(replace(self.game, state=outside_json.read(records.GameState, line)), self.line)
            elif kind == "chatLine" and (said := outside_json.read(records.ChatEvent, line)).room == "player":
                self.chat = (*self.chat, _chat_line(said.username, said.text))[-_MOST_CHAT_LINES:]
            elif kind == "opponentGone":
                gone = outside_json.read(records.OpponentGone, line)
                seconds = gone.claimWinInSeconds if gone.gone else None
                self.claim_at = None if seconds is None else time.perf_counter() + seconds
        except (ValueError, PotezaError) as error:
            self._fail(error.message if isinstance(error, PotezaError) else NOT_UNDERSTOOD)
        else:
            self.changed.emit()

    def _rebuild(self, game: records.GameFull) -> None:
        try:
            start = start_of(game.variant, game.initialFen)
        except PotezaError as error:
            raise PotezaError(
                "{problem} {advice}", problem=error.message, advice=Message("It can be played only on the site.")
            ) from None
        self._take(game, [start])
        self.is_connected, self.claim_at = True, None
        self.rebuilt.emit()
        if not (game.white.aiLevel or game.black.aiLevel):
            request = Request("GET", f"{self.path}/chat")
            self.lobby.api.ask(request, self._on_past_chat, lambda failure: None, lambda: self._is_wanted, request)

    def _take(self, game: records.GameFull, known: list[Position]) -> None:
        """Castling is read in both spellings, the king's two steps and the king onto its rook."""
        line = known[:1]
        for ply, word in enumerate(game.state.moves.split(), 1):
            is_known = ply < len(known) and known[ply].parent is line[-1]
            move = word if is_known and known[ply].move == word else line[-1].legal_move(word)
            if move is None:
                raise PotezaError("Lichess has sent the move {move}, which is not legal here.", move=excerpt(word))
            line.append(known[ply] if is_known and known[ply].move == move else line[-1].after(move))
        self.game, self.line, self.received_at = game, line, time.perf_counter()
        if game.state.is_over:
            self._lock = None
            self.lobby.forget(self.id)

    def _on_past_chat(self, body: bytes) -> None:
        lines = outside_json.read(tuple[records.PastChatLine, ...], body)
        if self._is_wanted and len(lines) >= len(self.chat):
            self.chat = tuple(_chat_line(one.user, one.text) for one in lines[-_MOST_CHAT_LINES:])
            self.changed.emit()


def _chat_line(name: str, text: str) -> ChatLine:
    return ChatLine(excerpt(name, 40), plain_line(text, LONGEST_CHAT_LINE))
