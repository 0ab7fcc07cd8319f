"""Lichess's dead connections, pauses and refusals."""

# ruff: noqa: F811 (the fixtures are imported)

import pytest
from PyQt6.QtNetwork import QSslCertificate, QSslConfiguration, QSslSocket

from frontend.remote.lichess import api, driver, stream
from frontend.remote.lichess.terms import Terms
from tests.helpers import LONG, missing
from tests.remote.certificate import server_context
from tests.remote.helpers import play_by_mouse, plies
from tests.remote.lichess_stand_in import Lichess
from tests.remote.test_lichess import ana, bor, open_lobby, play, site, start  # noqa: F401

TOO_MANY_QUEENS = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RQBQKBQR w KQkq - 0 1"
KNIGHT_ODDS = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/R1BQKBNR w KQkq - 0 1"
STUDY = """[Event "Contents"]
[ChapterURL "https://lichess.org/study/public00/chapter1"]

{ The main line is at https://lichess.org/study/public00/chapter2 } *

[Event "Main line"]
[ChapterURL "https://lichess.org/study/public00/chapter2"]

1. e4 c5 *
"""


@pytest.fixture
def site_with_tls(tmp_path, monkeypatch):
    if not QSslSocket.supportsSsl():
        missing("needs Qt's TLS")
    site, before = Lichess(server_context(pem := tmp_path / "site.pem")), QSslConfiguration.defaultConfiguration()
    trusting = QSslConfiguration(before)
    trusting.addCaCertificates(QSslCertificate.fromData(pem.read_bytes()))
    QSslConfiguration.setDefaultConfiguration(trusting)
    monkeypatch.setenv("POTEZA_LICHESS_URL", site.url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield site
    site.close()
    QSslConfiguration.setDefaultConfiguration(before)


def begin_pause(site, user):
    site.refusals["playing"] = 429
    user.context.lichess.refresh()
    user.wait(user.context.lichess.api.pause.isActive)


def end_pause(user):
    """Ends the pause, and waits until all that has waited in it is answered."""
    lichess, answers = user.context.lichess.api, []
    lichess.ask(api.Request("GET", "/api/account"), answers.append)
    lichess.pause.start(0)
    user.wait(lambda: answers)


def test_a_silent_stream_comes_back_on_a_new_connection_and_never_by_http_2(site_with_tls, qtbot, monkeypatch):
    site, client = site_with_tls, api.Api(None, lambda: "")
    monkeypatch.setattr(stream, "_SILENCE_MS", 1000)
    client.token, game = "token_ana", site.start_game("ana", "bor")
    feed = stream.Stream(client, api.Request("GET", f"/api/board/game/stream/{game.id}"), is_urgent=True)
    with qtbot.waitSignal(feed.received, timeout=LONG):
        feed.start()
    site.lose_link()
    with qtbot.waitSignal(feed.received, timeout=LONG):
        client.ask(api.Request("POST", f"/api/board/game/{game.id}/move/e2e4"))
    qtbot.waitUntil(lambda: game.moves == ["e2e4"], timeout=LONG)
    feed.close()
    assert len(site.protocols) >= 3 and "h2" not in site.protocols


@pytest.mark.parametrize("has_arrived", [False, True])
def test_a_move_without_an_answer_is_made_exactly_once(site, ana, bor, monkeypatch, has_arrived):
    game = start(site, ana)
    play(ana, bor, game, "e2e4 e7e5")
    monkeypatch.setattr(driver, "_FIRST_TRY_MS", 500)
    if has_arrived:
        move = site.move
        monkeypatch.setattr(site, "move", lambda *arguments: site.lose_link() or move(*arguments))
    else:
        site.lose_link()
    play_by_mouse(ana, "g1f3")
    ana.wait(lambda: len(ana.driver.feed.line) == 4)
    assert game.moves == plies(ana) == ["e2e4", "e7e5", "g1f3"] and "not made" not in ana.notices
    assert site.paths().count(f"/api/board/game/{game.id}/move/g1f3") == 1


def test_a_game_goes_on_through_the_429_of_another_request(site, ana, bor):
    game = start(site, ana)
    begin_pause(site, ana)
    site.cut()
    play(ana, bor, game, "e2e4 e7e5 g1f3")
    assert ana.context.lichess.api.pause.isActive() and "Your moves go through" in ana.result


def test_offers_do_not_pile_up_in_a_pause_and_lapse_when_the_user_plays_on(site, ana, bor):
    game = start(site, ana)
    play(ana, bor, game, "e2e4 e7e5")
    begin_pause(site, ana)
    ana.command("Take back")
    play(ana, bor, game, "g1f3")
    for _ in range(3):
        ana.driver.offer_draw()
    end_pause(ana)
    assert [path.split("/")[-2] for path in site.paths() if path.endswith("/yes")] == ["draw"]


@pytest.mark.parametrize("is_cancelled", [False, True])
def test_only_the_last_wish_for_a_game_outlasts_a_pause(site, ana, is_cancelled):
    lobby = ana.context.lichess
    site.refusals["challenge_ai"] = 429
    lobby.seek(Terms(level=1))
    ana.wait(lobby.api.pause.isActive)
    for terms in (Terms(days=3, player="bor"), Terms(), Terms(level=2), Terms(level=3)):
        lobby.seek(terms)
    if is_cancelled:
        ana.press("Cancel")
    end_pause(ana)
    assert [set(game.players) for game in site.games.values()] == [{"ana", "ai3"}] * (not is_cancelled)
    assert not (site.challenges or site.seeks) and "Looking for" not in ana.notices


def test_a_challenge_can_be_accepted_only_if_its_position_can_be_played(site, ana, bor):
    def challenge(fen):
        with site.lock:
            site.challenge("bor", {"clock.limit": "600", "clock.increment": "0", "fen": fen}, "ana")
        ana.wait(lambda: "challenges you" in ana.notices)
        return [text for text, _ in ana.context.notices.current["lichess challenge"].offers]

    assert challenge(TOO_MANY_QUEENS) == ["Decline"] and "only on the site" in ana.notices
    ana.press("Decline")
    assert challenge(KNIGHT_ODDS) == ["Accept", "Decline"]
    ana.press("Accept")
    ana.wait(lambda: ana.driver.chat and ana.model.cursor.position.fen() == KNIGHT_ODDS)


@pytest.mark.parametrize("token", ["token_ana", "expired", ""])
def test_a_public_study_opens_at_its_chapter_with_any_token_and_a_private_one_is_explained(
    site, open_window, monkeypatch, problems, token
):
    problems.expect("no game or study secret00", "no chapter")
    monkeypatch.setenv("LICHESS_TOKEN", token)
    site.exports |= {"public00": STUDY, "secret00": STUDY}
    site.lacking_study_scope, site.private_studies = {"ana"}, {"secret00": "ana"}
    user = open_window()
    user.commands.files.paste("https://lichess.org/study/public00/chapter2")
    user.wait(lambda: user.movetext == "1. e4 c5 *")
    assert user.notices == ""
    user.commands.files.paste("https://lichess.org/study/secret00")
    user.wait(lambda: "or it is private. A private study needs" in user.notices)
    user.commands.files.paste("https://lichess.org/study/public00/chapter3")
    user.wait(lambda: "no chapter chapter3" in user.notices)


def test_a_private_study_opens_for_its_owner(site, ana):
    site.exports["secret00"], site.private_studies["secret00"] = STUDY.replace("public00", "secret00"), "ana"
    ana.commands.files.paste("https://lichess.org/study/secret00/chapter2")
    ana.wait(lambda: ana.movetext == "1. e4 c5 *")


def test_a_stream_that_another_program_keeps_taking_is_opened_less_and_less_often(site, ana):
    events, delays = ana.context.lichess._events, []
    events.dropped.connect(lambda: delays.append(events._retry.interval()))
    for count in range(1, 9):
        ana.wait(lambda: events.is_open)
        site.events["ana"].close()
        ana.wait(lambda count=count: len(delays) == count)
        events.start()
    assert delays == sorted(delays) and delays[-1] >= 60_000
