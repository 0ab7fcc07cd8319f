"""Which sounds a game makes."""

import pytest

from frontend.game.clock import TimeControl
from frontend.play.setup import Seat, Setup
from frontend.protocols.messages import Limit
from frontend.ui.board.game_sounds import low_time
from frontend.ui.services.sound import Sounds
from tests.helpers import list_engines, unruly


@pytest.fixture
def heard(monkeypatch):
    kinds = []
    monkeypatch.setattr(Sounds, "play", lambda _, kind: kinds.append(kind))
    return kinds


def test_a_check_sounds_unlike_a_move_or_a_capture(app, heard):
    app.type("e4 d5 exd5 Qxd5 Nc3 Qe5")
    app.wait(lambda: "check" in heard and "capture" in heard and "move" in heard)
    assert heard.count("check") == 1


def test_only_the_users_running_clock_warns_of_low_time(open_window, home, heard):
    list_engines(home, unruly("late"))
    app = open_window(Setup((Seat(), Seat("late")), Limit(seconds=600), TimeControl(300)))
    alarm = app.tab.sounds.until_low
    app.type("e4")
    assert not alarm.isActive()
    app.wait(lambda: "thinking" in app.side.engines.cards[0].status.text())
    app.command("Move now")
    app.wait(alarm.isActive)
    assert alarm.interval() == pytest.approx(280_000, abs=10_000)
    app.command("Pause")
    assert not alarm.isActive()
    app.command("Pause")
    assert alarm.isActive()
    alarm.start(0)
    app.wait(lambda: "low_time" in heard)


def test_a_short_clock_is_not_low_from_its_start():
    controls = TimeControl(300), TimeControl(30), TimeControl(0, byoyomi=10), TimeControl(600, byoyomi=60)
    assert [*map(low_time, controls)] == [20, 15, 5, 20]
