"""Sparring against a library player's openings, and with the user's repertoire."""

import random

import pytest

from frontend.config import settings as keys
from frontend.config.paths import games_folder
from frontend.config.settings import Settings
from frontend.config.strength import FULL_RATING
from frontend.game.outcome import Side
from frontend.library.filters import Filter
from frontend.ui.controls import select
from frontend.ui.sparring import repertoire_guide
from frontend.ui.sparring.player_guide import PlayerGuide, games_text
from frontend.ui.sparring.repertoire_guide import reply_chances
from tests.helpers import CHESS, position_after
from tests.library.helpers import SHOGI_KIF, command, pgn
from tests.training.helpers import train

NOVAK = "Novak, Ana"
GAMES = (
    pgn("1. d4 Nf6 2. c4 e6 3. Nc3 Bb4", "0-1", White="Bor", Black=NOVAK, BlackElo=1500, Date="2015.01.01")
    + pgn("1. c4 Nf6 2. Nc3 e6 3. e4 d5", "0-1", White="Cene", Black=NOVAK, BlackElo=1730, Date="2021.01.01")
    + pgn("1. d4 d5 2. c4 c6", "1-0", White="Bor", Black="Cene", WhiteElo=2780)
    + pgn("1. b3 e5", "1-0", White=NOVAK, Black="Bor", Date="2010.01.01")
)
GAMES_END = "This player's games end here. Pogon plays on."


def import_games(tmp_path, text=GAMES, name="games.pgn"):
    (file := tmp_path / name).write_text(text, encoding="utf-8")
    command("import", file)


def add_repertoire(tmp_path, text, side="first", name="lines.pgn"):
    (file := tmp_path / name).write_text(text, encoding="utf-8")
    train("add", file, "--as", "repertoire", "--side", side)
    return file


def choose_player(app, name):
    app.command("Spar against a player…")
    app.dialog.name.setText(name)
    app.wait_for_library()
    return app.dialog


def play(app, moves):
    """Makes each move and waits for the reply. Returns the replies."""
    replies = []
    for move in moves.split():
        plies = app.model.game.head.ply
        app.type(move)
        app.wait_for_plies(plies + 2)
        replies.append(app.model.game.head.position.move)
    return " ".join(replies)


def resign(app):
    app.command("Resign")
    app.press("Resign", app.side.notices)


@pytest.fixture
def never_leaves(monkeypatch):
    monkeypatch.setattr(repertoire_guide, "_LEAVING", 0)


def test_a_players_openings_from_the_first_move_to_the_rematch(open_window, tmp_path):
    import_games(tmp_path)
    app = open_window()
    dialog = choose_player(app, "novak")
    assert dialog.pogon.strength.currentText() == "Elo 1730" and "Black: 2 games" in dialog.note.text()
    dialog.confirm.click()
    assert play(app, "c4 Nc3") == "g8f6 e7e6" and not app.driver.status
    app.window.close()

    app = open_window()
    assert play(app, "d4") == "f8b4"  # Her game came to this position by 1. d4.
    play(app, "e3")
    assert app.result == GAMES_END and "> setoption name UCI_Elo value 1730" in app.driver.engines[0].log
    app.command("Take back")
    app.command("Take back")
    assert not app.driver.status and play(app, "e4") == "d7d5"
    resign(app)
    app.wait_for_disk()
    (saved,) = [path.read_text("utf-8") for path in games_folder().glob("*.pgn")]
    assert '[Event "Sparring: Novak, Ana"]' in saved and '[Black "Pogon (1730)"]' in saved
    assert Settings()[keys.OF_FAMILY["chess"].rated_games] == 0

    app.press("Rematch")
    app.wait_for_plies(1)
    assert app.model.game.head.position.move == "b2b3"
    app.command("Player's page…")
    app.tabs.page.set_filter(Filter(player="novak"))
    app.wait_for_library()
    assert app.tabs.page.page.names == [(NOVAK, 3)]


def test_the_end_of_the_games_is_told_once_and_also_after_a_restart(open_window, tmp_path):
    import_games(tmp_path)
    app = open_window()
    choose_player(app, NOVAK).confirm.click()
    play(app, "d4")
    app.window.close()
    app = open_window()
    play(app, "h3")
    assert str(app.driver.status) == GAMES_END
    app.window.close()
    app = open_window()
    play(app, "a3")
    assert not app.driver.status


def test_moves_come_as_often_as_the_player_made_them(app, tmp_path):
    firsts = ["e4"] * 3 + ["d4"]
    import_games(tmp_path, "".join(pgn(f"1. {move}", "1-0", Black=f"Other {n}") for n, move in enumerate(firsts)))
    guide, moves = PlayerGuide(app.context.library, games_text(Filter(player="Ana")), Side.FIRST), []

    def again(move):
        moves.append(move)
        if len(moves) < 120:
            guide.choose(CHESS.start(), again)

    random.seed(1)
    guide.choose(CHESS.start(), again)
    app.wait_for_library()
    assert set(moves) == {"e2e4", "d2d4"} and 75 <= moves.count("e2e4") <= 105


