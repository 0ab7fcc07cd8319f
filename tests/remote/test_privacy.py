"""What someone who hears the traffic between two Potezas can learn, and can do with it."""

import socket
from dataclasses import replace
from urllib.parse import urlsplit

import pytest

from frontend.remote.lan.invitation import read_invitation
from frontend.ui.remote import friends
from tests.remote.helpers import CHESS_GAME, Visitor, host, in_thread, play, play_by_mouse, plies, secrets_of
from tests.remote.relay import frames


def test_the_listener_reads_what_is_not_encrypted(app, open_relay, qtbot):
    """A visitor's frames are masked, so without this the other checks might be unable to fail."""
    relay = open_relay(host(app))
    visitor = Visitor(qtbot, relay.link)
    visitor.send("Hello", version=1, name="Črtomir", move="e2e4")
    assert visitor.is_refused_for() == ["version"] and b"e2e4" not in relay.connections[0][0]
    assert relay.finds(["Črtomir", "e2e4", "Refusal", "Anastazija"]) == ["Črtomir", "e2e4", "Refusal"]


def test_a_listener_learns_nothing_of_a_game_after_a_short_code(open_window, open_relay):
    ana, bor = open_window(), open_window()
    relay = open_relay(host(ana, name="Anastazija", tc="300"))
    code = replace(read_invitation(ana.driver.remote.invitation.codes[0]), port=relay.port).code
    friends.join(bor.tabs, read_invitation(code), "Borislav")
    ana.wait(lambda: ana.driver.prompt)
    ana.press("Accept")
    bor.wait(lambda: bor.driver.remote.has_begun)
    bor.driver.say("Srečno, prijateljica")
    ana.wait(lambda: ana.driver.remote.chat)
    bor.driver.session.link.start()  # The second connection uses the link's key, which the first has brought.
    ana.wait(
        lambda: len(relay.connections) == 2 and ana.driver.session.state.revision == bor.driver.session.state.revision
    )
    play([ana, bor], CHESS_GAME)
    bor.wait(lambda: bor.driver.outcome)
    private = ["Anastazija", "Borislav", "prijateljica", code, *secrets_of(ana), *(f'"{one}"' for one in plies(ana))]
    assert relay.finds(private) == [] and relay.check_that_only_the_handshake_is_readable() > len(plies(ana))


def test_a_recorded_connection_cannot_be_played_again(app, open_relay, qtbot):
    link = host(app)
    relay = open_relay(link)
    guest = Visitor(qtbot, relay.link).hello()
    guest.act("Chat", text="Once")
    recorded = bytes(relay.connections[0][0])

    def replay():
        with socket.create_connection(("127.0.0.1", urlsplit(link).port)) as again:
            request, gap, rest = recorded.partition(b"\r\n\r\n")
            again.sendall(request + gap)
            answer = again.recv(999)
            again.sendall(rest)
            return answer + b"".join(iter(lambda: again.recv(9999), b""))

    answers = [payload for kind, payload in frames(in_thread(qtbot, replay)) if kind == 2]
    assert len(answers) == 1 and len(answers[0]) == 1024 + 16  # This is the refusal, and no state has come before it.
    play_by_mouse(app, "e2e4")
    guest.wait(lambda: guest.moves)
    assert not guest.refusals and guest.state["watchers"] == 0 and len(guest.state["table"]["chat"]) == 1


@pytest.mark.parametrize("trick", ["repeat", "skip", "flip", "in the clear"])
def test_a_message_that_was_meddled_with_ends_the_connection(app, qtbot, trick):
    guest, resign = Visitor(qtbot, host(app)).hello(), '{"type": "Resign", "number": 1, "game": 1}'
    first, second = guest.seal(b'{"type": "Pong", "revision": 0}'), guest.seal(resign.encode())
    altered = bytes([second[0] ^ 1]) + second[1:]
    for sealed in {"repeat": [first, first, second], "skip": [second], "flip": [first, altered]}.get(trick, []):
        guest.socket.sendBinaryMessage(sealed)
    if trick == "in the clear":
        guest.socket.sendTextMessage(resign)
    assert guest.is_refused_for() == ["garbled"] and app.driver.session.room.saved.table.outcome is None
