"""What a host does with visitors who break the protocol, and a guest with a host who does."""

import base64
import hashlib
import http.client
import json
import re
import socket
import time
from dataclasses import replace
from urllib.parse import urlsplit

import pytest
from PyQt6.QtNetwork import QHostAddress
from PyQt6.QtWebSockets import QWebSocket, QWebSocketServer

from frontend.game.outcome import Side
from frontend.message import PotezaError
from frontend.remote.lan import channel, hosted_game, messages, room, server, wire
from frontend.remote.lan.invitation import Address, find_invitation, read_invitation
from frontend.ui.remote import friends
from tests.helpers import CHESS
from tests.remote.helpers import Visitor, host, in_thread, join, play_by_mouse, plies

KEY = "aB3" * 14 + "x"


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
        '{"type": "Hello", "version": 2, "nonce": ""}',
    ],
)
def test_rubbish_is_refused_and_the_game_goes_on(app, link, guest, text):
    guest.socket.sendBinaryMessage(guest.seal(text.encode()))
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


@pytest.mark.parametrize("version", [1, 3])
def test_another_version_is_told_so(link, qtbot, version):
    visitor = Visitor(qtbot, link)
    visitor.send("Hello", version=version, secret=visitor.secret, token="t" * 22, name="Eva")
    assert visitor.is_refused_for() == ["version"] and visitor.heard[-1]["version"] == 2


@pytest.mark.parametrize("fields", [{"proof": "00" * 16}, {"proof": ""}, {"nonce": "zz"}, {"nonce": "00"}])
def test_a_wrong_key_gets_nothing(link, qtbot, fields):
    visitor = Visitor(qtbot, link).shake_hands(**fields)
    assert visitor.is_refused_for() == ["invitation"] and len(visitor.heard) == 1


@pytest.mark.parametrize("share", ["41", "zz", "41" + "02" * 32, "42" + "00" * 32])
def test_a_malformed_code_is_refused(link, qtbot, share):
    assert Visitor(qtbot, link).shake_hands(proof="", share=share).is_refused_for() == ["rubbish"]


def test_a_stranger_uses_up_only_their_own_tries_of_the_code(app, link, open_window, monkeypatch, problems):
    problems.expect("The invitation is wrong", "tried too often")
    right, stranger, bor = read_invitation(app.driver.remote.invitation.codes[0]), open_window(), open_window()
    with monkeypatch.context() as patch:
        patch.setattr(QWebSocket, "peerAddress", lambda socket: QHostAddress("127.0.0.2"))
        friends.join(stranger.tabs, replace(right, pin="1"))
        for _ in range(server.CODE_TRIES_AT_ONCE):
            stranger.wait(lambda: "The invitation is wrong" in stranger.notices)
            stranger.press("Try again")
        stranger.wait(lambda: "tried too often from your address" in stranger.notices)
    assert app.driver.prompt is None
    friends.join(bor.tabs, right, "Bor")
    app.wait(lambda: "“Bor” has typed your short code" in app.notices)


def test_pings_that_are_never_read_end_the_connection(app, link, guest, qtbot, monkeypatch):
    """The silence that would end it otherwise never comes."""
    monkeypatch.setattr(messages, "SILENCE_SECONDS", 10**6)
    upgrade = "GET /ws HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    upgrade += f"Sec-WebSocket-Key: {'A' * 22}==\r\nSec-WebSocket-Version: 13\r\n\r\n"

    def ping():
        with socket.create_connection(("127.0.0.1", urlsplit(link).port)) as pinger:
            pinger.sendall(upgrade.encode())
            assert b" 101 " in pinger.recv(999)
            with pytest.raises(ConnectionError):
                for _ in range(60):
                    pinger.sendall((b"\x89\xfd\0\0\0\0" + b"p" * 125) * 8000)

    in_thread(qtbot, ping)
    assert goes_on(app, link, guest)


