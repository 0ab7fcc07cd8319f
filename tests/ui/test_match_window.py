import random

from frontend.match.messages import MovePlayed
from frontend.ui.controls import select
from tests.match.test_match import rounds


def test_a_match_in_the_window(app, open_window, tmp_path, problems):
    problems.expect("“two” should be a number")
    out = tmp_path / "match.pgn"
    random.seed(1)  # This fixes the openings.
    app.command("New match…")
    dialog = app.dialog
    select(dialog.rows[0].kind, "depth")
    dialog.rows[0].value.setText("two")
    dialog.accept()
    assert "two" in dialog.problem.text()
    dialog.rows[0].value.setText("2")
    app.press("Options…", dialog)
    options = app.dialog
    app.wait(lambda: options.form)
    options.form.fields["Evaluation"].setCurrentText("Material")
    options.accept()
    dialog.games.setValue(4)
    dialog.max_moves.setValue(15)
    dialog.out.setText(str(out))
    dialog.accept()
    [window] = app.commands.matches.windows

    def pause_in_the_second_game(event):  # These games are so short that polling could miss the second one.
        if isinstance(event, MovePlayed) and (event.number, event.ply) == (2, 10):
            window.pause.click()

    window.runner.watched.connect(pause_in_the_second_game)
    app.wait(lambda: "Paused" in window.status.text())
    app.wait(lambda: all(table.search.rowCount() for table in window.live.tables) and any(window.live.graph.percents))
    app.window.close()

    again = open_window()
    again.command("Resume the last match")
    [window] = again.commands.matches.windows
    again.wait(lambda: window.status.text() == "Ended: 4 of 4")
    assert rounds(out) == [1, 2, 3, 4] and window.standings.item(0, 2).text().endswith("/4")
    window.games.setCurrentRow(2)
    again.press("Open for study", window)
    assert again.model.game.tags["Round"] == "2" and again.model.game.tags["Black"] == "Pogon (Material)"
