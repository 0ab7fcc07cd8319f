"""Where a file's encoding cannot be recognised, the window asks for it."""

from frontend.ui.controls import select

NAME = "üśŹ"
GAME = f'[White "{NAME}\xa0"]\n[Black "Bor"]\n\n1. e4 *\n'.encode("cp852")


def test_opening_asks_and_shows_the_text_in_the_chosen_encoding(open_window, tmp_path):
    user = open_window()
    (path := tmp_path / "old.pgn").write_bytes(GAME)
    user.commands.files.open(path)
    dialog = user.dialog
    assert not dialog.confirm.isEnabled()
    select(dialog.encoding, "cp852")
    assert NAME in dialog.sample.text()
    dialog.confirm.click()
    assert user.model.game.tags["White"] == NAME and path.read_bytes() == GAME


def test_an_import_takes_an_encoding(open_window, tmp_path):
    user = open_window()
    (path := tmp_path / "old.pgn").write_bytes(GAME)
    games = user.commands.library.show_list()
    games.ask_to_import([path])
    select(user.dialog.encoding, "cp852")
    user.dialog.confirm.click()
    user.wait(lambda: user.listed(games, "first") == [NAME])