def test_a_guest_leaves_a_host_that_floods_it_even_if_no_timer_fires(app, qtbot, monkeypatch):
    monkeypatch.setattr(messages, "SILENCE_SECONDS", 10**6)
    monkeypatch.setattr(wire, "_CHECK_MS", 10**9)

    def ping():
        with listener.accept()[0] as pinger:
            key = re.search(rb"(?i)Sec-WebSocket-Key: (\S+)", pinger.recv(9999))[1]
            accept = base64.b64encode(hashlib.sha1(key + b"258EAFA5-E914-47DA-95CA-C5AB0DC85B11").digest())
            upgrade = b"HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: "
            pinger.sendall(upgrade + accept + b"\r\n\r\n")
            assert pinger.recv(1) == b"\x81"  # The guest's greeting begins, so it has accepted the upgrade.
            with pytest.raises(ConnectionError):
                for _ in range(60):
                    pinger.sendall((b"\x89\x7d" + b"p" * 125) * 8000)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        friends.join(app.tabs, Address("127.0.0.1", listener.getsockname()[1], KEY))
        in_thread(qtbot, ping)


def test_watchers_get_no_chat_and_their_link_no_seat(app, link, guest, qtbot):
    for_watchers = app.driver.remote.invitation.for_watchers
    watchers = [Visitor(qtbot, link).hello(), Visitor(qtbot, for_watchers).hello(secret=guest.secret)]
    guest.act("Chat", text="Between us")
    guest.act("Move", ply=1, move="e7e5")
    guest.wait(lambda: all(one.moves == ["e2e4", "e7e5"] for one in watchers))
    assert "Between us" in str(guest.heard) and "Between us" not in str([one.heard for one in watchers])
    guest.socket.close()
    app.wait(lambda: "Eva is not connected" in app.result)
    app.press("Free the seat")
    late = Visitor(qtbot, for_watchers).hello()
    assert (late.state["side"], late.state["may_sit"]) == (None, False) and link[-43:] not in str(late.heard)
    guest.wait(lambda: watchers[0].state["may_sit"])


@pytest.mark.parametrize("origin", ["http://127.0.0.1:1", "null", "https://example.invalid"])
def test_a_page_from_another_origin_cannot_connect(link, qtbot, origin):
    assert Visitor(qtbot, link, origin).is_closed
    assert Visitor(qtbot, link, link.rpartition("/")[0]).hello(name="Eva").state


def get(qtbot, link, target, **headers):
    def ask():
        connection = http.client.HTTPConnection("127.0.0.1", urlsplit(link).port)
        connection.request("GET", target, headers=headers)
        response = connection.getresponse()
        return response.status, response.read().decode(), response.headers

    return in_thread(qtbot, ask)


def test_only_the_page_is_served(link, guest, qtbot):
    status, page, headers = get(qtbot, link, "/", **{"Accept-Language": "de, sl-SI;q=0.8"})
    assert status == 200 and 'lang="sl"' in page and len(page) < 60_000 and "://" not in page.replace("ws://$", "")
    assert f"connect-src ws://{urlsplit(link).netloc};" in headers["Content-Security-Policy"]
    for odd in ("[::1]:80", "x; script-src *"):
        assert "connect-src ws:; form-action" in get(qtbot, link, "/", Host=odd)[2]["Content-Security-Policy"]
    for target in ("/game", "/index.html", "/ws", "/page.js", "/../../pyproject.toml", f"/{link[-43:]}"):
        assert get(qtbot, link, target)[0] == 404
    status, text, _ = get(qtbot, link, "/" + "t" * 22)
    assert status == 410 and "from an older Poteza" in text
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
def test_a_slow_link_costs_only_what_is_past_the_allowance(qapp, claimed, charged):
    table = messages.Table(1, "chess", CHESS.start().fen(), "60", ("", ""))
    game = hosted_game.HostedGame(table, Side.SECOND)
    game.set_present((True, True))
    for ply, move in enumerate(["e2e4", "e7e5", "g1f3"]):
        game.act(Side(ply % 2), messages.Move(ply, 1, ply, move), 0)
    before = game.game.head.parent.notes.clock
    game._time._seconds += 5
    game.act(Side.SECOND, messages.Move(3, 1, 3, "b8c6", claimed), 0)
    assert before - game.table.clocks[1] == pytest.approx(charged, abs=0.06)


@pytest.mark.parametrize("is_link_dropped", [False, True])
def test_a_stalled_host_costs_the_guest_no_time(app, guest, monkeypatch, is_link_dropped):
    """The stall is longer than the guest's whole clock, and the host's timers fire before it reads anything."""
    game, real = app.driver.session.room._game, time.perf_counter
    monkeypatch.setattr(messages, "SILENCE_SECONDS", 10**6)
    monkeypatch.setattr(time, "perf_counter", lambda: real() + 400)
    before = guest.state["table"]["clocks"][1]
    game._referee._check_flag()
    if is_link_dropped:
        guest.socket.close()
        app.wait(lambda: "Eva is not connected" in app.result)
    else:
        guest.act("Move", ply=1, move="e7e5", seconds=0.1)
    assert game.table.outcome is None and before - game.table.clocks[1] < 100