@pytest.mark.parametrize("games", ["{", "[]", '{"player":7}'])
def test_a_damaged_filter_is_reported(app, games):
    guide, problems = PlayerGuide(app.context.library, games, Side.SECOND), []
    guide.failed.connect(problems.append)
    guide.choose(position_after("e2e4"), pytest.fail)
    assert "no longer says whose openings" in str(problems[0])


def test_the_dialog_offers_only_what_the_library_has(app, tmp_path):
    import_games(tmp_path)
    dialog = choose_player(app, "Nobody")
    assert "No games were found for “Nobody”" in dialog.note.text() and not dialog.confirm.isEnabled()
    dialog.name.setText("Bor")
    app.wait_for_library()
    assert dialog.setup().seats[1].elo == FULL_RATING
    select(dialog.pogon.strength, "1200")
    dialog.confirm.click()
    assert app.driver.setup.seats[1].elo == 1200 and Settings()[keys.SPARRED_PLAYER] == "Bor"


def test_a_chosen_strength_stays_when_the_player_is_named(app, tmp_path):
    import_games(tmp_path)
    dialog = choose_player(app, "Bor")
    dialog.pogon.strength.setFocus()
    app.keys("Up")
    dialog.name.setText(NOVAK)
    app.wait_for_library()
    assert dialog.setup().seats[1].elo == 2500 and not dialog.offer.isVisible()


def test_the_players_page_hands_over_its_player_and_game(app, tmp_path):
    import_games(tmp_path, SHOGI_KIF, "game.kifu")
    app.command("Player's page…")
    app.tabs.page.set_filter(Filter(player="羽生善治"))
    app.wait_for_library()
    app.press("Spar…")
    app.wait_for_library()
    assert app.dialog.side.sides == [Side.SECOND]  # He has moved first in his only game.
    app.dialog.confirm.click()
    app.wait_for_plies(1)
    assert app.model.game.head.position.move == "7g7f" and play(app, "3c3d") == "8h2b+"


def test_new_game_hands_over_its_terms(app):
    app.command("New game…")
    select(app.dialog.side, "second")
    select(app.dialog.clocks.preset, "5+3")
    app.press("Sparring…")
    dialog = app.dialog
    assert dialog.side.sides == [Side.SECOND] and dialog.clocks.preset.currentData() == "5+3"
    dialog.kind.setCurrentIndex(1)
    assert "no repertoire yet" in dialog.note.text() and not dialog.confirm.isEnabled()


def test_the_repertoire_is_followed_and_each_departure_is_told(open_window, tmp_path, never_leaves):
    file = add_repertoire(tmp_path, "1. e4 e5 2. Nf3 Nc6 3. Bb5 *")
    file.write_text("1. e4 h5 2. Nf3 Rh6 3. d4 *")
    app = open_window()
    app.command("Repertoire and gaps")
    app.press("Spar with my repertoire…")
    app.dialog.confirm.click()
    assert play(app, "e4") == "h7h5"
    app.window.close()

    app = open_window()
    play(app, "Nc3")
    assert app.result == "You left your repertoire with 2. Nc3. It has Nf3."
    app.command("Take back")
    assert play(app, "Nf3") == "h8h6" and not app.driver.status
    play(app, "d4")
    assert app.result.startswith("Your repertoire ended before 3")
    resign(app)
    app.press("Rematch")
    assert app.driver.user_sides == [Side.FIRST] and play(app, "e4") == "h7h5"


def test_the_opponent_leaves_with_a_move_that_people_play(app, tmp_path, monkeypatch):
    add_repertoire(tmp_path, "1. a4 e5 *", side="second")
    monkeypatch.setattr(random, "choices", lambda moves, chances: [moves[1]])
    app.command("Spar with my repertoire…")
    app.dialog.confirm.click()
    app.wait_for_plies(1)
    assert app.model.game.head.position.move in ("e2e4", "d2d4", "g1f3", "c2c4")
    assert app.result.startswith("Your opponent left your repertoire with 1.")


def test_prepared_replies_come_up_most_and_rare_moves_never():
    chances = reply_chances({"e5": 0.5, "c5": 0.3, "d5": 0.1, "e6": 0.09, "a5": 0.01}, {"e5", "d5", "h5"})
    assert set(chances) == {"e5", "d5", "h5", "c5", "e6"} and sum(chances.values()) == pytest.approx(1)
    assert chances["e5"] > chances["d5"] > chances["h5"] > 0
    assert chances["c5"] / chances["e6"] == pytest.approx(0.3 / 0.09) and chances["c5"] + chances["e6"] < 0.1
    assert reply_chances({}, {"e5", "d5"}) == {"e5": 0.5, "d5": 0.5}


def test_a_shogi_repertoire_is_found_and_followed(app, tmp_path, never_leaves):
    add_repertoire(tmp_path, SHOGI_KIF, side="second", name="lines.kifu")
    app.command("Spar with my repertoire…")
    app.dialog.confirm.click()
    app.wait_for_plies(1)
    assert app.model.game.head.position.move == "7g7f" and play(app, "3c3d") == "8h2b+"
