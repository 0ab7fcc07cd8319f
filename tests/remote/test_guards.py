"""What a host does with visitors who break the protocol, and a guest with a host who does."""

import http.client
import json
import socket
from urllib.parse import urlsplit

import pytest
from PyQt6.QtNetwork import QHostAddress
from PyQt6.QtWebSockets import QWebSocketServer

from frontend.game.outcome import Side
from frontend.remote.lan import hosted_game, messages, room
from frontend.remote.lan.invitation import Address, find_invitation, read_invitation
from frontend.ui.remote import friends
from tests.helpers import CHESS
from tests.remote.helpers import Visitor, host, in_thread, join, play_by_mouse, plies


@pytest.fixture
def link(app):
    return host(app, tc="300")


@pytest.fixture
def guest(app, link, qtbot):
    visitor = Visitor(qtbot, link).hello()
    play_by_mouse(app, "e2e4")
    visitor.wait(lambda: visitor.moves)
    return visitor


def goes_on(app, link, guest):
    again = Visitor(guest.qtbot, link).hello(secret=guest.secret)
    again.act("Move", ply=1, move="e7e5")
    app.wait(lambda: plies(app) == ["e2e4", "e7e5"])
    return again.state["side"] == 1


@pytest.mark.parametrize(
    "text",
    [
        "",
        "e7e5",
        "[]",
        "[" * 2000,
        '{"type": "State"}',
        '{"type": ["Move"]}',
        '{"type": "Move"}',
        '{"type": "Move", "number": 1, "game": 1, "ply": "1", "move": "e7e5"}',
        '{"type": "Move", "number": 1, "game": 1, "ply": true, "move": "e7e5"}',
        '{"type": "Move", "number": 1, "game": 1, "ply": 1, "move": "e7e5", "seconds": NaN}',
        '{"type": "Move", "number": 1e999, "game": 1, "ply": 1, "move": "e7e5"}',
        '{"type": "Offer", "number": 1, "game": 1, "kind": "bribe"}',
        '{"type": "Chat", "number": 1, "text": null}',
        b"\x00\xff",
    ],
)
def test_rubbish_is_refused_and_the_game_goes_on(app, link, guest, text):
    (guest.socket.sendBinaryMessage if isinstance(text, bytes) else guest.socket.sendTextMessage)(text)
    assert guest.is_refused_for() == ["rubbish"]
    assert goes_on(app, link, guest)


def test_a_message_past_the_limit_ends_the_connection(app, link, guest):
    guest.send("Chat", number=1, text="x" * messages.MOST_VISITOR_BYTES)
    guest.wait(lambda: guest.is_closed)
    assert not app.driver.remote.chat and goes_on(app, link, guest)


def test_a_flood_is_refused_and_the_game_goes_on(app, link, guest):
    for _ in range(5000):
        guest.send("Pong", revision=guest.state["revision"])
    assert guest.is_refused_for() == ["flood"]
    assert goes_on(app, link, guest)


@pytest.mark.parametrize(
    "fields",
    [{"move": "e7e4"}, {"move": "d2d4"}, {"move": "0000"}, {"move": "\ud800"}, {"ply": 0}, {"ply": 3}, {"game": 2}],
)
def test_a_wrong_move_is_refused(app, link, guest, fields):
    guest.act("Move", **{"ply": 1, "move": "e7e5"} | fields)
    assert (guest.refusals, guest.moves) == (["move"], ["e2e4"])
    assert goes_on(app, link, guest)


def test_a_move_out_of_turn_or_repeated_changes_nothing(app, guest):
    guest.act("Move", ply=1, move="e7e5")
    guest.send("Move", number=1, game=1, ply=1, move="e7e5")
    guest.act("Move", ply=2, move="g1f3")
    guest.act("Declare", ply=2)
    assert guest.refusals == ["move", "move"]
    assert guest.moves == plies(app) == ["e2e4", "e7e5"]


