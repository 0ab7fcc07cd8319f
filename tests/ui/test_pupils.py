"""The Pupils section of the Training page."""

from frontend.training.people import people
from tests.helpers import program
from tests.library.helpers import command, pgn
from tests.ui.test_handouts import previewed, save

GAMES = pgn("1. e4 e5 2. Nf3 Qg5 3. d3", White="Kos, Bor", Black="Kos, Ana") + pgn("1. d4 d5", White="Ian", Black="Eva")


def add(app, name):
    app.command("Pupils")
    section = app.tabs.page.shown
    section.name.setText(name)
    app.press("Add the pupil")
    return section


def test_a_pupil_has_their_own_games_mistakes_insights_and_worksheet(app, tmp_path, compiled, problems):
    program("stockfish")
    problems.expect("fits several players")
    (file := tmp_path / "games.pgn").write_text(GAMES, "utf-8")
    command("import", file)
    add(app, "kos")
    app.wait(lambda: "fits several players: Kos, Ana; Kos, Bor" in app.notices)
    section, service = add(app, "bor"), app.commands.training.trainer.service
    app.wait(lambda: section.cards and not service.miner)
    card = section.cards["Kos, Bor"]
    assert people() == ["Kos, Bor"] and "1 mistake to train" in card.figures.text() and service.deck.mined() == (0, 0)

    app.press("Worksheet…", card)
    sheet, solutions = save(app, previewed(app), tmp_path / "out.pdf")
    assert sheet == "Worksheet: Kos, Bor Name: 1. White to move. Find a better move than d3. 1"
    assert "Kos, Bor – Kos, Ana 3. Nxg5! 3. d3? This was played." in solutions and "queen" in solutions

    app.press("Mistakes", card)
    assert app.tabs.page.shown.headline.text() == "Kos, Bor"
    app.command("Pupils")
    app.press("Games", card)
    app.wait(lambda: app.tabs.page.games.status.text() == "1 of 2 games")
    app.command("Pupils")
    app.press("Insights", card)
    app.wait(lambda: app.tabs.page.report and app.tabs.page.report.games)
    assert app.tabs.page.title == "Insights: Kos, Bor"


def test_a_pupil_can_be_added_before_any_game_but_the_user_cannot(app, compiled, problems):
    problems.expect("is you")
    add(app, "me")
    app.wait(lambda: "is you" in app.notices)
    section = add(app, "Ana <b>/..")
    app.wait(lambda: "The library has no game" in app.notices)
    assert people() == ["Ana <b>/.."] and not section.cards["Ana <b>/.."].buttons["Worksheet…"].isEnabled()
