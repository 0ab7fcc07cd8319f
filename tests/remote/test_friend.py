"""Two windows play each other."""

from urllib.parse import urlsplit

import pytest
from PyQt6 import sip
from PyQt6.QtCore import Qt
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication

from frontend.config import settings as keys
from frontend.config.i18n import say
from frontend.game.outcome import Side
from frontend.message import PotezaError
from frontend.play.driver import Phase
from frontend.play.setup import Seat, Setup
from frontend.protocols.messages import Limit
from frontend.remote.http_server import HttpServer
from frontend.remote.lan import hosting
from frontend.remote.lan.hosting import HostTerms
from frontend.rules.files import open_source
from frontend.ui.remote import friends
from tests.helpers import CHESS
from tests.remote.helpers import (
    CHESS_GAME,
    EMOJI,
    FAMILY,
    SHOGI_GAME,
    agree,
    forget_seats,
    host,
    join,
    listens,
    play,
    play_by_mouse,
    plies,
)


@pytest.mark.parametrize(("game", "moves", "tc"), [("chess", CHESS_GAME, "300+2"), ("shogi", SHOGI_GAME, "60b30")])
def test_a_whole_game_by_mouse_is_on_both_disks(pair, game, moves, tc):
    if game == "shogi":
        pytest.importorskip("rsshogi")
    ana, bor = pair(game=game, tc=tc)
    assert (ana.model.flipped, bor.model.flipped) == (False, True)
    play([ana, bor], moves)
    for user, headline in ((ana, "You won!"), (bor, "You lost")):
        user.wait(lambda user=user: user.driver.phase is Phase.OVER and "PotezaPlay" not in user.saved())
        assert user.side.banner.headline.text() == headline
        stored = next(open_source(user.storage.path).readings()).game
        assert [node.position.move for node in stored.end.path()] == moves.split()
        assert [stored.tags[name] for name in (*stored.rules.side_names, "Result")] == ["Ana", "Bor", "1-0"]
        assert user.action("Review").isEnabled()
    assert len(list(ana.storage.path.parent.glob("[!.]*"))) == 2


def test_hosting_and_joining_through_the_dialogs(open_window):
    ana, bor = open_window(), open_window()
    ana.context.settings[keys.REMOTE_BIND] = "127.0.0.1"
    ana.command("Play a friend…")
    ana.dialog.name.setText("Ana")
    ana.dialog.game.setCurrentText("Chess960")
    ana.dialog.side.setCurrentIndex(1)
    ana.press("Invite")
    ana.wait(lambda: ana.side.pane and ana.side.pane.isVisible())
    card = ana.side.pane
    assert not card.rect().translated(card.mapTo(ana.window, card.rect().topLeft())).intersects(ana.board.geometry())
    assert not ana.driver.can_move and ana.model.may_help
    ana.press("Copy")
    bor.command("Paste a position, a game or moves")
    assert bor.dialog.invitation.text() == QApplication.clipboard().text() == card.link.text()
    bor.press("Join")
    ana.wait(lambda: not card.isVisible() and bor.driver.can_move and bor.driver.user_sides)
    assert bor.model.game.root.position.fen() == ana.model.game.root.position.fen()
    assert bor.model.rules.name == "chess960"
    assert (ana.model.flipped, bor.model.flipped, len(bor.titles)) == (True, False, 1)


@pytest.mark.parametrize("answer", ["Accept", "Decline"])
def test_the_short_code_needs_consent(open_window, answer, problems):
    problems.expect(*["The host has not let you in."] * (answer == "Decline"))
    ana, bor = open_window(), open_window()
    host(ana)
    bor.command("Join a friend…")
    bor.dialog.invitation.setText(ana.side.pane.code.text().lower().replace("-", " ").replace("0", "o"))
    bor.dialog.name.setText("<b>Bor</b>")
    bor.press("Join")
    ana.wait(lambda: "“<b>Bor</b>” has typed your short code" in ana.notices and "let you in" in bor.result)
    assert not ana.driver.remote.has_begun
    ana.press(answer)
    if answer == "Accept":
        bor.wait(lambda: bor.driver.remote.has_begun)
        play([ana, bor], "e2e4 e7e5")
        assert '[Black "<b>Bor</b>"]' in ana.saved()
    else:
        bor.wait(lambda: "The host has not let you in." in bor.notices)


