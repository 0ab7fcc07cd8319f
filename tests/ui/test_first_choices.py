"""What a newcomer sees in crowded tabs, and is offered for a new match."""

from tests.helpers import program


def test_crowded_tabs_keep_their_short_titles_whole(app):
    app.window.resize(720, 450)
    for command in ("options.show", "help.manual", "matches.show", "training.today"):
        app.window.commands.run(command)
    for _ in range(8):
        app.tabs.new_tab()
    app.window.grab()
    bar, place = app.tabs.bar, app.titles.index("Options")
    assert bar.tabRect(place).width() == bar.tabSizeHint(place).width()


def test_a_new_match_is_between_two_different_engines(app):
    program("stockfish")
    app.command("New match…")
    assert [row.engine.currentText() for row in app.tabs.page.form.rows] == ["Pogon", "Stockfish"]
