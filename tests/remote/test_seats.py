"""The files in remote/: those of the last release, damaged ones, and their removal."""

import json
import os
import random
import shutil
import time
from dataclasses import replace

import pytest

from frontend.document.my_games import saved_games
from frontend.game.outcome import Ending, Outcome, Side
from frontend.remote.lan import seat_store
from frontend.remote.lan.hosting import HostTerms, host_seat
from frontend.remote.lan.record import SeatFile, stored_seats
from frontend.ui.game_page.record import TabRecord
from frontend.ui.open_games.reopening import reopen
from frontend.ui.remote import friends
from tests.damage import DAMAGES
from tests.helpers import CHESS, shared
from tests.remote.helpers import Visitor, host, join, play, play_by_mouse, plies

TOKEN, HOST_SECRET, GUEST_SECRET = (f"sample000000000000000{number}" for number in "123")


def store_version_1(home, key, side, **fields):
    """Writes a seat and its game as release e2dc21b did."""
    seat = {"address": {"host": "127.0.0.1", "port": 0, "token": TOKEN, "pin": ""}, "name": key, "room": None}
    seat |= {"is_open": True, "is_finished": False, "side": side, "game": 1, "file": f"{key}.pgn", "version": 1}
    tag = f"version=1&friend={key}&game=1&side={Side(side).name.lower()}"
    game = f'[White "Ana"]\n[Black "Bor"]\n[Result "*"]\n[PotezaPlay "{tag}"]\n\n1. c4 *\n'
    for path, text in ((home / f"remote/{key}.json", json.dumps(seat | fields)), (home / f"games/{key}.pgn", game)):
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return home / f"games/{key}.pgn"


def test_both_seats_of_protocol_1_go_on_in_their_own_files_under_a_new_link(open_window, home, problems):
    problems.expect("needs a new link")
    table = {"game": 1, "rules": "chess", "start": CHESS.start().fen(), "control": "", "names": ["Ana", "Bor"]}
    room = {"table": table | {"moves": [{"move": "c2c4"}], "outcome": None}, "token": TOKEN, "pin": "1", "runs": 1}
    room |= {"host_side": 0, "secrets": [HOST_SECRET, GUEST_SECRET], "handled": [1, 0], "code_tries": 5}
    files = (
        store_version_1(home, "Ana", 0, secret=HOST_SECRET, room=room),
        store_version_1(home, "Bor", 1, secret=GUEST_SECRET),
    )
    ana, bor = (open_window(file=file) for file in files)
    ana.wait(lambda: "has a new link" in ana.result and "needs a new link" in bor.notices)
    join(bor, ana.side.pane.link.text())
    play([ana, bor], "e7e5")
    assert "1. c4 e5" in bor.saved() and "1. c4 e5" in ana.saved() and (ana.result, len(bor.titles)) == ("", 1)
    assert sorted((home / "games").glob("[!.]*")) == list(files)
    assert not [path for path in (home / "remote").glob("[!.]*") if "sample0" in path.read_text("utf-8")]


def test_the_released_game_goes_on_in_another_folder(open_window, home, qtbot):
    for folder in ("games", "remote"):
        shutil.copytree(shared(f"released/e2dc21b/{folder}"), home / folder, copy_function=shutil.copyfile)
    (key, _), app = *stored_seats(), open_window()
    file = SeatFile(key)
    file.save(replace(file.seat, address=replace(file.seat.address, port=0)))  # Another test may have the sample's.
    file.release()
    link = friends.host_or_go_on(app.tabs, friends.HostRequest())
    guest = Visitor(qtbot, link).hello(name="")
    guest.act("Move", ply=1, move="e7e5")
    app.wait(lambda: plies(app) == ["c2c4", "e7e5"])
    assert link.startswith("http://127.0.0.1:") and app.storage.path == home / "games" / file.seat.file
    assert '[Black "Guest"]' in app.saved() and str(home) not in file.path.read_text("utf-8")


@pytest.fixture
def closed(open_window, home, qtbot):
    """A host has been closed after two moves. Returns its link, its guest's secret, and its files after one move."""
    app = open_window()
    link = host(app)
    guest = Visitor(qtbot, link).hello()
    play_by_mouse(app, "e2e4")
    older = {path: path.read_bytes() for path in sorted((home / "remote").glob("[!.]*"))}
    guest.act("Move", ply=1, move="e7e5")
    app.wait(lambda: "e5" in app.saved())
    app.window.close()
    return link, guest.secret, older


