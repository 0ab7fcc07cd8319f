"""One game of a match, inside a worker."""

import time

from PyQt6.QtCore import QObject, QTimer, pyqtSignal

from frontend.config.i18n import say
from frontend.engines.failure import Failure
from frontend.engines.search import Search
from frontend.game.clock import Clock, TimeControl
from frontend.game.notes import Notes
from frontend.game.outcome import Outcome, Side
from frontend.game.rules import Tablebase
from frontend.game.tree import Game, Node
from frontend.match.adjudication import Adjudicator
from frontend.match.messages import GameFinished, MovePlayed, PlayGame, SearchProgress, SearchReport
from frontend.match.spec import Adjudication
from frontend.message import Message
from frontend.play.players import EnginePlayer
from frontend.play.referee import Referee, Terms
from frontend.protocols.messages import Info
from frontend.rules import rules_for
from frontend.rules.formats import formats_of

# The search reports of a watched game are sent in batches: this often, and with at most this many in each.
_BATCH_MS = 150
_MOST_REPORTS_PER_BATCH = 40
# The user is told of a search that exceeds its limit times the first number, plus the second.
_NODE_TOLERANCE = 2, 100
_TIME_TOLERANCE = 1.25, 0.15


class MatchGame(QObject):
    reported = pyqtSignal(object)
    """Carries a `WorkerEvent`."""

    def __init__(
        self,
        request: PlayGame,
        players: tuple[EnginePlayer, EnginePlayer],
        controls: tuple[TimeControl | None, TimeControl | None],
        adjudication: Adjudication,
        tablebase: Tablebase | None,
    ) -> None:
        super().__init__()
        self._number = request.scheduled.number
        self._is_watched = request.is_watched
        self._format_name = request.file_format
        self._players = players
        self._remarks: dict[str, None] = {}
        self._failure: Message | None = None
        self._batch: dict[tuple[int, int, int | None], SearchReport] = {}
        self._batch_timer = QTimer(self)
        self._batch_timer.setSingleShot(True)
        self._batch_timer.timeout.connect(self._send_batch)
        self._game = game = Game(rules_for(request.game).read_position(request.fen), request.tags)
        game.tags["Date"] = time.strftime("%Y.%m.%d")
        for move in request.moves:
            game.head = game.add(game.head, move)
            game.head.notes = Notes(("book",))
        is_adjudicated = game.rules.longest_match_game or any(rule is not None for rule in adjudication)
        adjudicator = Adjudicator(adjudication, tablebase) if is_adjudicated else None
        self.referee = Referee(game, players, Clock(controls), Terms(forfeits=True, adjudicate=adjudicator))
        self.referee.ended.connect(self._on_ended)
        self.referee.player_failed.connect(self._on_failure)
        for player in players:
            player.engine.finished.connect(self._check_limits)
            if self._is_watched:
                player.engine.informed.connect(self._on_info)
        if self._is_watched:
            self.referee.moved.connect(self._on_moved)

    def start(self) -> None:
        for player in self._players:
            player.engine.new_game()
        self.referee.resume()

    def _check_limits(self, search: Search) -> None:
        limit = search.request.limit
        if limit.depth and search.depth > limit.depth:
            kind = "--depth"
        elif limit.nodes and search.nodes > limit.nodes * _NODE_TOLERANCE[0] + _NODE_TOLERANCE[1]:
            kind = "--nodes"
        elif limit.seconds and search.seconds > limit.seconds * _TIME_TOLERANCE[0] + _TIME_TOLERANCE[1]:
            kind = "--movetime"
        else:
            return
        name = self._game.tags[self._game.rules.side_names[search.request.position.side]]
        remark = Message(
            "{engine} goes past the limit {limit}. It is told to stop, but may search more than its share.",
            engine=name,
            limit=kind,
        )
        self._remarks[say(remark)] = None

    def _on_failure(self, side: Side, failure: Failure) -> None:
        self._failure = failure.message

    def _on_info(self, search: Search, info: Info) -> None:
        if info.score and len(self._batch) < _MOST_REPORTS_PER_BATCH:
            side, ply = search.request.position.side, len(self._game.head.path())
            self._batch[ply, info.rank, info.number("depth")] = SearchReport(side, ply, info)
            if not self._batch_timer.isActive():
                self._batch_timer.start(_BATCH_MS)

    def _send_batch(self) -> None:
        if self._batch:
            self.reported.emit(SearchProgress(self._number, tuple(self._batch.values())))
            self._batch = {}

    def _on_moved(self, node: Node) -> None:
        self._send_batch()
        clocks = tuple(self.referee.clock.left(side) for side in Side)
        self.reported.emit(MovePlayed(self._number, len(node.path()), node.position.move, node.notes.score, clocks))

    def _on_ended(self, outcome: Outcome) -> None:
        for player in self._players:
            player.engine.finished.disconnect(self._check_limits)
            if self._is_watched:
                player.engine.informed.disconnect(self._on_info)
        self._outcome = outcome
        QTimer.singleShot(0, self._finish)  # The last move must be reported first.

    def _finish(self) -> None:
        game = self._game
        if self._failure:
            game.head.notes = Notes((*game.head.notes.comments, str(self._failure)))
        game.tags["PlyCount"] = str(len(game.head.path()))
        failure = say(self._failure) if self._failure else None
        text = next(one for one in formats_of(game.rules) if one.name == self._format_name).write(game)
        self.reported.emit(GameFinished(self._number, text, self._outcome, tuple(self._remarks), failure))
