"""Another program's database opens as a file does, and is never written."""

from frontend.config import settings as keys
from frontend.training.repertoires import repertoires
from tests.rules.databases.samples import write_database


def test_a_database_is_listed_stepped_through_and_comes_back(open_window, tmp_path):
    base, user = write_database(tmp_path / "base", deleted=[2]), open_window()
    user.commands.files.open_all(sorted(tmp_path.glob("base.*")))
    user.wait(lambda: not user.games.is_loading and user.listed() == [1, 3, 4])
    assert not user.games.can_change
    assert user.commands.files.settings.stored(keys.RECENT) == [str(base)]
    user.tabs.show_tab(user.tab)
    user.command("Next game")
    user.wait(lambda: user.model.game.tags["Event"] == "Ending")
    user.window.close()
    assert "Ending" in [tab.model.game.tags.get("Event") for tab in open_window().tabs.all]


def test_save_asks_for_a_pgn_file(open_window, tmp_path, problems):
    base, user = write_database(tmp_path / "base"), open_window()
    before = {file: file.read_bytes() for file in tmp_path.glob("base.*")}
    user.commands.files.open(base, offers_list=False)
    user.type("a3")
    user.wait_for_disk()
    user.command("Save")
    assert "so the game is saved as PGN" in user.notices
    user.dialog.reject()
    problems.expect("reads but never changes")
    user.save(base)
    user.save(tmp_path / "mine.pgn")
    assert "1. a3" in (tmp_path / "mine.pgn").read_text("utf-8")
    assert {file: file.read_bytes() for file in tmp_path.glob("base.*")} == before


def use_file(open_window, tmp_path, text):
    base, user = write_database(tmp_path / "base"), open_window()
    user.commands.files.open(base)
    user.wait(lambda: not user.games.is_loading and user.listed())
    user.games.uses_menu.aboutToShow.emit()
    next(action for action in user.games.uses_menu.actions() if action.text() == text).trigger()
    user.dialog.accept()
    return user


def test_the_list_of_a_file_imports_it(open_window, tmp_path):
    user = use_file(open_window, tmp_path, "Import it into the library…")
    user.wait(lambda: user.games.kind == "library" and len(user.listed()) == 4)
    assert "base" in [one.name for one in user.games.model.overview.collections]


def test_the_list_of_a_file_builds_an_opening_book(open_window, tmp_path):
    user = use_file(open_window, tmp_path, "Build an opening book from it…")
    user.wait((tmp_path / "base.bin").exists)
    assert user.tabs.page is user.tab and user.side.panels.current == "book"


def test_the_list_of_a_file_makes_a_repertoire_of_it(open_window, tmp_path):
    user = use_file(open_window, tmp_path, "Train it as a repertoire…")
    assert [one.path.stem for one in repertoires(user.commands.training.trainer.service.deck)] == ["base"]
