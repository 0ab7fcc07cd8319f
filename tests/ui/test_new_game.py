"""From the first screen to the rematch."""

import pytest
from PyQt6.QtCore import Qt

from frontend.config import settings as keys
from frontend.config.settings import Settings
from frontend.game.clock import TimeControl
from frontend.game.outcome import Side
from frontend.message import Message
from frontend.play.setup import Seat, Setup
from frontend.protocols.messages import Limit
from frontend.ui.controls import select
from frontend.ui.widgets.tiles import Tiles
from tests.helpers import installed, list_engines, program, unruly


def test_one_click_from_the_first_screen_is_a_game(app):
    app.press("Play the computer")
    app.type("e4")
    app.wait_for_plies(2)
    assert app.titles == ["You – Pogon (1000)"] and app.side.notation.isVisible()
    assert app.side.engines.cards[0].lines.isVisible()


def test_an_engines_strengths_are_listed_while_help_is_banned(open_window, home):
    list_engines(home, unruly("skilled"))
    app = open_window()
    app.command("New game…")
    (watch := app.commands.remote._ban_watch).stop()
    watch.ban = Message("No help")
    watch.changed.emit()
    opponent = app.dialog.opponent
    select(opponent.player, "skilled")
    app.wait(lambda: opponent.strength.count() > 1)
    assert app.context.engine_service.ban and not app.context.engine_service.has_loans


def test_names_a_preset_and_time_odds_reach_the_game_and_its_rematch(app, open_window):
    app.command("New game…")
    dialog = app.dialog
    app.press("Human", dialog)
    app.press("More options", dialog)
    dialog.player.name.setText("Ana")
    dialog.opponent.name.setText("Bor")
    app.press("5 min + 3 s", dialog)
    dialog.clocks.odds.setChecked(True)
    dialog.clocks.odds_minutes.setValue(1)
    dialog.clocks.odds_seconds.setValue(0)
    dialog.accept()
    assert [app.driver.clock(side) for side in Side] == [(300, TimeControl(300, 3)), (60, TimeControl(60))]
    app.type("f3 e5 g4")
    app.window.close()
    app = open_window()
    app.type("Qh4")
    assert app.side.banner.headline.text() == "Black wins"
    assert all(tag in app.saved() for tag in ('[White "Ana"]', '[Black "Bor"]', '[BlackTimeControl "60"]'))
    app.press("Rematch")
    assert app.titles == ["Ana – Bor  0–1", "Bor – Ana"]
    assert [app.driver.clock(side)[0] for side in Side] == [60, 300]


@pytest.mark.parametrize(
    ("engine", "choice", "sent"),
    [("stockfish", "elo 1500", "UCI_Elo value 1500"), ("glaurung", "", "go nodes 500")],
)
def test_an_engines_strength_and_a_node_limit(open_window, home, engine, choice, sent):
    list_engines(home, installed(engine))
    app = open_window()
    app.command("New game…")
    dialog = app.dialog
    select(dialog.opponent.player, app.context.engines.named(engine).name)
    app.wait(lambda: not app.context.engine_service.has_loans)
    assert dialog.opponent.strength.isEnabled() == bool(choice)
    select(dialog.opponent.strength, choice)
    dialog.movetime.setValue(0)
    dialog.nodes.setValue(500)
    dialog.accept()
    app.type("e4")
    app.wait(lambda: any(sent in line for line in app.driver.engines[0].log))


@pytest.mark.parametrize("rating", [1000, 1734])
def test_stockfish_is_offered_at_the_players_strength_as_far_as_it_can(open_window, home, rating):
    program("stockfish")
    (home / "settings.yaml").write_text(f"rating: {{chess: {rating}}}")
    app = open_window()
    app.command("New game…")
    app.press("Stockfish", app.dialog)
    assert not app.dialog.confirm.isEnabled()
    app.wait(app.dialog.confirm.isEnabled)
    app.press("Play", app.dialog)
    engine = app.driver.engines[0]
    app.wait(lambda: "> setoption name UCI_LimitStrength value true" in engine.log)
    expected = max(engine.protocol.options["uci_elo"].low, round(rating, -1))
    assert app.driver.setup.seats[1].elo == expected and not engine.option_problems
    app.type("e4")
    app.wait_for_plies(2)
    app.window.close()
    app = open_window()
    app.command("Resign")
    app.press("Resign", app.side.notices)
    app.press("Rematch")
    assert app.driver.setup.seats[0].elo == expected


def test_play_the_computer_keeps_its_own_terms_after_a_game_of_two_people(app, open_window):
    for tiles in (("Black", "10 min + 5 s"), ("Human", "White", "1 min")):
        app.command("New game…")
        for text in (*tiles, "Play"):
            app.press(text, app.dialog)
    assert app.driver.setup.control == TimeControl(60)
    app.window.close()
    app = open_window()
    app.command("Play the computer")
    assert app.driver.setup == Setup((Seat("Pogon", elo=1000), Seat()), control=TimeControl(600, 5))


def test_the_stored_clocks_of_two_people_do_not_reach_the_computer(open_window, home):
    (home / "settings.yaml").write_text("new_game: {opponent: human, clocks: true, side: second, opponent_level: 3}")
    app = open_window()
    app.command("Play the computer")
    assert app.driver.setup == Setup((Seat(), Seat("Pogon", elo=1200)), Limit(seconds=1))


def test_a_term_that_changes_the_game_is_not_folded_away(app):
    app.command("New game…")
    assert not app.dialog.depth_limit.isVisible()
    app.dialog.depth_limit.setValue(3)
    app.dialog.accept()
    app.command("New game…")
    assert app.dialog.depth_limit.isVisible()