def test_premove_take_back_draw_and_rematch(pair):
    ana, bor = pair(tc="300")
    bor.drag("e7e5")
    play_by_mouse(ana, "e2e4")
    ana.wait(lambda: plies(ana) == ["e2e4", "e7e5"])
    play([ana, bor], "g1f3")
    agree(bor, "Take back", ana, "Decline")
    bor.wait(lambda: "Ana has declined." in bor.result)
    play([ana, bor], "b8c6")
    agree(ana, "Take back", bor)
    ana.wait(lambda: len(plies(ana)) == len(plies(bor)) == 2)
    play([ana, bor], "f1c4")
    agree(ana, "Offer draw", bor)
    ana.wait(lambda: ana.driver.outcome and bor.driver.outcome)
    assert "Nf3" not in ana.saved() + bor.saved()
    first = bor.storage
    agree(bor, "Rematch", ana)
    ana.wait(lambda: len(ana.titles) == len(bor.titles) == 2)
    assert ana.titles == bor.titles == ["Ana – Bor  ½–½", "Bor – Ana"]
    assert (ana.model.flipped, bor.model.flipped) == (True, False)
    play([ana, bor], "d2d4")
    ana.command("Resign")
    ana.press("Resign", ana.side.notices)
    bor.wait(lambda: bor.driver.outcome)
    assert '[Result "1-0"]' in bor.saved() and "PotezaPlay" not in first.path.read_text("utf-8")
    ana.tabs.close_tab(ana.tabs.all[0])
    assert listens(ana.link)


def test_the_flag_falls_at_the_host(pair):
    ana, bor = pair(tc="0.3")
    ana.drag("e2e4")
    play_by_mouse(bor, "e7e5")
    bor.wait(lambda: bor.driver.outcome and ana.driver.outcome)
    assert ana.driver.outcome == bor.driver.outcome and "time" in bor.result


def test_chat_is_plain_text_and_stays_out_of_the_file(pair, open_window):
    ana, bor = pair()
    entry = bor.panel("chat").entry
    entry.setText("<img src=x> {srečno} &amp;")
    QTest.keyClick(entry, Qt.Key.Key_Return)
    ana.wait(lambda: ana.panel("chat").lines.toPlainText() == "Bor: <img src=x> {srečno} &amp;")
    ana.side.panels.open("")
    bor.driver.say("Še enkrat")
    ana.wait(lambda: "Bor: Še enkrat" in ana.notices)
    play([ana, bor], "e2e4")
    secrets = ana.link.partition("#")[2], ana.driver.session.file.seat.secret, bor.driver.session.file.seat.secret
    assert not [word for word in (*secrets, "srečno") if word in ana.saved() + bor.saved()]


def test_chat_does_not_cover_an_offer_in_a_low_window(pair):
    ana, bor = pair()
    bor.window.resize(720, 450)
    bor.side.panels.open("")
    ana.command("Offer draw")
    ana.driver.say("Well?")
    bor.wait(lambda: "Ana: Well?" in bor.notices)
    bor.press("Accept")
    ana.wait(lambda: ana.driver.outcome)


def test_a_third_visitor_watches(pair, open_window, home):
    ana, bor = pair()
    play([ana, bor], "e2e4")
    eva = open_window()
    eva.wait_for_disk()
    ana.wait_for_disk()
    forget_seats(home)
    join(eva, ana.link, "Eva")
    play([ana, bor, eva], "e7e5")
    assert not eva.driver.can_move and not eva.driver.can_premove and "You are watching." in eva.result
    assert ana.driver.remote.watchers == 1 and eva.storage.path is None


def test_no_tab_helps_until_both_agree(open_window, problems):
    problems.expect("tables are off while you play a friend")
    ana, bor = open_window(), open_window()
    ana.type("d4")
    study = ana.tab
    ana.side.panels.open("book")
    ana.command("Analyse")
    against_engine = ana.tabs.new_game(CHESS.start(), Setup((Seat(), Seat("Pogon")), Limit(depth=1)), may_reuse=False)
    link = host(ana)
    game = ana.tab
    ana.tabs.show_tab(study)
    ana.wait(lambda: ana.context.engine_service.has_loans)
    join(bor, link)
    ana.wait(lambda: not ana.context.engine_service.has_loans)
    for tab in (study, against_engine, game):
        ana.tabs.show_tab(tab)
        assert "off while you play a friend" in ana.notices
        assert not [name for name in ("Analyse", "Hint", "Review", "Show the threat") if ana.action(name).isEnabled()]
    ana.tabs.show_tab(against_engine)
    ana.drag("e2e4")
    ana.wait(lambda: ana.driver.prompt)
    assert ana.moves == ["e4"] and "off while you play" in say(ana.driver.prompt.message)
    ana.tabs.show_tab(study)
    assert not ana.panel("book").moves and "off while you play" in ana.panel("book").status.text()
    ana.tabs.show_tab(game)
    agree(bor, "Ask to allow help", ana)
    ana.wait(lambda: ana.action("Analyse").isEnabled() and bor.action("Analyse").isEnabled())
    assert "off while" not in ana.notices


