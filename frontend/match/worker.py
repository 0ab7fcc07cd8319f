"""A process that plays one game at a time, so that each game has a Python to itself and its clocks are exact.

It reads orders and writes news as lines of JSON. Its engines stay running between games.

    check  {entrants, game, adjudication}  ->  checked {problems}
    play   {number, first, second, fen, moves, tags, watch}  ->  moved, thought (if watched); finished {text, ...}
    pause, resume
"""

import json
import os
import sys
import threading
from typing import Any

from PyQt6.QtCore import QCoreApplication, QObject, pyqtSignal

from frontend.config import i18n
from frontend.config.engine_list import EngineList
from frontend.config.i18n import say
from frontend.config.settings import Settings
from frontend.engines.process import end_all
from frontend.game.clock import TimeControl
from frontend.game.rules import Tablebase
from frontend.match.bout import Bout, News
from frontend.match.spec import Adjudication
from frontend.message import Message, PotezaError
from frontend.play.engine_factory import EngineFactory
from frontend.play.players import EnginePlayer
from frontend.protocols.messages import Limit
from frontend.rules import rules_for


def tell(news: News) -> None:
    try:
        sys.stdout.write(json.dumps(news) + "\n")
        sys.stdout.flush()
    except OSError:
        os._exit(0)  # the coordinator has gone, and the guard ends the engines


class Worker(QObject):
    ordered = pyqtSignal(str)

    def __init__(self) -> None:
        super().__init__()
        self._players: list[EnginePlayer] = []
        self._controls: list[TimeControl | None] = []
        self._match: dict[str, Any] = {}
        self._tablebase: Tablebase | None = None
        self._bout: Bout | None = None
        self._is_checking = False
        self.ordered.connect(self._obey)

    def listen(self) -> None:
        """On a thread, because Qt cannot watch standard input on every platform."""
        for line in sys.stdin:
            self.ordered.emit(line)
        self.ordered.emit('{"order": "quit"}')

    def _obey(self, line: str) -> None:
        order = json.loads(line)
        match order["order"]:
            case "check":
                self._check(order)
            case "play":
                self._play(order)
            case "pause" if self._bout:
                self._bout.referee.pause()
            case "resume" if self._bout:
                self._bout.referee.resume()
            case "quit":
                for player in self._players:
                    player.engine.close()
                QCoreApplication.quit()

    def _check(self, order: dict[str, Any]) -> None:
        i18n.set_language(order["language"] if order["language"] in i18n.codes() else i18n.ENGLISH)
        factory, self._match = EngineFactory(Settings(), EngineList()), order
        try:
            rules = rules_for(order["game"])
            for entrant in order["entrants"]:
                spec = factory.engines.find(entrant["engine"]).with_options(entrant["options"])
                engine = factory.engine(spec, rules, for_match=True)
                engine.state_changed.connect(self._on_engine_state)
                self._players.append(EnginePlayer(engine, Limit(*entrant["limit"]), stays_running=True))
                self._controls.append(TimeControl(*entrant["control"]) if entrant["control"] else None)
            if folders := Adjudication(*order["adjudication"]).syzygy:
                self._tablebase = rules.open_tablebase(folders)
        except PotezaError as error:
            tell({"news": "checked", "problems": [say(error.message)]})
            return
        self._is_checking = True
        for player in self._players:
            player.engine.start()

    def _on_engine_state(self) -> None:
        if not self._is_checking or not all(one.engine.is_settled for one in self._players):
            return
        self._is_checking = False
        problems: list[Message] = []
        for engine in (player.engine for player in self._players):
            cause = engine.failure or engine.objection_to(self._match["game"])
            problems += [cause.message] if cause else engine.option_problems
        tell({"news": "checked", "problems": list(dict.fromkeys(map(say, problems)))})

    def _play(self, order: dict[str, Any]) -> None:
        seats = order["first"], order["second"]
        if self._bout:
            self._bout.referee.close()
        self._bout = Bout(
            order,
            (self._players[seats[0]], self._players[seats[1]]),
            (self._controls[seats[0]], self._controls[seats[1]]),
            Adjudication(*self._match["adjudication"]),
            self._tablebase,
        )
        self._bout.told.connect(tell)
        self._bout.start()


def main() -> None:
    def give_up(kind: type[BaseException], error: BaseException, trace: object) -> None:
        tell({"news": "broken", "problem": say(error.message) if isinstance(error, PotezaError) else repr(error)})
        os._exit(1)

    sys.excepthook = give_up
    application, worker = QCoreApplication([]), Worker()
    threading.Thread(target=worker.listen, daemon=True).start()
    application.exec()
    end_all()


if __name__ == "__main__":
    main()