def test_a_silent_guest_is_shown_as_away(app, guest, monkeypatch):
    monkeypatch.setattr(messages, "SILENCE_SECONDS", 0)
    app.driver.session.room.beat()
    app.wait(lambda: "Eva is not connected" in app.result)
    assert not app.driver.is_clock_running


@pytest.fixture
def false_host(app):
    """Yields the host's end of a connection from the window, and the window's first message."""
    listener, sockets, heard = QWebSocketServer("", QWebSocketServer.SslMode.NonSecureMode), [], []

    def accept():
        sockets.append(listener.nextPendingConnection())
        sockets[-1].textMessageReceived.connect(heard.append)

    listener.listen(QHostAddress("127.0.0.1"))
    listener.newConnection.connect(accept)
    friends.join(app.tabs, Address("127.0.0.1", listener.serverPort(), KEY))
    app.wait(lambda: heard)
    yield sockets[0], heard[0]
    listener.close()


def state(revision, moves, **table):
    fields = {"game": 1, "rules": "chess", "start": CHESS.start().fen(), "control": "", "names": ["Eva", "Bor"]}
    fields |= {"moves": [{"move": move} for move in moves.split()]} | table
    rest = {"key": "", "side": 1, "handled": 0, "has_guest": True, "present": [True, True], "running": None}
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
        (state(2, "e2e4") | {"key": "short"}, "is not understood"),
    ],
)
def test_the_guest_checks_the_host(app, false_host, lie, complaint, problems):
    problems.expect(complaint)
    socket, hello = false_host
    keys, opened = channel.answer_link(messages.from_visitor(hello), KEY)
    socket.sendTextMessage(messages.encode(keys))
    socket.sendBinaryMessage(opened.seal(json.dumps(state(1, "e2e4", tags={"PotezaPlay": "version=1&first=sh"}))))
    app.wait(lambda: plies(app))
    socket.sendBinaryMessage(opened.seal(json.dumps(lie)))
    app.wait(lambda: complaint in app.notices)
    assert plies(app) == ["e2e4"] and "first=sh" not in app.saved()


def test_a_guest_believes_nothing_in_the_clear_and_names_an_old_host(app, false_host, problems):
    problems.expect("version 1 of the protocol")
    socket, hello = false_host
    assert json.loads(hello).keys() == {"type", "version", "nonce", "proof", "share"}
    socket.sendTextMessage(json.dumps(state(1, "e2e4")))
    socket.sendTextMessage(json.dumps({"type": "Refusal", "reason": "version", "version": 1}))
    app.wait(lambda: "version 1 of the protocol, and this is version 2" in app.notices)
    assert app.driver.session.state is None


def test_a_guest_refuses_keys_that_were_made_for_another_greeting(app, false_host, problems):
    problems.expect("The invitation is wrong")
    recorded = channel.Greeting(Address("127.0.0.1", 1, KEY)).hello
    false_host[0].sendTextMessage(messages.encode(channel.answer_link(recorded, KEY)[0]))
    app.wait(lambda: "The invitation is wrong" in app.notices)


@pytest.mark.parametrize(
    ("text", "fault"),
    [(f"http://127.0.0.1:4000/{'t' * 22}", "from an older Poteza"), ("http://127.0.0.1:4000/#abc", "is incomplete")],
)
def test_a_link_that_cannot_work_says_why(app, text, fault):
    with pytest.raises(PotezaError, match=fault):
        read_invitation(text)
    app.commands.files.paste(text)
    assert fault in app.dialog.advice.text() and not app.dialog.confirm.isEnabled()


@pytest.mark.parametrize(
    "text", ["http://{}", "{}", " HTTP://{}/ \n", "Come and play: http://{}!", "<http://{}>", "http://{}?from=chat"]
)
def test_a_link_is_read_as_people_paste_it(text):
    for place in (f"127.0.0.1:4000/#{KEY}", f"127.0.0.1:4000#{KEY}", f"127.0.0.1:4000/?from=chat#{KEY}"):
        assert find_invitation(text.format(place)) == Address("127.0.0.1", 4000, KEY)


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