def test_a_closed_tab_stops_listening_and_the_game_can_be_resumed(pair):
    ana, bor = pair(tc="300")
    play([ana, bor], "e2e4 e7e5")
    ana.command("Close the tab")
    assert not listens(ana.link) and ana.model.may_help
    bor.wait(lambda: "The host has closed the game." in bor.result)
    assert not bor.driver.is_clock_running
    ana.command("Reopen the closed tab")
    assert ana.driver.phase is Phase.PAUSED and not listens(ana.link)
    ana.press("Resume")
    play([ana, bor], "g1f3 b8c6")
    bor.command("Close the tab")
    ana.wait(lambda: "Bor is not connected" in ana.result)
    join(bor, ana.link)
    play([ana, bor], "f1b5 a7a6")
    bor.wait_for_disk()
    assert len(list(ana.storage.path.parent.glob("[!.]*"))) == 2


def test_a_game_whose_host_has_gone_can_be_given_up(pair):
    ana, bor = pair(side=Side.SECOND)
    play([ana, bor], "e2e4")
    ana.command("Close the tab")
    bor.wait(lambda: not bor.driver.session.is_connected)
    bor.press("Stop playing")
    assert bor.model.may_help and bor.driver.phase is Phase.STUDY
    assert "PotezaPlay" not in bor.saved() and "1. e4" in bor.saved()


def test_an_absent_guests_seat_can_be_freed(pair, open_window, home):
    ana, bor = pair()
    play([ana, bor], "e2e4")
    bor.command("Close the tab")
    forget_seats(home)
    ana.wait(lambda: "Bor is not connected" in ana.result)
    ana.press("Free the seat")
    join(bor, ana.link, "Bor")
    play([ana, bor], "c7c5")


def resign(loser, winner):
    loser.command("Resign")
    loser.press("Resign", loser.side.notices)
    loser.wait(lambda: loser.driver.outcome and winner.tabs.all[0].model.driver.outcome)


def test_a_new_game_leaves_a_remote_game_without_moves_alone(pair):
    ana, bor = pair()
    ana.command("New game…")
    ana.press("Play", ana.dialog)
    assert len(ana.titles) == 2 and listens(ana.link)
    ana.tabs.cycle(1)
    play([ana, bor], "e2e4")


def test_a_finished_game_cannot_be_undone_and_playing_on_keeps_the_link(pair):
    ana, bor = pair()
    play([ana, bor], "e2e4 e7e5")
    resign(bor, ana)
    assert not ana.action("Undo").isEnabled()
    ana.command("Play on from here…")
    ana.press("Play", ana.dialog)
    assert len(ana.titles) == 2 and listens(ana.link)


def test_analysis_made_after_stopping_survives_going_on(pair):
    ana, bor = pair()
    play([ana, bor], "e2e4 e7e5")
    ana.command("Close the tab")
    bor.wait(lambda: not bor.driver.session.is_connected)
    bor.press("Stop playing")
    bor.type("Nf3 Nc6")
    ana.command("Reopen the closed tab")
    ana.press("Resume")
    join(bor, ana.link)
    play([ana, bor], "f2f4")
    assert [node.position.move for node in bor.model.game.end.path()] == ["e2e4", "e7e5", "f2f4"]
    assert "2. Nf3 Nc6" in bor.movetext and len(bor.titles) == 1


def test_only_a_finished_game_gives_up_its_port(pair):
    ana, bor = pair()
    terms = HostTerms(CHESS.start(), Side.FIRST, bind="127.0.0.1", port=urlsplit(ana.link).port)
    with pytest.raises(PotezaError, match="another tab"):
        friends.host(ana.tabs, terms)
    play([ana, bor], "e2e4")
    resign(bor, ana)
    assert urlsplit(friends.host(ana.tabs, terms).invitation.links[0]).port == terms.port and len(ana.titles) == 2


@pytest.mark.parametrize("act", [lambda driver: driver.offer_draw(), lambda driver: driver.say("Hello")])
def test_a_hidden_tab_shows_an_offer_or_a_line_of_chat(pair, act):
    ana, bor = pair()
    play([ana, bor], "e2e4")
    ana.command("New tab")
    assert "●" not in ana.titles[0]
    act(bor.driver)
    ana.wait(lambda: "●" in ana.titles[0])


def test_freeing_the_seat_does_not_allow_help(pair):
    ana, bor = pair()
    play([ana, bor], "e2e4")
    bor.command("Close the tab")
    ana.wait(lambda: not all(ana.driver.session.state.present))
    ana.press("Free the seat")
    ana.wait(lambda: ana.driver.remote.is_waiting_for_guest)
    assert not ana.model.may_help


