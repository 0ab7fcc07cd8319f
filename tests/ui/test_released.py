"""What users stored with each release opens whole, and its flags and engine options stay."""

import json
import re
import shutil

import pytest

from frontend.cli.main import main
from frontend.config import settings as keys
from frontend.game.clock import TimeControl
from frontend.game.outcome import Side
from frontend.play.driver import Phase
from frontend.play.setup import Seat, Setup
from frontend.protocols.messages import Limit
from tests.helpers import shared
from tests.pogon.test_pogon import talk

RELEASES = ["a2e55e7", "e2dc21b"]


@pytest.fixture(params=RELEASES)
def app(request, open_window, home):
    """The stored tabs are left out, because one of them would host its game again, and not only on 127.0.0.1."""
    folder, ignore = shared(f"released/{request.param}"), shutil.ignore_patterns("windows", "remote")
    shutil.copytree(folder, home, ignore=ignore, dirs_exist_ok=True, copy_function=shutil.copyfile)
    return open_window()


def test_settings_engines_and_themes_open_without_a_complaint(app):
    settings = app.context.settings
    assert not any(notice.is_problem for notice in app.context.notices.current.values())
    assert (settings[keys.THEME], settings[keys.PONDER], settings[keys.LINES]) == ("marble", True, 2)
    assert app.board.grab().toImage().pixelColor(app.point("e4")).name() == "#c9e7ad"
    assert app.context.engines.named("Gentle fish").options == {"Hash": "32", "Skill Level": "3"}
    app.command("New game…")
    assert app.dialog.setup().control.seconds == 300 and Seat("Pogon", elo=1550) in app.dialog.setup().seats


def test_the_games_open_whole_and_stay_unchanged(app, home):
    files = sorted((home / "games").glob("2026-12-25*"))
    before = [file.read_bytes() for file in files]
    app.commands.files.open_all([*files, home / "matches/duel.pgn"])
    models = [tab.model for tab in app.tabs.all]
    assert [model.game.end.ply for model in models] == [6, 4, 5, 30]
    assert [model.driver.phase for model in models] == [Phase.PAUSED, Phase.STUDY, Phase.PAUSED, Phase.STUDY]
    assert not any(notice.is_problem for model in models for notice in model.notices.current.values())
    assert models[0].driver.setup == Setup((Seat(), Seat("Pogon")), Limit(depth=2), TimeControl(300, 2))
    assert [models[0].driver.clock(side)[0] for side in Side] == [301.321, 305.786]
    app.window.close()
    assert [file.read_bytes() for file in files] == before


def test_an_unfinished_game_goes_on_in_its_own_file(app, home):
    file = min((home / "games").iterdir())
    app.commands.files.open(file)
    app.type("O-O")
    app.wait_for_plies(8)
    assert "4. O-O" in app.saved() and app.storage.path == file


def released(release, program):
    """Returns the flags or options of each of a program's commands, by the words that follow the program's name."""
    commands = json.loads(shared(f"released/{release}.json").read_text("utf-8"))
    assert {command.split()[0] for command in commands} == {"poteza", "pogon"}
    return {tuple(key.split()[1:]): set(names) for key, names in commands.items() if key.split()[0] == program}


@pytest.mark.parametrize("release", RELEASES)
def test_every_flag_is_still_offered(release, capsys):
    for words, flags in released(release, "poteza").items():
        with pytest.raises(SystemExit) as ended:
            main([*words, "--help"])
        # A flag that is only mentioned in the text about another one does not count.
        listed = " ".join(re.findall(r"(?m)^  (-\S+(?: \S+)*)", capsys.readouterr().out))
        assert ended.value.code == 0 and not flags - set(listed.replace(",", " ").split()), words


@pytest.mark.parametrize("protocol", ["uci", "usi"])
def test_pogon_still_has_every_option(protocol):
    offered = set(re.findall(r"(?m)^option name (.+?) type ", talk(f"{protocol}\nquit\n")))
    for release in RELEASES:
        assert not released(release, "pogon")[protocol,] - offered, release
