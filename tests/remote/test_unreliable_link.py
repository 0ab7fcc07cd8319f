"""Whatever happens to the messages or to either program, both sides end with the same legal game."""

import os
import random

import pytest
from PyQt6.QtWidgets import QApplication

from frontend.config.paths import games_folder
from frontend.config.settings import Settings
from frontend.document import my_games
from frontend.document.document import GameDocument
from frontend.document.opening import first_entry, open_game
from frontend.drawing.look import load_look
from frontend.game.clock import TimeControl
from frontend.game.outcome import Side
from frontend.game.tree import Game
from frontend.remote.driver import RemoteTag
from frontend.remote.lan import room
from frontend.remote.lan.driver import FriendDriver
from frontend.remote.lan.hosting import HostSession, HostTerms, host_seat
from frontend.remote.lan.invitation import new_secret
from frontend.remote.lan.links import Link
from frontend.remote.lan.page_content import PageContent
from frontend.remote.lan.record import Seat, SeatFile
from frontend.remote.lan.session import Session
from frontend.rules import rules_for
from frontend.rules.files import open_source
from frontend.text.notation import Notation
from tests.helpers import CHESS

SEEDS = int(os.environ.get("SEEDS", "12"))
GUEST_CLOSES_BEFORE_THE_FIRST_ANSWER = 19


class Peer:
    def __init__(self, link):
        self.link = link

    def send(self, text):
        if self.link.peer is self:
            self.link.in_flight.append((self.link.received.emit, text))

    def close(self):
        if self.link.peer is self:
            self.link.cut()


class UnreliableLink(Link):
    """Messages wait here until the test delivers, drops or repeats them. They outlast their connection."""

    def __init__(self, host):
        super().__init__()
        self.host, self.peer, self.in_flight = host, None, []

    def start(self):
        if self.peer is None:
            self.peer, self.room = Peer(self), self.host.session.room
            self.room.enter(self.peer)
            self.room.vouch(self.peer, room.Ticket.LINK)
            self.opened.emit()

    def send(self, text):
        if self.peer:
            self.in_flight.append((lambda text: self.peer and self.room.receive(self.peer, text), text))

    def stop(self):
        if peer := self.peer:
            self.peer = None
            self.room.leave(peer)

    def cut(self):
        self.stop()
        self.dropped.emit()


class Program:
    """One side, as far as it does not need a window."""

    def __init__(self, seat, new_session):
        self.new_session = new_session
        file = SeatFile.new(seat)
        file.save(seat)
        file.release()
        self.key = file.key

    def start(self):
        file = SeatFile(self.key)
        tagged = (path for path in my_games.unfinished_games() if self.key in my_games.own_tag(path, "PotezaPlay"))
        path = next(tagged, games_folder() / file.seat.file)
        self.session = self.new_session(file)
        if path.is_file():
            source = open_source(path)
            document, _, tag = open_game(source, first_entry(source))
            assert not tag or RemoteTag.read(tag).side is file.seat.side
            self.take(FriendDriver(document, self.session, 1, file.seat.side))
        else:
            self.take(FriendDriver(GameDocument(Game(CHESS.start())), self.session, 0, None))

    def take(self, driver):
        self.driver = driver
        driver.succeeded.connect(self.take)
        driver.begin()

    def kill(self):
        """Nothing more reaches the disk or the other side."""
        storage = self.driver.document.storage
        self.session.file.save = lambda seat: None
        storage._task.finish()
        storage._begin = lambda: None
        storage._timer.stop()
        self.driver.close()

    def act(self, rng, may_end):
        driver, roll = self.driver, rng.random()
        assert not self.session.failure, self.session.failure
        if driver.outcome or not driver.user_sides:
            return
        if driver.prompt:
            refuses_draw = "draw" in str(driver.prompt.message) and not may_end
            driver.prompt.choices[refuses_draw or roll < 0.3][1]()
        elif roll < 0.8 and driver.can_move and (gestures := driver.position.gestures()):
            driver.submit_move(rng.choice(gestures).move)
        elif 0.8 <= roll < 0.87 and driver.can("play.take_back"):
            driver.take_back()
        elif 0.87 <= roll < 0.92:
            driver.offer_draw()
        elif 0.92 <= roll < 0.95:
            driver.say("hello")
        elif roll > 0.97 and may_end:
            driver.resign()

    def stored(self):
        self.driver.document.storage.flush()
        game = next(open_source(self.driver.document.storage.path).readings()).game
        assert all(len(node.children) < 2 for node in game.main_line)
        return [node.position.move for node in game.end.path()], game.tags["Result"]


@pytest.mark.parametrize("seed", sorted({*range(SEEDS), GUEST_CLOSES_BEFORE_THE_FIRST_ANSWER}))
def test_both_sides_end_with_the_same_game(qapp, monkeypatch, seed):
    rng, game = random.Random(seed), ("chess", "chess", "shogi")[seed % 3]
    if game == "shogi":
        pytest.importorskip("rsshogi")
    monkeypatch.setattr(room, "MESSAGES_AT_ONCE", 10**9)
    monkeypatch.setattr(room.messages, "SILENCE_SECONDS", 10**6)
    page = PageContent(lambda rules: load_look(Settings(), rules), Notation(Settings()))
    terms = HostTerms(rules_for(game).start(), rng.choice(list(Side)), TimeControl(3600), "Ana", "127.0.0.1")
    seat = host_seat(terms)
    host = Program(seat, lambda file: HostSession(file, page))
    guest = Program(Seat(seat.address, new_secret(), "Bor"), lambda file: Session(file, UnreliableLink(host)))
    host.start()
    guest.start()
    for step in range(4000):
        is_calm, link, roll = step > 900, guest.session.link, rng.random()
        if host.driver.outcome and guest.driver.outcome:
            break
        if roll < 0.3:
            rng.choice((host, guest)).act(rng, may_end=step > 600)
        elif roll < 0.9 and link.in_flight:
            index = 0 if is_calm or rng.random() < 0.7 else rng.randrange(len(link.in_flight))
            deliver, text = link.in_flight[index] if rng.random() < 0.1 else link.in_flight.pop(index)
            if is_calm or rng.random() > 0.15:
                deliver(text)
        elif roll < 0.98 or is_calm:
            link.start()
            host.session.room.beat() if len(link.in_flight) < 5 else None
        elif roll < 0.986:
            link.cut()
        else:
            victim = rng.choice((host, guest))
            link.cut()
            victim.kill()
            victim.start()
        QApplication.processEvents()
    assert host.driver.outcome and host.driver.outcome == guest.driver.outcome
    moves, result = host.stored()
    assert (moves, result) == guest.stored() and result == host.driver.outcome.result
    assert moves == [one.move for one in host.session.room.saved.table.moves]
    assert len(my_games.saved_games()) == 2
    for program in (host, guest):
        program.driver.close()
