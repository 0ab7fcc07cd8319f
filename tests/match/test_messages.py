"""The lines of JSON between a match and its workers."""

from typing import get_args

import pytest

from frontend.game.clock import TimeControl
from frontend.game.outcome import Ending, Outcome, Side
from frontend.game.score import Bound, Score
from frontend.jobs.wire import decode, encode
from frontend.match.messages import (
    CheckEngines,
    EnginesChecked,
    EngineSetup,
    EnginesLoading,
    GameFinished,
    MovePlayed,
    PlayGame,
    Quit,
    SearchProgress,
    SearchReport,
    SetPaused,
    WorkerEvent,
    WorkerFailed,
    WorkerRemark,
    WorkerRequest,
)
from frontend.match.spec import Adjudication, ScheduledGame
from frontend.protocols.messages import Info, Limit

ENGINES = (
    EngineSetup("Pogon", {"Tables File": "C:\\moje tabele\\č.json"}, Limit(depth=3), None),
    EngineSetup("/usr/games/stockfish", {}, Limit(), TimeControl(10.0, 0.1, moves=40, byoyomi=0.0)),
)
INFO = Info({"depth": 7, "wdl": "20 900 80"}, Score(-2, mate=True, bound=Bound.UPPER), ("e7e5", "g1f3"))
REQUESTS = [
    CheckEngines(ENGINES, "chess", Adjudication(draw_score=0, syzygy="tables"), "sl"),
    PlayGame(ScheduledGame(4, 1, 0), "shogi", "startpos", ("7g7f", "3c3d"), {"Sente": "羽生"}, True, "csa"),
    SetPaused(False),
    Quit(),
]
EVENTS = [
    EnginesChecked(),
    EnginesChecked(("one problem", "another")),
    SearchProgress(4, (SearchReport(Side.SECOND, 9, INFO), SearchReport(Side.FIRST, 10, Info()))),
    MovePlayed(4, 10, "e7e5", Score(31), (9.5, None)),
    MovePlayed(4, 11, "g1f3", None, (None, None)),
    GameFinished(
        4, '[Event "x"]\r\n\n1. e4 {\u2028} 1-0\n\n', Outcome(Side.FIRST, Ending.CRASH), ("late",), "It crashed."
    ),
    GameFinished(5, "", Outcome(None, Ending.REPETITION), (), None),
    EnginesLoading("Lc0 is still loading…"),
    WorkerRemark("The last Dask worker is gone."),
    WorkerFailed("a file name that is not UTF-8: \udce8"),
]


@pytest.mark.parametrize(
    ("union", "messages"),
    [(WorkerRequest, REQUESTS), (WorkerEvent, EVENTS)],
    ids=["requests", "events"],
)
def test_every_kind_of_message_survives_the_round_trip(union, messages):
    assert set(map(type, messages)) == set(get_args(union))
    for message in messages:
        line = encode(message)
        assert line.isascii() and line.splitlines() == [line]
        # Equality would take a plain tuple for a named one, and 1 for `Side.SECOND`.
        assert repr(decode(line, union)) == repr(message)
