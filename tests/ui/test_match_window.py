import random
from pathlib import Path

from frontend.drawing.scene import Scene
from frontend.match.messages import MovePlayed
from frontend.ui.controls import select
from tests.helpers import list_engines, stand_in
from tests.match.test_match import rounds


def test_a_match_in_the_window(app, open_window, tmp_path, problems):
    problems.expect("“two” should be a number")
    out = tmp_path / "match.pgn"
    random.seed(1)  # This fixes the openings.
    app.command("New match…")
    page = app.tabs.page
    form = page.form
    select(form.rows[1].engine, "Pogon")
    select(form.rows[0].kind, "depth")
    form.rows[0].value.setText("two")
    page.start()
    assert "two" in page.problem.text()
    form.rows[0].value.setText("2")
    app.press("Options…", form)
    options = app.dialog
    app.wait(lambda: options.form)
    options.form.fields["Evaluation"].setCurrentText("Material")
    options.accept()
    form.games.setValue(4)
    form.max_moves.setValue(15)
    form.out.setText(str(out))
    page.start()
    window = app.tabs.page

    def pause_in_the_second_game(event):  # These games are so short that polling could miss the second one.
        if isinstance(event, MovePlayed) and (event.number, event.ply) == (2, 10):
            window.pause.click()

    window.runner.watched.connect(pause_in_the_second_game)
    app.wait(lambda: "Paused" in window.status.text())
    app.wait(lambda: all(table.search.rowCount() for table in window.live.tables) and any(window.live.graph.percents))
    assert window.games.number == 2 and len(window.live.moves.moves.positions) > 10
    assert app.window.focusWidget() is window.games
    window.games.select(1)
    app.window.close()

    again, played = open_window(), out.read_bytes()
    window = again.tabs.page
    again.wait(lambda: not window.reader.is_running)
    assert window.runner is None and window.status.text() == "Paused: 1 of 4" and out.read_bytes() == played
    assert window.games.number == 1 and len(window.live.moves.moves.positions) > 10 and any(window.live.graph.percents)
    again.keys("Left")
    assert window.live.board.scene == Scene.of(window.live.game.positions[-2])
    again.command("Matches")
    again.wait(lambda: again.tabs.page.matches.lines)
    assert [line.cells[2] for line in again.tabs.page.matches.lines] == ["Paused: 1 of 4"]
    again.command("Resume the last match")
    window = again.tabs.page
    again.wait(lambda: window.status.text() == "Ended: 4 of 4")
    assert rounds(out) == [1, 2, 3, 4] and window.table.item(0, 2).text().endswith("/4")
    window.games.select(2)
    again.press("Open for study", window)
    assert again.model.game.tags["Round"] == "2" and again.model.game.tags["Black"] == "Pogon (Material)"


def test_a_slow_engine_is_named_only_while_it_loads(open_window, home, tmp_path):
    list_engines(home, stand_in("lc0", log := tmp_path / "log", "waits"))
    app = open_window()
    app.command("New match…")
    form = app.tabs.page.form
    for entrant in form.rows:
        select(entrant.engine, "lc0")
    app.tabs.page.start()
    page = app.tabs.page
    app.wait(lambda: page.status.text() == "lc0 is still loading…")
    assert not page.remarks.isVisible()
    Path(f"{log}.loaded").touch()
    app.wait(lambda: "loading" not in page.status.text())
