"""Lines that the notation shows and that are in no game of the user's come back after a restart too."""

import json

import pytest

from tests.document.helpers import my_games
from tests.remote.helpers import host, join
from tests.ui.test_random_commands import tabs_of
from tests.ui.test_training import add_repertoire, answer, start


def test_a_watched_game(open_window, tmp_path, monkeypatch):
    ana, bor = open_window(), open_window()
    join(bor, link := host(ana))
    for player, move in ((ana, "e4"), (bor, "e5")):
        answer(player, move)
    for player in (ana, bor):
        player.wait_for_plies(2)
        player.wait_for_disk()
    monkeypatch.setenv("POTEZA_HOME", str(tmp_path / "eva"))
    join(eva := open_window(), link, "Eva")
    eva.wait_for_plies(2)
    eva.command("Previous move")
    eva.window.close()
    again = open_window()
    assert again.moves == ["e4"] and again.movetext == "1. e4 e5 *" and again.storage.path is None


def test_the_line_that_a_drill_leaves(app, open_window, tmp_path, home):
    add_repertoire(tmp_path, "1. e4 e5 2. Nf3 Nc6 3. Bb5 *")
    start(app)
    answer(app, "e4")
    app.wait(lambda: len(app.moves) == 2)
    app.driver.dismiss_prompt()
    app.command("Start of the game")
    for _ in range(2):
        app.window.close()
        app = open_window()
        assert app.movetext == "1. e4 e5 *" and not my_games(home)


def test_moves_that_an_earlier_release_kept_only_in_the_list_of_tabs(open_window, home):
    tab = {"text": '[Event "?"]\n\n*\n', "ply": 0, "previewed": "e2e4 c7c5"}
    (home / "windows/1").mkdir(parents=True)
    (home / "windows/1/tabs.json").write_text(json.dumps({"version": 1, "current": 0, "tabs": [tab], "closed": []}))
    assert "1. e4 c5 *" in open_window().saved()


@pytest.mark.parametrize(
    ("game", "command"), [("shogi", None), ("chess960", None), ("chess", "Flip the board"), ("chess", "Opening book")]
)
@pytest.mark.parametrize("is_played", [True, False])
def test_a_lone_tab_without_moves_comes_back_as_it_was(open_window, game, command, is_played):
    app = open_window(game=game)
    if not is_played:
        app.driver.finished.emit()
    if command:
        app.command(command)
    app.window.close()
    assert tabs_of(open_window()) == tabs_of(app)
