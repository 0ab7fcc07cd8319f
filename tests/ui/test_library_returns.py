"""The window stops saying that the library is away once it is back."""

from frontend.library import requests
from tests.library.helpers import command, pgn


def test_the_notice_goes_when_the_library_is_back(app, home, tmp_path, problems):
    problems.expect("The library is not in")
    (tmp_path / "in.pgn").write_text(pgn("1. d4 d5"), "utf-8")
    command("import", tmp_path / "in.pgn")
    library = app.context.library
    library.ask(library, requests.Close())
    app.wait_for_library()
    away = (home / "library").rename(tmp_path / "away")
    library.take_in_changes()
    app.wait_for_library()
    assert "is not in" in app.notices
    away.rename(home / "library")
    library.take_in_changes()
    app.wait_for_library()
    assert "is not in" not in app.notices
