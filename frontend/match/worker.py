"""A process that plays one game at a time, so that nothing else in a match can delay that game's clocks.

It reads requests from standard input and writes events to standard output. Its engines stay running between games.
"""

import sys

from PyQt6.QtCore import QCoreApplication, QObject, pyqtSignal

from frontend.config import i18n
from frontend.config.engine_list import EngineList
from frontend.config.i18n import say
from frontend.config.settings import Settings
from frontend.engines.process import end_all
from frontend.exiting import exit_at_once
from frontend.game.rules import Tablebase
from frontend.jobs.serving import listen, send
from frontend.match.match_game import MatchGame
from frontend.match.messages import (
    CheckEngines,
    EnginesChecked,
    EnginesLoading,
    PlayGame,
    Quit,
    SetPaused,
    WorkerFailed,
    WorkerRequest,
)
from frontend.message import Message, PotezaError
from frontend.play.engine_factory import EngineFactory, Use
from frontend.play.players import EnginePlayer
from frontend.rules import rules_for
from frontend.standard_streams import set_up_worker


class Worker(QObject):
    request_read = pyqtSignal(object)

    _match: CheckEngines
    """The first request, which describes the match."""

    def __init__(self) -> None:
        super().__init__()
        self._players: list[EnginePlayer] = []
        self._tablebase: Tablebase | None = None
        self._game: MatchGame | None = None
        self._is_checking = False
        self.request_read.connect(self._on_request)

    def _on_request(self, message: WorkerRequest) -> None:
        match message:
            case CheckEngines() as request:
                self._check(request)
            case PlayGame() as request:
                self._play(request)
            case SetPaused(paused=True) if self._game:
                self._game.referee.pause()
            case SetPaused(paused=False) if self._game:
                self._game.referee.resume()
            case Quit():
                for player in self._players:
                    player.engine.close()
                QCoreApplication.quit()

    def _check(self, request: CheckEngines) -> None:
        i18n.set_language(request.language if request.language in i18n.codes() else i18n.ENGLISH)
        factory, self._match = EngineFactory(Settings(), EngineList()), request
        try:
            rules = rules_for(request.game)
            for setup in request.engines:
                engine = factory.engine(factory.engines.find(setup.engine), rules, Use.MATCH, setup.options)
                engine.loading_changed.connect(self._on_loading_changed)
                engine.state_changed.connect(self._on_engine_state)
                self._players.append(EnginePlayer(engine, setup.limit, stays_running=True))
            if folders := request.adjudication.syzygy:
                self._tablebase = rules.open_tablebase(folders)
        except PotezaError as error:
            send(EnginesChecked((say(error.message),)))
            return
        self._is_checking = True
        for player in self._players:
            player.engine.start()

    def _on_loading_changed(self) -> None:
        slow = (say(one.engine.loading_message) for one in self._players if one.engine.is_slow_to_load)
        send(EnginesLoading(" ".join(dict.fromkeys(slow))))

    def _on_engine_state(self) -> None:
        if not self._is_checking or not all(one.engine.is_settled for one in self._players):
            return
        self._is_checking = False
        problems: list[Message] = []
        for engine in (player.engine for player in self._players):
            cause = engine.failure or engine.objection_to(self._match.game)
            problems += [cause.message] if cause else engine.option_problems
        send(EnginesChecked(tuple(dict.fromkeys(map(say, problems)))))

    def _play(self, request: PlayGame) -> None:
        first, second = request.scheduled.first, request.scheduled.second
        if self._game:
            self._game.referee.close()
        self._game = MatchGame(
            request,
            (self._players[first], self._players[second]),
            (self._match.engines[first].control, self._match.engines[second].control),
            self._match.adjudication,
            self._tablebase,
        )
        self._game.reported.connect(send)
        self._game.start()


def main() -> None:
    def report_and_exit(kind: type[BaseException], error: BaseException, trace: object) -> None:
        send(WorkerFailed(say(error.message) if isinstance(error, PotezaError) else repr(error)))
        exit_at_once(1)

    set_up_worker()
    sys.excepthook = report_and_exit
    application, worker = QCoreApplication([]), Worker()
    listen(WorkerRequest, worker.request_read.emit, lambda: worker.request_read.emit(Quit()))
    application.exec()
    end_all()


if __name__ == "__main__":
    main()
