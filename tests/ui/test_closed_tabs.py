"""Tabs that cannot be opened again just now are kept, and stand in the way of no other."""

from frontend.config.tab_list import FILE_NAME, TabList, write_tab_list
from tests.ui.test_tabs import files  # noqa: F401 (it is a fixture)


def test_a_closed_tab_outlasts_the_absence_of_its_file(open_window, files, tmp_path, problems):  # noqa: F811
    problems.expect("Cannot read")
    app = open_window(files=files)
    app.shortcut("Ctrl+W")
    app.shortcut("Ctrl+W")
    hidden = files[1].rename(tmp_path / "hidden")
    app.shortcut("Ctrl+Shift+T")
    app.shortcut("Ctrl+Shift+T")
    assert app.titles == ["a.pgn", "c.pgn"]
    hidden.rename(files[1])
    app.shortcut("Ctrl+Shift+T")
    assert app.titles == ["a.pgn", "c.pgn", "b.pgn"]


def test_try_again_opens_the_tabs_that_were_set_aside_and_no_other(open_window, files, tmp_path, problems):  # noqa: F811
    problems.expect("“b.pgn” was set aside", "“c.pgn” was set aside")
    open_window(files=files).window.close()
    hidden = files[1].rename(tmp_path / "hidden")
    files[2].unlink()
    app = open_window()
    app.shortcut("Ctrl+W")
    hidden.rename(files[1])
    app.press("Try again")
    assert app.titles == ["b.pgn"] and "c.pgn" in app.notices and "b.pgn" not in app.notices


def test_a_record_that_does_not_fit_its_page_is_only_a_notice(open_window, home, problems):
    problems.expect("“Odd” was set aside", "TypeError")
    (home / "windows/1").mkdir(parents=True)
    write_tab_list(home / "windows/1" / FILE_NAME, TabList([{"title": "Odd", "page": "file", "path": None}], [], 0))
    app = open_window()
    app.press("Try again")
    app.shortcut("Ctrl+Shift+T")
    assert app.titles == ["New game"] and len(app.window.memory.closed) == 1