def test_a_watcher_cannot_act_and_watchers_are_limited(app, link, guest, qtbot):
    watchers = [Visitor(qtbot, link).hello() for _ in range(room.MOST_WATCHERS)]
    assert Visitor(qtbot, link).hello().is_refused_for() == ["full"]
    watchers[0].send("Resign", number=1, game=1)
    assert watchers[0].is_refused_for() == ["rubbish"] and goes_on(app, link, guest)


def test_another_version_is_told_so(link, qtbot):
    visitor = Visitor(qtbot, link).hello(version=2, secret=["of", "another", "form"])
    assert visitor.heard[-1] == {"type": "Refusal", "reason": "version", "version": 1}


def test_a_wrong_token_gets_nothing_and_the_code_has_few_tries(app, link, qtbot):
    assert Visitor(qtbot, link).hello(token="x" * 22).is_refused_for() == ["invitation"]
    pin = read_invitation(app.driver.remote.invitation.codes[0]).pin
    for wrong in range(room.MOST_CODE_TRIES):
        assert Visitor(qtbot, link).hello(token="", code=f"{pin}{wrong}").is_refused_for() == ["invitation"]
    assert Visitor(qtbot, link).hello(token="", code=pin).is_refused_for() == ["invitation"]
    assert Visitor(qtbot, link).hello().state["side"] == 1


@pytest.mark.parametrize("origin", ["http://127.0.0.1:1", "null", "https://example.invalid"])
def test_a_page_from_another_origin_cannot_connect(link, qtbot, origin):
    assert Visitor(qtbot, link, origin).is_closed
    assert Visitor(qtbot, link, link.rpartition("/")[0]).hello().state


def get(qtbot, link, target, **headers):
    def ask():
        connection = http.client.HTTPConnection("127.0.0.1", urlsplit(link).port)
        connection.request("GET", target, headers=headers)
        response = connection.getresponse()
        return response.status, response.read().decode()

    return in_thread(qtbot, ask)


def test_only_the_page_and_the_game_are_served(link, guest, qtbot):
    path = urlsplit(link).path
    status, page = get(qtbot, link, path, **{"Accept-Language": "de, sl-SI;q=0.8"})
    assert status == 200 and 'lang="sl"' in page and len(page) < 40_000 and "://" not in page.replace("ws://$", "")
    assert "1. e4" in get(qtbot, link, f"{path}/game")[1]
    for target in ("/", "/game", "/index.html", "/ws", f"{path}/page.js", f"{path}/../../pyproject.toml", f"{path}x"):
        assert get(qtbot, link, target)[0] == 404
    assert get(qtbot, link, "/" + "x" * 9000)[0] == 400


def test_idle_connections_keep_nobody_out(link, qtbot):
    idle = [in_thread(qtbot, lambda: socket.create_connection(("127.0.0.1", urlsplit(link).port))) for _ in range(40)]
    silent = [Visitor(qtbot, link) for _ in range(room.MOST_STRANGERS + 2)]
    assert Visitor(qtbot, link).hello().state["side"] == 1
    assert silent[0].is_refused_for() == ["full"]
    for one in idle:
        one.close()


def test_a_name_is_one_line_of_text_in_the_file(app, link, qtbot):
    Visitor(qtbot, link).hello(name='x"]\n[PotezaPlay "version=1&first=sh"]\u202e\ud800')
    play_by_mouse(app, "e2e4")
    tags = [line for line in app.saved().splitlines() if line.startswith("[PotezaPlay")]
    assert len(tags) == 1 and "first=sh" not in tags[0]


@pytest.mark.parametrize(("claimed", "charged"), [(4.5, 4.5), (0, 4), (-9, 4), (60, 5)])
def test_a_slow_link_costs_only_what_is_past_the_allowance(qapp, monkeypatch, claimed, charged):
    table = messages.Table(1, "chess", CHESS.start().fen(), "60", ("", ""))
    game = hosted_game.HostedGame(table, Side.SECOND)
    game.set_present((True, True))
    for ply, move in enumerate(["e2e4", "e7e5", "g1f3"]):
        game.act(Side(ply % 2), messages.Move(ply, 1, ply, move), 0)
    before = game.game.head.parent.notes.clock
    monkeypatch.setattr(hosted_game.time, "perf_counter", lambda: game._turn_began + 5)
    game.act(Side.SECOND, messages.Move(3, 1, 3, "b8c6", claimed), 0)
    assert before - game.table.clocks[1] == pytest.approx(charged, abs=0.06)


