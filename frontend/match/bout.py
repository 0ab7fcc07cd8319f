"""One game of a match, inside a worker."""

import time
from typing import Any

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
from frontend.match.spec import Adjudication
from frontend.message import Message
from frontend.play.players import EnginePlayer
from frontend.play.referee import Referee, Terms
from frontend.protocols.messages import Info
from frontend.rules import rules_for
from frontend.rules.formats import write_game

News = dict[str, Any]

_THOUGHTS_MS = 150
_MOST_THOUGHTS = 40
# How far past a limit a search must go to be worth a word: a factor, and an amount.
_NODE_TOLERANCE = 2, 100
_TIME_TOLERANCE = 1.25, 0.15


class Bout(QObject):
    told = pyqtSignal(object)

    def __init__(
        self,
        order: News,
        players: tuple[EnginePlayer, EnginePlayer],
        controls: tuple[TimeControl | None, TimeControl | None],
        adjudication: Adjudication,
        tablebase: Tablebase | None,
    ) -> None:
        super().__init__()
        self._order = order
        self._players = players
        self._remarks: dict[str, None] = {}
        self._failure: Message | None = None
        self._thoughts: dict[tuple[int, int, int | None], list[object]] = {}
        self._thought_timer = QTimer(self)
        self._thought_timer.setSingleShot(True)
        self._thought_timer.timeout.connect(self._tell_thoughts)
        self._game = game = Game(rules_for(order["game"]).read_position(order["fen"]), order["tags"])
        game.tags["Date"] = time.strftime("%Y.%m.%d")
        for move in order["moves"]:
            game.head = game.add(game.head, move)
            game.head.notes = Notes(("book",))
        needs_judge = game.rules.longest_match_game or any(rule is not None for rule in adjudication)
        judge = Adjudicator(adjudication, tablebase) if needs_judge else None
        self.referee = Referee(game, players, Clock(controls), Terms(forfeits=True, adjudicate=judge))
        self.referee.ended.connect(self._on_ended)
        self.referee.player_failed.connect(self._on_failure)
        for player in players:
            player.engine.finished.connect(self._check_limits)
            if order["watch"]:
                player.engine.informed.connect(self._on_info)
        if order["watch"]:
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
        if info.score and len(self._thoughts) < _MOST_THOUGHTS:
            side, ply = search.request.position.side, len(self._game.head.path())
            self._thoughts[ply, info.rank, info.number("depth")] = [side, ply, info.fields, info.score, info.line]
            if not self._thought_timer.isActive():
                self._thought_timer.start(_THOUGHTS_MS)

    def _tell_thoughts(self) -> None:
        if self._thoughts:
            self.told.emit({"news": "thought", "number": self._order["number"], "reports": [*self._thoughts.values()]})
            self._thoughts = {}

    def _on_moved(self, node: Node) -> None:
        self._tell_thoughts()
        clocks = [self.referee.clock.left(side) for side in Side]
        self.told.emit(
            {
                "news": "moved",
                "number": self._order["number"],
                "ply": len(node.path()),
                "move": node.position.move,
                "score": node.notes.score,
                "clocks": clocks,
            }
        )

    def _on_ended(self, outcome: Outcome) -> None:
        for player in self._players:
            player.engine.finished.disconnect(self._check_limits)
            if self._order["watch"]:
                player.engine.informed.disconnect(self._on_info)
        self._outcome = outcome
        QTimer.singleShot(0, self._finish)  # after the news of the last move

    def _finish(self) -> None:
        game, outcome = self._game, self._outcome
        if self._failure:
            game.head.notes = Notes((*game.head.notes.comments, str(self._failure)))
        game.tags["PlyCount"] = str(len(game.head.path()))
        self.told.emit(
            {
                "news": "finished",
                "number": self._order["number"],
                "text": write_game(game),
                "outcome": outcome.tags(),
                "remarks": [*self._remarks],
                "failure": self._failure and say(self._failure),
            }
        )
