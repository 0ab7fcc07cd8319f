"""Pogon's strengths in New game, and the rating that the player's results give."""

import pytest

from frontend.config import settings as keys
from frontend.config.settings import Settings
from frontend.game.clock import TimeControl
from frontend.game.outcome import Ending, Outcome, Side
from frontend.game.tree import Game
from frontend.play.own_rating import record_result
from frontend.play.play_tag import read_play_tag
from frontend.play.setup import Seat, Setup
from frontend.protocols.messages import Limit
from frontend.rules import rules_for
from frontend.text.strength import rank_text
from frontend.ui.controls import select

CHESS_KEYS = keys.OF_FAMILY["chess"]
AT_1000 = Setup((Seat(), Seat("Pogon", elo=1000)), Limit(seconds=0.1))


def lose(app, first_move="e4"):
    app.type(first_move)
    app.wait_for_plies(2)
    app.command("Resign")
    app.press("Resign", app.side.notices)


def test_the_opponent_follows_the_players_results(app, open_window):
    app.command("New game…")
    strength = app.dialog.opponent.strength
    texts = [strength.itemText(index) for index in range(strength.count())]
    assert texts == ["Match my strength (1000)", *(f"Elo {elo}" for elo in range(400, 2501, 100)), "Full strength"]
    select(strength, "match")
    app.dialog.accept()
    app.type("e4")
    app.wait_for_plies(2)
    app.window.close()
    app = open_window()
    app.command("Resign")
    app.press("Resign", app.side.notices)
    assert Settings()[CHESS_KEYS.rating] == 800 and Settings()[keys.OF_FAMILY["shogi"].rating] == 1000
    app.press("Rematch")
    app.wait(lambda: "> setoption name UCI_Elo value 800" in app.driver.engines[0].log)
    assert app.titles == ["You – Pogon (1000)  0–1", "Pogon (800) – You"]


def test_a_game_counts_once(open_window):
    app = open_window(AT_1000)
    lose(app)
    app.command("Take back")
    lose(app)
    assert [Settings()[key] for key in (CHESS_KEYS.rating, CHESS_KEYS.rated_games)] == [800, 1]


@pytest.mark.parametrize(
    ("setup", "fen"),
    [
        (AT_1000._replace(limit=Limit(depth=1)), None),
        (AT_1000._replace(seats=(Seat(control=TimeControl(600)), AT_1000.seats[1])), None),
        (AT_1000, "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR w KQkq - 0 1"),
    ],
)
def test_an_uneven_game_does_not_count(open_window, setup, fen):
    lose(open_window(setup, fen))
    assert Settings()[CHESS_KEYS.rated_games] == 0


def test_a_few_games_find_the_players_level():
    settings = Settings()
    for _ in range(12):
        opponent = settings[CHESS_KEYS.rating]
        winner = Side.FIRST if opponent < 1700 else Side.SECOND
        record_result(settings, "chess", opponent, Outcome(winner, Ending.MATE), AT_1000)
    assert abs(settings[CHESS_KEYS.rating] - 1700) < 60


@pytest.mark.parametrize(("level", "shown"), [(1, "Elo 800"), (7, "Elo 1900"), (9, "Elo 2350"), (10, "Full strength")])
def test_a_stored_level_becomes_its_rating(open_window, home, level, shown):
    (home / "settings.yaml").write_text(f"version: 1\nnew_game:\n  opponent_level: {level}\n", "utf-8")
    app = open_window()
    app.command("New game…")
    assert app.dialog.opponent.strength.currentText() == shown
    select(app.dialog.opponent.strength, "1000")
    app.dialog.accept()
    assert Settings()[keys.NEW_OPPONENT.strength] == "1000"


@pytest.mark.parametrize(("level", "rating"), [(2, 1000), (10, 2600)])
def test_an_unfinished_games_level_becomes_its_rating(level, rating):
    state = read_play_tag(Game(rules_for("chess").start()), f"version=1&second=Pogon&second_level={level}&ply=0")
    assert state.setup.seats[1] == Seat("Pogon", elo=rating)


def test_shogi_alone_has_kyu_and_dan():
    ranks = [rank_text(rating, "shogi") for rating in (400, 1699, 1700, 1799, 1800, 2500)]
    assert ranks == [f"about {rank}" for rank in ("14 kyu", "2 kyu", "1 kyu", "1 kyu", "1 dan", "4 dan")]
    assert rank_text(1800, "chess") == ""


def test_a_chess_rating_of_the_earlier_scale_is_kept_and_moves_quickly_once(home):
    path = Settings().path
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("version: 1\nrating: {chess: 1500, chess_games: 60, shogi: 1300, shogi_games: 60}\n")
    settings, shogi, lost = Settings(), keys.OF_FAMILY["shogi"], Outcome(Side.SECOND, Ending.MATE)
    record_result(settings, "shogi", 1300, lost, AT_1000)
    assert [Settings()[key] for key in (shogi.rating, shogi.rated_games, CHESS_KEYS.rating)] == [1280, 61, 1500]
    record_result(settings, "chess", 1500, lost, AT_1000)
    assert Settings()[CHESS_KEYS.rating] == 1300
    record_result(Settings(), "chess", 1300, lost, AT_1000)
    assert [Settings()[key] for key in (CHESS_KEYS.rating, CHESS_KEYS.rated_games)] == [1150, 2]
    assert not Settings().file.problems