def test_a_premove_does_not_outlast_a_take_back(pair):
    ana, bor = pair()
    play([ana, bor], "e2e4 e7e5")
    bor.drag("a7a6")
    agree(ana, "Take back", bor)
    bor.wait(lambda: plies(bor) == [])
    play([ana, bor], "d2d4 d7d5")
    assert plies(ana) == ["d2d4", "d7d5"]


def test_an_offer_that_lapses_or_is_refused_says_so(pair):
    ana, bor = pair()
    play([ana, bor], "e2e4")
    ana.command("Offer draw")
    bor.wait(lambda: bor.driver.prompt)
    play([ana, bor], "e7e5")
    ana.wait(lambda: ana.result == bor.result == "The offer of a draw has lapsed.")
    bor.command("Take back")
    ana.wait(lambda: ana.driver.prompt)
    play([ana, bor], "g1f3")
    ana.wait(lambda: ana.result == bor.result == "The request to take a move back has lapsed.")
    agree(bor, "Offer draw", ana, "Decline")
    bor.wait(lambda: bor.result == "Ana has declined.")
    bor.command("Offer draw")
    bor.wait(lambda: "You can ask again after the next move." in bor.result)
    play([ana, bor], "b8c6")
    ana.wait(lambda: ana.result == bor.result == "")


def test_emoji_cross_whole_and_the_limit_cuts_between_them(pair):
    ana, bor = pair()
    entry = bor.panel("chat").entry
    for typed, arrives in ((EMOJI, EMOJI), ("😀" * 200, "😀" * 200), ("a" + FAMILY * 40, "a" + FAMILY * 28)):
        entry.setText(typed)
        QTest.keyClick(entry, Qt.Key.Key_Return)
        ana.wait(lambda arrives=arrives: ana.panel("chat").lines.toPlainText().endswith(f"Bor: {arrives}"))


def test_a_freed_seat_is_offered_to_a_watcher_and_not_given(pair, open_window, home):
    ana, bor = pair()
    play([ana, bor], "e2e4")
    eva = open_window()
    bor.wait_for_disk()
    bor.driver.session.link.stop()
    forget_seats(home)
    join(eva, ana.link, "Eva")
    ana.press("Free the seat")
    eva.wait(lambda: "The seat is free." in eva.result)
    eva.driver.session.link.start()
    revision = eva.driver.session.state.revision
    eva.wait(lambda: eva.driver.session.state.revision > revision)
    assert ana.driver.remote.is_waiting_for_guest
    eva.press("Take the seat")
    eva.wait(lambda: eva.driver.user_sides)
    play([ana, eva], "c7c5")
    assert '[Black "Eva"]' in eva.saved() and "1. e4 c5" in eva.saved()
    own = bor.storage
    bor.driver.session.link.start()
    bor.wait(lambda: bor.result == "You are watching." and "PotezaPlay" not in own.path.read_text("utf-8"))
    assert "1. e4 *" in own.path.read_text("utf-8") and bor.model.may_help


@pytest.fixture
def two_addresses(monkeypatch):
    """Gives the computer two addresses, and returns those that are listened on. Each really is 127.0.0.1."""
    asked, listen = {}, HttpServer.listen

    def stand_in(server, address, port):
        listen(server, "127.0.0.1", port)
        asked[server] = address

    monkeypatch.setattr(hosting, "own_hosts", lambda: ["127.0.0.2", "127.0.0.3"])
    monkeypatch.setattr(HttpServer, "listen", stand_in)
    return lambda: [address for server, address in asked.items() if not sip.isdeleted(server) and server.port]


def test_a_host_listens_only_on_the_address_in_the_invitation(app, two_addresses):
    friends.host(app.tabs, HostTerms(CHESS.start(), Side.FIRST))
    app.wait(lambda: app.side.pane and app.side.pane.isVisible())
    card = app.side.pane
    assert "//127.0.0.2:" in card.link.text() and two_addresses() == ["127.0.0.2"]
    card.address.activated.emit(1)
    assert "//127.0.0.3:" in card.link.text() and two_addresses() == ["127.0.0.3"]


def test_a_resumed_game_heeds_the_setting_and_then_the_option(pair, two_addresses):
    ana, bor = pair()
    play([ana, bor], "e2e4")
    ana.command("Close the tab")
    ana.context.settings[keys.REMOTE_BIND] = "127.0.0.3"
    ana.command("Reopen the closed tab")
    ana.press("Resume")
    assert two_addresses() == ["127.0.0.3"]
    link = friends.host_or_go_on(ana.tabs, friends.HostRequest(bind="127.0.0.2"))
    assert two_addresses() == ["127.0.0.2"] and link == ana.link.replace("127.0.0.1", "127.0.0.2")
    bor.wait(lambda: bor.driver.session.is_connected and bor.driver.can_move)
    play([ana, bor], "e7e5")