def test_a_silent_guest_is_shown_as_away(app, guest, monkeypatch):
    monkeypatch.setattr(messages, "SILENCE_SECONDS", 0)
    app.driver.session.room.beat()
    app.wait(lambda: "Eva is not connected" in app.result)
    assert not app.driver.is_clock_running


def state(revision, moves, **table):
    fields = {"game": 1, "rules": "chess", "start": CHESS.start().fen(), "control": "", "names": ["Eva", "Bor"]}
    fields |= {"moves": [{"move": move} for move in moves.split()]} | table
    rest = {"token": "t" * 22, "side": 1, "handled": 0, "has_guest": True, "present": [True, True], "running": None}
    return {"type": "State", "revision": revision, "table": fields, "watchers": 0} | rest


@pytest.mark.parametrize(
    ("lie", "complaint"),
    [
        (state(2, "e2e4 e7e4"), "e7e4 is not legal"),
        (state(2, "e2e4 f7f6"), "you have not played f7f6"),
        (state(2, "d2d4"), "without your consent"),
        (state(2, "e2e4", outcome={"winner": 0, "ending": "mate"}), "does not fit the position"),
        (state(2, "", rules="shogi"), "exchanged"),
        (state(2, "", game=2, rules="../chess"), "is not understood"),
        (state(2, "", game=2, start="rubbish"), "cannot be right"),
        ({"type": "Refusal", "reason": "version", "version": 7}, "version 7 of the protocol, and this is version 1"),
    ],
)
def test_the_guest_checks_the_host(app, lie, complaint, problems):
    problems.expect(complaint)
    server, sockets = QWebSocketServer("", QWebSocketServer.SslMode.NonSecureMode), []
    server.listen(QHostAddress("127.0.0.1"))
    server.newConnection.connect(lambda: sockets.append(server.nextPendingConnection()))
    friends.join(app.tabs, Address("127.0.0.1", server.serverPort(), "t" * 22))
    app.wait(lambda: sockets)
    sockets[0].sendTextMessage(json.dumps(state(1, "e2e4", tags={"PotezaPlay": "version=1&first=sh"})))
    app.wait(lambda: plies(app))
    sockets[0].sendTextMessage(json.dumps(lie))
    app.wait(lambda: complaint in app.notices)
    assert plies(app) == ["e2e4"] and "first=sh" not in app.saved()


@pytest.mark.parametrize(
    "text", ["http://{}", "{}", " HTTP://{}/ \n", "Come and play: http://{}!", "<http://{}>", "http://{}?from=chat"]
)
def test_a_link_is_read_as_people_paste_it(text):
    assert find_invitation(text.format("127.0.0.1:4000/" + "aB3" * 7 + "x")) == Address(
        "127.0.0.1", 4000, "aB3" * 7 + "x"
    )


def test_the_short_code_holds_the_address_and_the_port():
    address = Address("127.0.0.1", 65_535, pin="134217727")
    assert find_invitation(address.code) == address and len(address.code) == 17
    assert not any(map(find_invitation, ["", "1. e4 e5 2. Nf3 Nc6", CHESS.start().fen(), "e4 e5 Nf3 Nc6 Bb5 a6"]))


def test_a_join_with_nobody_there_keeps_trying(app, open_window):
    link = host(app)
    app.command("Close the tab")
    bor = open_window()
    friends.join(bor.tabs, read_invitation(link))
    assert "Connecting to the host…" in bor.result
    app.command("Reopen the closed tab")
    app.press("Resume")
    join(bor, link)
    assert bor.driver.user_sides == [Side.SECOND]
