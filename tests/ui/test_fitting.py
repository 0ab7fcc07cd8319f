"""Texts fit their room, follow the language, and say what they are about."""

from PyQt6.QtWidgets import QApplication

from frontend.config import settings as keys
from frontend.game.outcome import Side
from frontend.ui.library.filter_record import recorded_filter
from frontend.ui.shell.palette import Palette
from tests.helpers import program
from tests.library.helpers import pgn

REVIEWED = "1. e4 {[%eval 0.3]} e5 {[%eval 0.3]} 2. Bc4 Nc6 3. Qh5 Nf6 4. d3 {[%eval -6] [%review blunder]} *"


def resize(app, width, height):
    app.window.resize(width, height)
    app.window.grab()
    QApplication.processEvents()


def test_the_prompt_for_a_move_is_never_cut_short(app):
    entry = app.side.entry
    resize(app, 720, 450)
    assert entry.fontMetrics().horizontalAdvance(entry.placeholderText()) < entry.width() - 4
    resize(app, 1366, 768)
    assert entry.placeholderText() == "Type a move: Nf3"


def test_comments_on_earlier_moves_leave_the_reader_where_they_were(app):
    def comment_on_all(text):
        with app.model.document.edit() as game:
            for node in last.path()[:-1]:
                game.annotate(node, node.notes._replace(comments=(text * 20,)))
        app.window.grab()

    resize(app, 1000, 600)
    app.commands.files.paste("1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 *")
    app.model.document.go_to(last := app.model.game.end)
    view = app.side.notation
    comment_on_all("A long remark. ")
    assert view.viewport().rect().contains(view.rect_of(last))
    view.verticalScrollBar().setValue(0)
    comment_on_all("Another remark. ")
    assert view.verticalScrollBar().value() == 0


def test_the_palette_is_as_tall_as_its_matches(app):
    app.window.commands.run("help.palette")
    palette = app.window.findChild(Palette)
    full = palette.height()
    palette.field.setText("window colours")
    QApplication.processEvents()
    assert palette.found.topLevelItemCount() == 3 and palette.height() < full / 2
    assert palette.found.verticalScrollBar().maximum() == 0
    palette.close()


def test_the_word_for_the_user_follows_the_language(app):
    app.window.commands.run("options.language_sl")
    app.window.commands.run("training.mistakes")
    section = app.tabs.page.shown
    assert section.player.text() == "jaz"
    section.begin()
    app.wait(lambda: not app.commands.training.trainer.service.miner)
    app.window.commands.run("options.language_en")
    assert (section.player.text(), section.start.text()) == ("me", "Find my mistakes")
    assert app.context.settings[keys.TRAINED_PLAYER] == ""


def test_a_search_for_the_user_finds_their_games_in_either_language(app, home):
    (home / "games").mkdir(exist_ok=True)
    (home / "games" / "one.pgn").write_text(pgn(White="Human", Black="Pogon", result="1-0"), "utf-8")
    library = app.window.frame.features["library"]
    games, page = library.show_list(), library.show_player()
    games.filters.player.setText("me")
    for code, word in (("sl", "jaz"), ("en", "me"), ("sl", "jaz")):
        app.window.commands.run(f"options.language_{code}")
        assert games.model.wanted.player == page.name.text() == word
        app.wait(lambda: page.page and app.context.library.is_idle)
        assert page.page.names == [("Human", 1)]
        assert page.record()["filter"] == {"player": "me"}
        assert recorded_filter(games.record()["filter"]).player == word


def test_retry_says_that_its_verdict_is_on_the_move_of_the_game(app):
    program("stockfish")
    app.commands.files.paste(REVIEWED)
    app.commands.training.retry(app.tab, Side.FIRST)
    app.wait(lambda: app.driver.can_move)
    app.type("Qxf7")
    app.wait(lambda: "The game had 4. d3. Blunder." in app.side.pane.details.text())


def test_a_low_review_leaves_out_the_novelty_before_it_crushes_the_figures(app):
    app.commands.files.paste(REVIEWED)
    app.side.panels.open("review")
    panel = app.panel("review")
    for height, is_shown in ((80, False), (160, True)):
        panel.setFixedHeight(height)
        panel.novelty.show()
        app.window.grab()
        assert panel.novelty.isVisible() == is_shown
