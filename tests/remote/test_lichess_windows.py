"""Several windows with one Lichess account: one has the event stream, and none may help during a game."""

# ruff: noqa: F811 (the fixtures are imported)

import os
import subprocess
import sys
import time

import pytest

from frontend.remote.lichess import shared
from frontend.remote.lichess.terms import Terms
from tests.remote.test_lichess import ana, bor, open_lobby, play, site, start  # noqa: F401

OTHER_PROCESS = """
from PyQt6.QtCore import QCoreApplication
from frontend.remote.lichess.feed import Feed
from frontend.remote.lichess.lobby import Lobby

app = QCoreApplication([])
lobby = Lobby(app, lambda: "")
lobby.game_started.connect(lambda game_id: Feed(lobby, game_id).start())
lobby.login.restore()
app.exec()
"""


@pytest.fixture(autouse=True)
def _quick_heartbeat(monkeypatch):
    monkeypatch.setattr(shared, "HEARTBEAT_MS", 50)


@pytest.fixture
def kill_a_playing_window(site, qtbot, home):
    """Returns a function that has another process play a game, kills it, and lets some seconds seem to pass."""

    def run(user, seconds):
        openings = len(site.openings)
        with subprocess.Popen(
            [sys.executable, "-c", OTHER_PROCESS], env=os.environ | {"LICHESS_TOKEN": "token_ana"}
        ) as other:
            try:
                user.wait(lambda: len(site.openings) > openings)
                with site.lock:
                    game = site.start_game("ana", "bor")
                user.wait(lambda: game.streams and not user.model.may_help)
            finally:
                other.kill()
        age_files(home, seconds)
        return game

    return run


def age_files(home, seconds):
    for file in (home / "windows/lichess-1").iterdir():
        os.utime(file, (time.time() - seconds,) * 2)


def second_window(site, open_window):
    user, openings = open_window(), len(site.openings)
    open_lobby(user).reject()
    user.wait(lambda: len(site.openings) > openings)
    return user


def test_the_stream_stays_with_the_window_that_was_used_last(site, ana, bor, open_window):
    other = second_window(site, open_window)
    ana.wait(lambda: not ana.context.lichess._events._is_ours)
    bor.challenges.create("ana", rated=False, clock_limit=600, clock_increment=0)
    other.wait(lambda: "challenges you" in other.notices)
    assert ana.notices == "" and site.openings == ["ana"] * 2
    ana.context.lichess.seek(Terms(level=1))
    ana.wait(lambda: ana.driver.chat and "challenges you" in ana.notices and not other.model.may_help)
    assert other.driver.chat is None and "challenges you" not in other.notices and site.openings == ["ana"] * 3


def test_a_game_stays_in_its_window_when_the_stream_moves(site, ana, bor, open_window, problems):
    problems.expect("open in another window")
    game = start(site, ana)
    other = second_window(site, open_window)
    open_lobby(other)
    other.wait(lambda: other.context.lichess.games)
    other.press("Resume", other.dialog)
    other.wait(lambda: "open in another window" in other.notices)
    play(ana, bor, game, "e2e4 e7e5")
    assert other.driver.chat is None and len(game.streams) == 1
    bor.board.resign_game(game.id)
    ana.wait(lambda: ana.model.may_help and other.model.may_help)


def test_a_search_ends_when_another_window_takes_the_stream(site, ana, open_window):
    ana.context.lichess.seek(Terms())
    ana.wait(lambda: site.seeks)
    other = second_window(site, open_window)
    ana.wait(lambda: "another window is using Lichess" in ana.notices and not site.seeks[0][2].is_open)
    other.window.close()
    ana.wait(lambda: ana.context.lichess._events.is_open)


def test_a_window_that_is_not_logged_in_stops_its_engine_and_its_match(site, ana, bor, open_window, tmp_path, problems):
    problems.expect("forbids all help")
    other = open_window()
    other.command("Analyse")
    other.wait(lambda: other.context.engine_service.has_loans)
    (match := tmp_path / "match.yaml").write_text(
        "engines: [Pogon, {engine: Pogon, name: Other}]\ngames: 100\ndepth: 1\nout: games.pgn\n"
    )
    other.commands.matches.resume(match)
    window = other.tabs.page
    game = start(site, ana)
    other.wait(lambda: "forbids all help" in other.notices and "Paused" in window.status.text())
    assert not (other.context.engine_service.has_loans or window.pause.isEnabled() or open_window().model.may_help)
    bor.board.resign_game(game.id)
    other.wait(lambda: other.model.may_help and window.pause.isEnabled())


@pytest.mark.parametrize("logs_out", [False, True])
def test_leaving_in_the_middle_of_a_game_does_not_allow_help(site, ana, open_window, problems, logs_out):
    start(site, ana)
    other = open_window()
    if logs_out:
        problems.expect("You are not logged in")
        ana.context.lichess.login.log_out()
    else:
        ana.window.close()
    other.commands.remote._ban_watch.look()
    assert not other.model.may_help


def test_the_ban_outlives_a_killed_window_until_lichess_says_that_the_game_is_over(
    site, app, kill_a_playing_window, home
):
    game = kill_a_playing_window(app, seconds=60)
    app.wait(lambda: shared.marked_games()[game.id] < 30)
    assert not app.model.may_help and site.asked[-1].user is None
    with site.lock:
        site.finish(game, "resign", "black")
    age_files(home, 60)
    app.context.lichess.left_games._next_check = 0
    app.wait(lambda: app.model.may_help)


def test_a_logged_in_window_takes_over_from_a_killed_one(site, ana, bor, kill_a_playing_window):
    game = kill_a_playing_window(ana, seconds=60)
    ana.wait(lambda: ana.driver.chat and ana.driver.can_move)
    play(ana, bor, game, "e2e4")


def test_a_game_that_ended_while_the_stream_was_down_bans_no_longer(site, ana):
    shared.mark_playing("finished", "ana")
    shared.mark_playing("borsgame", "bor")
    ana.wait(lambda: list(shared.marked_games()) == ["borsgame"])


def test_without_a_network_the_ban_of_a_left_game_lapses(app, home):
    shared.mark_playing("leftgame", "ana")
    app.wait(lambda: not app.model.may_help)
    age_files(home, 601)
    app.wait(lambda: app.model.may_help and not shared.marked_games())