def test_the_engines_that_have_no_tile_are_in_the_last_ones_menu(open_window, home):
    list_engines(home, *map(unruly, ("plain", "late", "skilled")))
    app = open_window()
    app.command("New game…")
    app.press("Others…", app.dialog)
    menu = app.dialog.opponent.findChild(Tiles).menu
    last = menu.actions()[-1]
    last.trigger()
    menu.close()
    assert app.dialog.opponent.seat().engine == last.text() != "Pogon"


def test_a_human_opponent_makes_a_game_and_not_a_study_board(app):
    app.command("New game…")
    app.press("Human", app.dialog)
    app.press("Play", app.dialog)
    assert app.model.is_contest


def test_other_times_can_be_typed(app):
    app.command("New game…")
    clocks = app.dialog.clocks
    app.press("Other times", app.dialog)
    clocks.minutes.setValue(7)
    assert clocks.minutes.isVisible()
    app.dialog.accept()
    assert app.driver.setup.control == TimeControl(420, 5) and Settings()[keys.NEW_MINUTES] == 7


def test_an_engine_with_only_a_skill_level(open_window, home):
    list_engines(home, unruly("skilled"))
    app = open_window()
    app.command("New game…")
    picker = app.dialog.opponent
    select(picker.player, "skilled")
    app.wait(lambda: picker.strength.count() > 1)
    select(picker.strength, "skill 0")
    app.dialog.accept()
    app.wait(lambda: "> setoption name Skill Level value 0" in app.driver.engines[0].log)


def test_the_end_of_a_game_offers_a_rematch_with_the_colours_swapped(open_window, home):
    list_engines(home, unruly("plain"))
    app = open_window(Setup((Seat(), Seat("plain")), Limit(depth=2)), "6k1/5ppp/8/8/8/8/8/R3K3 w")
    app.type("Ra8")
    assert app.side.banner.headline.text() == "You won!"
    app.press("Rematch")
    app.wait_for_plies(1)
    assert app.driver.user_sides == [Side.SECOND] and app.board.flipped


@pytest.mark.parametrize("command", ["Offer draw", "Resign"])
def test_an_offer_ends_with_its_game(app, command):
    app.type("f3 e5 g4")
    app.command(command)
    assert app.notices
    app.type("Qh4")
    assert not app.notices


def test_the_choice_of_a_promotion_for_a_premove_survives_the_engines_move(open_window, home):
    list_engines(home, unruly("late"))
    app = open_window(Setup((Seat(), Seat("late")), Limit(seconds=600)), "7k/P6p/8/8/8/8/8/K7 b")
    app.wait(lambda: "thinking" in app.side.engines.cards[0].status.text())
    app.drag("a7a8")
    app.command("Move now")
    app.wait_for_plies(1)
    app.keys("R")
    assert app.moves[1].startswith("a8=R")


def test_the_editor_keeps_en_passant_and_the_move_number(open_window):
    app = open_window(fen="4k3/8/8/3pP3/8/8/7P/4K3 w - d6 0 37")
    app.command("Set up a position…")
    editor, app.other_board = app.dialog, app.dialog.board
    app.drag("h2h2", Qt.MouseButton.RightButton)
    assert editor.position.fen() == "4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 37"


def test_the_threat_is_the_other_sides_best_move(open_window):
    program("stockfish")
    app = open_window()
    app.type("e4 e5 Bc4 Nc6 Qh5")
    app.command("Show the threat")
    lines = app.side.engines.analysis.cards[0].lines
    app.wait(lambda: lines.texts() and "Qxf7#" in lines.texts()[0][2] and app.board.scene.shapes)
    assert [shape[:3] for shape in app.board.scene.shapes] == [((7, 4), (5, 6), "R")]
    app.type("g6")
    assert not app.action("Show the threat").isChecked()


def test_time_spent_is_plotted_where_there_are_clocks(app):
    clocks = "1. e4 {[%clk 0:01:00]} e5 {[%clk 0:01:00]} 2. Nf3 {[%clk 0:00:52]} Nc6 {[%clk 0:00:31]} *"
    app.commands.files.paste(f'[TimeControl "60+2"]\n\n{clocks}')
    app.command("Evaluation graph")
    assert app.panel("review").times.isVisible() and app.panel("review").times.seconds[-2:] == [10, 31]
    app.commands.files.paste("1. e4 e5 *")
    app.command("Evaluation graph")
    assert not app.panel("review").times.isVisible()


@pytest.mark.parametrize(("game", "option", "move"), [("chess", "Human Pace", "e4"), ("shogi", "HumanPace", "7g7f")])
def test_a_persons_pace_is_remembered_resumed_and_not_cut_short(open_window, game, option, move):
    app = open_window(game=game)
    app.command("New game…")
    assert not app.dialog.opponent.pace.box.isChecked() and app.dialog.opponent.pace.scale.isVisible() == (
        game == "chess"
    )
    app.dialog.opponent.pace.box.click()
    app.dialog.accept()
    app.type(move)
    app.window.close()
    app = open_window()
    app.command("Resume")
    engine = app.driver.engines[0]
    app.wait_for_plies(2)
    assert f"> setoption name {option} value true" in engine.log and not engine.option_problems
    assert any(line.startswith("> go") and line.endswith(" 20000") for line in engine.log)
    app.command("New game…")
    assert app.dialog.opponent.pace.box.isChecked()
    select(app.dialog.opponent.strength, "full")
    assert not any(seat.human_pace for seat in app.dialog.setup().seats)
