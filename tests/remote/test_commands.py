"""`poteza host` and `poteza join` as real processes, which are killed and started again."""

import json
import os
import socket
import subprocess

import pytest

from tests.helpers import POTEZA, poteza
from tests.remote.helpers import Visitor, host, join, play_by_mouse, plies


@pytest.fixture
def start(tmp_path):
    """Starts a window with a home of its own."""
    processes = []

    def start_(*arguments):
        environment = os.environ | {"POTEZA_HOME": str(tmp_path / "other")}
        processes.append(
            subprocess.Popen([*POTEZA, *arguments], env=environment, stdout=subprocess.PIPE, encoding="utf-8")
        )
        return processes[-1]

    yield start_
    for process in processes:
        kill(process)
    assert not (tmp_path / "other/error.log").exists()


def kill(process):
    process.kill()
    process.wait()
    process.stdout.close()


def games(tmp_path):
    return [path.read_text("utf-8") for path in (tmp_path / "other/games").glob("[!.]*")]


def tabs(tmp_path):
    return json.loads((tmp_path / "other/windows/1/tabs.json").read_text("utf-8"))["tabs"]


@pytest.mark.parametrize("again", [("host",), ("host", "--bind", "127.0.0.1", "--tc", "300+2", "--side", "black"), ()])
def test_a_killed_host_goes_on_at_the_same_link(app, start, tmp_path, again):
    process = start("host", "--bind", "127.0.0.1", "--tc", "300+2", "--side", "black", "--name", "Ana")
    link = process.stdout.readline().strip()
    join(app, link)
    play_by_mouse(app, "e2e4")
    app.wait(lambda: not app.driver.session.unconfirmed)
    kill(process)
    app.wait(lambda: "Reconnecting…" in app.result)
    app.command("Resign")
    app.press("Resign", app.side.notices)
    process = start(*again)
    assert not again or process.stdout.readline().strip() == link
    app.wait(lambda: app.driver.outcome)
    assert plies(app) == ["e2e4"] and app.titles == ["Bor – Ana  0–1"]
    app.wait(lambda: ['[Result "0-1"]' in text and "PotezaPlay" not in text for text in games(tmp_path)] == [True])
    assert len(app.once_let_go(lambda: tabs(tmp_path))) == 1


def test_a_killed_guest_retakes_its_seat_in_its_tab(app, start, tmp_path):
    link = host(app)
    process = start("join", link, "--name", "Bor")
    play_by_mouse(app, "e2e4")
    app.wait(lambda: games(tmp_path))
    kill(process)
    app.wait(lambda: "Bor is not connected" in app.result)
    app.command("Resign")
    app.press("Resign", app.side.notices)
    start("join", link)
    app.wait(lambda: ['[Result "0-1"]' in text for text in games(tmp_path)] == [True])
    assert len(app.once_let_go(lambda: tabs(tmp_path))) == 1 and app.driver.remote.watchers == 0


def test_another_game_is_hosted_afresh(start, qtbot):
    first = start("host", "--bind", "127.0.0.1")
    link = first.stdout.readline().strip()
    kill(first)
    port = link.split("/")[2].partition(":")[2]
    second = start("host", "--bind", "127.0.0.1", "--port", port, "--game", "chess960").stdout.readline().strip()
    assert second != link and Visitor(qtbot, second).hello().state["table"]["rules"] == "chess960"


def test_bad_arguments_are_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = poteza("host", "--bind", "127.0.0.1", "--port", taken.getsockname()[1])
    assert (done.returncode, done.stdout) == (1, "") and "another program is using the port" in done.stderr
    assert "“my.laptop” is not an IP address" in poteza("host", "--bind", "my.laptop").stderr
    assert "“hello” is neither a link" in poteza("join", "hello").stderr
    assert poteza("host", "--side", "left").returncode == 2