@pytest.mark.parametrize("has_tab", [True, False])
def test_a_crash_just_after_the_first_save_leaves_one_game(open_window, home, qtbot, has_tab):
    app = open_window()
    link = host(app)
    guest = Visitor(qtbot, link).hello()
    record, key = app.tabs.current.record(), app.driver.seat_key
    play_by_mouse(app, "e2e4")
    app.wait(lambda: "e4" in app.saved())
    app.window.close()
    file = SeatFile(key)
    file.save(replace(file.seat, file=""))
    file.release()
    shutil.rmtree(home / "windows")

    app = open_window()
    if has_tab:
        reopen(app.tabs, TabRecord.from_json(record))
    assert friends.host_or_go_on(app.tabs, friends.HostRequest(bind="127.0.0.1")) == link
    Visitor(qtbot, link).hello(secret=guest.secret).act("Move", ply=1, move="e7e5")
    app.wait(lambda: plies(app) == ["e2e4", "e7e5"])
    app.window.close()
    assert ["e5" in path.read_text("utf-8").rpartition("]\n\n")[2] for path in saved_games()] == [True]


def test_a_guest_finds_the_game_that_a_crash_kept_out_of_its_seat(pair):
    ana, bor = pair()
    play([ana, bor], "e2e4 e7e5")
    bor.wait_for_disk()
    key, path = bor.driver.seat_key, bor.storage.path
    bor.command("Close the tab")
    file = SeatFile(key)
    file.save(replace(file.seat, file=""))
    file.release()

    join(bor, ana.link)
    play([ana, bor], "g1f3")
    assert "2. Nf3" in bor.saved() and bor.storage.path == path and len(list(saved_games())) == 2


def test_no_damage_to_either_file_changes_the_seat(closed):
    older, ((key, seat),), rng = closed[2], stored_seats(), random.Random(19)
    whole = {path: path.read_bytes() for path in older}
    for _ in range(200):
        path = rng.choice(list(older))
        rng.choice(DAMAGES)(path, rng, older[path])
        assert list(stored_seats()) == [(key, seat)]
        path.write_bytes(whole[path])


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_seat_is_named_and_its_game_goes_on(closed, open_window, qtbot, damage, problems):
    problems.expect("was missing or damaged")
    link, secret, older = closed
    path = next(iter(older))
    damage(path, random.Random(1), older[path])
    app = open_window()
    assert f"{path} was missing or damaged" in app.notices
    guest = Visitor(qtbot, link).hello(secret=secret)
    play_by_mouse(app, "g1f3")
    guest.wait(lambda: guest.moves == ["e2e4", "e7e5", "g1f3"])
    assert guest.state["side"] == 1


@pytest.mark.parametrize(("is_older", "complaint"), [(True, "is older than the game"), (False, "missing or damaged")])
def test_the_moves_outlast_damage_to_both_files(closed, open_window, is_older, complaint, problems):
    problems.expect(complaint)
    for path, data in closed[2].items():
        path.write_bytes(data if is_older else b"")
    app = open_window()
    assert complaint in app.notices and next(iter(closed[2])).name in app.notices
    assert app.movetext == "1. e4 e5 *" and "1. e4 e5" in app.saved()
    assert friends.host_or_go_on(app.tabs, friends.HostRequest(bind="127.0.0.1"))[-43:] != closed[0][-43:]


def test_secrets_go_a_week_after_the_end_without_hosting_again(open_window, home, monkeypatch):
    seat, now = host_seat(HostTerms(CHESS.start(), Side.FIRST, bind="127.0.0.1")), time.time()
    table = replace(seat.room.table, outcome=Outcome(Side.FIRST, Ending.RESIGNATION))
    seats = {
        "finished": (replace(seat, is_finished=True), 8),
        "unseen-result": (replace(seat, room=replace(seat.room, table=table)), 8),
        "recent": (replace(seat, is_finished=True), 6),
        "unfinished": (seat, 30),
    }
    for key, (one, days) in seats.items():
        file = SeatFile(key, one)
        with monkeypatch.context() as patch:
            patch.setattr(time, "time", lambda days=days: now - days * 86_400)
            file.save(one)
        file.save(one)  # A later save does not start the week again.
        file.release()
    store_version_1(home, "old", 1, secret=GUEST_SECRET, is_finished=True)
    os.utime(seat_store.path_of("old"), (now - 8 * 86_400,) * 2)
    open_window()
    assert {path.stem for path in (home / "remote").iterdir()} == {"recent", "unfinished"}
