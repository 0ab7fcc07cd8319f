"""The window plays on a stand-in Lichess. Its opponent is berserk, Lichess's own Python client."""

import urllib.request
from concurrent.futures import ThreadPoolExecutor

import keyring
import pytest
from keyring.backend import KeyringBackend
from PyQt6.QtCore import Qt
from PyQt6.QtGui import QDesktopServices
from PyQt6.QtTest import QTest

from frontend.config import settings as keys
from frontend.game.outcome import Ending, Outcome, Side
from frontend.message import PotezaError
from frontend.play.driver import Phase
from frontend.remote.lichess import api
from frontend.remote.lichess.site import Page, find_page
from frontend.remote.lichess.terms import Terms
from tests.helpers import public
from tests.remote.helpers import CHESS_GAME, in_thread, play_by_mouse, plies
from tests.remote.lichess_stand_in import Lichess

berserk = pytest.importorskip("berserk")
schemas = pytest.importorskip("tests.remote.lichess_schemas")
CASTLING = "r3k2r/pppppppp/8/8/8/8/PPPPPPPP/R3K2R w KQkq - 0 1"


class MemoryKeyring(KeyringBackend):
    priority = 1

    def __init__(self):
        self.stored = {}

    def get_password(self, service, name):
        return self.stored.get(name)

    def set_password(self, service, name, password):
        self.stored[name] = password

    def delete_password(self, service, name):
        del self.stored[name]


@pytest.fixture
def ring():
    before = keyring.get_keyring()
    keyring.set_keyring(memory := MemoryKeyring())
    yield memory.stored
    keyring.set_keyring(before)


@pytest.fixture
def site(monkeypatch):
    site = Lichess()
    monkeypatch.setenv("POTEZA_LICHESS_URL", site.url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield site
    site.close()
    if schemas.SPEC.exists():
        schemas.validate_all(site)


@pytest.fixture
def bor(site):
    return berserk.Client(berserk.TokenSession("token_bor"), base_url=site.url)


def open_lobby(user):
    user.command("Play on Lichess…")
    user.wait(lambda: not user.context.lichess.login.is_busy)
    return user.dialog


@pytest.fixture
def ana(site, open_window, monkeypatch):
    """Logged in, with the dialog closed."""
    monkeypatch.setenv("LICHESS_TOKEN", "token_ana")
    user = open_window()
    open_lobby(user).reject()
    user.wait(lambda: "ana" in site.events)
    return user


def start(site, ana, players=("ana", "bor"), **terms):
    with site.lock:
        game = site.start_game(*players, **terms)
    ana.wait(lambda: ana.driver.chat and ana.driver.feed.id == game.id)
    return game


def play(ana, bor, game, moves):
    for move in moves.split():
        count = len(game.moves)
        is_ours = ana.driver.head.position.side in ana.driver.user_sides
        play_by_mouse(ana, move) if is_ours else bor.board.make_move(game.id, move)
        ana.wait(lambda count=count: len(ana.driver.feed.line) == count + 2)


def test_the_schemas_would_catch_a_wrong_answer(site, bor):
    public("lichess/spec")
    assert bor.account.get()["username"] == "Bor"
    asked, status, body = site.answered[0]
    with pytest.raises(schemas.jsonschema.ValidationError):
        schemas.validate_answer(asked, status, body | {"id": 7})


def test_login_through_the_browser_is_remembered_for_its_address(site, open_window, ring, home, qtbot, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toEncoded().data().decode()) or True)
    ana = open_window()
    ana.context.settings[keys.CONTACT] = "ana@example.invalid"
    dialog = open_lobby(ana)
    assert site.asked == []
    ana.press("Log in through the browser")
    callback = ana.context.lichess.login.browser._common["redirect_uri"]
    with pytest.raises(urllib.error.HTTPError):
        in_thread(qtbot, lambda: urllib.request.urlopen(f"{callback}?code=stolen&state=wrong"))
    assert b"go back to Poteza" in in_thread(qtbot, lambda: urllib.request.urlopen(opened[0]).read())
    ana.wait(lambda: ring == {site.url: "lio_issued"} and dialog.status.text() == "Logged in as Ana.")
    assert site.asked[-1].headers["User-Agent"].lower() == "poteza/0.1.0 (ana@example.invalid)"
    dialog.reject()
    ana.window.close()
    assert not [path for path in home.rglob("*") if path.is_file() and b"lio_issued" in path.read_bytes()]

    other = Lichess()
    monkeypatch.setenv("POTEZA_LICHESS_URL", other.url)
    assert "log in" in open_lobby(open_window()).status.text() and other.asked == []
    other.close()
    monkeypatch.setenv("POTEZA_LICHESS_URL", site.url)
    again = open_window()
    assert open_lobby(again).status.text() == "Logged in as Ana."
    again.press("Log out")
    again.wait(lambda: not ring and "ana" not in site.tokens.values())


def test_a_pasted_token_without_a_keyring(site, open_window, problems):
    problems.expect("This is not a token.", "does not accept the login")
    ana = open_window()
    dialog = open_lobby(ana)
    for token, words in (
        ("two words", "This is not a token"),
        ("lip_wrong", "does not accept"),
        (" token_ana\n", "no keyring"),
    ):
        dialog.token.setText(token)
        QTest.keyClick(dialog.token, Qt.Key.Key_Return)
        assert dialog.isVisible()
        ana.wait(lambda words=words: words in dialog.problem.text() + dialog.status.text())


def test_a_seek_leads_to_a_whole_game(site, ana, bor):
    ana.type("d4")
    study = ana.tab
    open_lobby(ana)
    ana.press("Play", ana.dialog)
    ana.wait(lambda: site.seeks and "Looking for an opponent" in ana.notices)
    bor.board.seek(10, 0)
    ana.wait(lambda: ana.driver.chat)
    (game,) = site.games.values()
    assert "Looking" not in ana.notices and "ended the search" not in ana.notices
    watched = ThreadPoolExecutor(1).submit(list, bor.board.stream_game_state(game.id))
    ana.tabs.show_tab(study)
    assert not ana.action("Analyse").isEnabled() and "Lichess, which forbids all help" in ana.notices
    ana.tabs.cycle(1)
    play(ana, bor, game, "e2e4 d7d5")
    assert ana.driver.is_clock_running and ana.driver.clock(Side.SECOND)[0] == 599
    play(ana, bor, game, CHESS_GAME.removeprefix("e2e4 d7d5"))
    assert ana.driver.outcome == Outcome(Side.FIRST, Ending.MATE)
    assert watched.result()[-1]["moves"] == CHESS_GAME
    saved = ana.saved()
    assert '[White "Ana"]' in saved and '[BlackElo "1500"]' in saved and f'[Site "{site.url}/{game.id}"]' in saved
    assert "PotezaPlay" not in saved and "token" not in saved
    ana.wait(lambda: ana.action("Review").isEnabled())
    ana.command("Rematch")
    ana.wait(lambda: site.challenges)
    bor.challenges.accept(next(iter(site.challenges)))
    ana.wait(lambda: ana.titles[-1] == "Bor – Ana")


@pytest.mark.parametrize(("variant", "sent"), [("standard", "e1g1"), ("fromPosition", "e1h1"), ("chess960", "e1h1")])
@pytest.mark.parametrize("spells_king_onto_rook", [False, True])
def test_castling_in_both_spellings(site, ana, bor, variant, sent, spells_king_onto_rook):
    game = start(site, ana, variant=variant, fen=CASTLING, spells_king_onto_rook=spells_king_onto_rook)
    ana.type("O-O")
    ana.wait(lambda: game.moves)
    bor.board.make_move(game.id, "e8a8")
    ana.wait(lambda: ana.moves == ["O-O", "O-O-O"])
    assert f"/api/board/game/{game.id}/move/{sent}" in site.paths()


def test_take_backs_draws_and_chat(site, ana, bor):
    game = start(site, ana, ("bor", "ana"))
    assert ana.model.flipped
    play(ana, bor, game, "e2e4 e7e5 g1f3")
    ana.command("Take back")
    ana.wait(lambda: "Waiting for Bor" in ana.result)
    bor.board.accept_takeback(game.id)
    ana.wait(lambda: plies(ana) == ["e2e4"])
    play(ana, bor, game, "c7c5 d2d4")
    bor.board.offer_takeback(game.id)
    ana.wait(lambda: "Bor asks to take a move back." in ana.notices)
    ana.press("Accept")
    ana.wait(lambda: plies(ana) == ["e2e4", "c7c5"])
    bor.board.post_message(game.id, "<b>hi</b>")
    bor.board.post_message(game.id, "psst: Nf3", spectator=True)
    ana.driver.say("x" * 150)
    ana.wait(lambda: len(ana.driver.remote.chat) >= 3)
    assert ana.panel("chat").lines.toPlainText().split("\n") == [
        "Bor: <b>hi</b>",
        f"Ana: {'x' * 140}",
        f"Ana: {'x' * 10}",
    ]
    for answer in ("Decline", "Accept"):
        bor.board.offer_draw(game.id)
        ana.wait(lambda: "Bor offers a draw." in ana.notices)
        ana.press(answer)
        ana.wait(lambda: not (game.offers or ana.driver.feed.game.state.wdraw))
    ana.wait(lambda: ana.driver.outcome == Outcome(None, Ending.AGREEMENT))
    assert "e5" not in ana.saved()


def test_a_threefold_repetition_goes_on_until_it_is_claimed(site, ana, bor, open_window):
    game = start(site, ana)
    play(ana, bor, game, "g1f3 g8f6 f3g1 f6g8 " * 2)
    assert ana.driver.outcome is None and '[Result "*"]' in ana.saved()
    ana.window.close()
    ana = open_window()
    ana.press("Resume")
    ana.wait(lambda: ana.driver.can_move)
    play(ana, bor, game, "g1f3")
    ana.command("Offer draw")
    ana.wait(lambda: ana.driver.outcome == Outcome(None, Ending.REPETITION))


def test_a_cut_stream_is_rebuilt(site, ana, bor):
    game = start(site, ana)
    play(ana, bor, game, "e2e4 e7e5 g1f3")
    with site.lock:
        site.cut()
        game.board.pop()
        game.board.pop()
        game.board.push_uci("c7c5")
        site.say("bor", {"room": "player", "text": "still there?"}, game.id)
        site.refusals["stream_game"] = 502
    ana.wait(lambda: "Reconnecting…" in ana.result)
    ana.wait(lambda: plies(ana) == ["e2e4", "c7c5"] and ana.driver.remote.chat)
    play(ana, bor, game, "d2d4")
    bor.board.resign_game(game.id)
    ana.wait(lambda: ana.driver.outcome == Outcome(Side.FIRST, Ending.RESIGNATION))
    assert len(ana.titles) == 1


def test_401_asks_for_a_new_login_and_the_game_goes_on(site, open_window, bor, ring, problems):
    problems.expect("does not accept the login", "You are not logged in")
    ring[site.url] = "token_ana"
    ana = open_window()
    open_lobby(ana)
    game = start(site, ana)
    site.tokens = {"token_bor": "bor", "fresh": "ana"}
    play_by_mouse(ana, "e2e4")
    ana.wait(lambda: "Your move was not made." in ana.notices and not ring)
    assert plies(ana) == [] and not ana.driver.can_move
    ana.press("Log in…")
    ana.dialog.token.setText("fresh")
    ana.press("Log in")
    ana.wait(lambda: ana.driver.feed.is_connected)
    ana.dialog.reject()
    play(ana, bor, game, "e2e4 e7e5")
    assert sum(status == 401 for _, status, _ in site.answered) == 1


def test_a_moves_own_429_holds_it_and_all_other_requests_for_a_minute(site, ana, bor):
    game = start(site, ana)
    ana.wait(lambda: site.paths()[-1].endswith("/chat"))
    site.refusals["move"] = 429
    play_by_mouse(ana, "e2e4")
    ana.wait(lambda: "has to wait a minute" in ana.result)
    lichess, count = ana.context.lichess.api, len(site.paths())
    assert min(lichess.pause.interval(), lichess.move_pause.interval()) >= 60_000
    ana.driver.say("one moment")
    ana.context.lichess.refresh()
    bor.account.get()
    assert len(site.paths()) == count and game.moves == []
    lichess.move_pause.start(0)
    lichess.pause.start(0)
    ana.wait(lambda: game.moves == ["e2e4"] and game.chat)


def test_requests_go_one_at_a_time(site, ana):
    lichess, answered = ana.context.lichess.api, []
    ana.wait(lambda: lichess._others._reply is None)
    count = len(site.asked)
    for _ in range(5):
        lichess.ask(api.Request("GET", "/api/account"), lambda body: answered.append(len(site.asked) - count))
    ana.wait(lambda: len(answered) == 5)
    assert answered == [1, 2, 3, 4, 5]


def test_a_redirect_is_not_followed(site, ana, problems):
    problems.expect("HTTP 302")
    site.refusals["challenge_ai"] = 302
    ana.context.lichess.seek(Terms(level=1))
    ana.wait(lambda: "HTTP 302" in ana.notices)
    assert "/elsewhere" not in [one.path for one in site.asked]


def test_the_computer_and_aborting(site, ana, problems):
    problems.expect("no faster game than blitz")
    terms = open_lobby(ana).terms
    terms.opponent.setCurrentIndex(2)
    terms.level.setCurrentIndex(2)
    terms.minutes.setValue(1)
    assert "no faster game than blitz" in ana.dialog.problem.text() and not ana.dialog.confirm.isEnabled()
    terms.minutes.setValue(3)
    ana.press("Play", ana.dialog)
    ana.wait(lambda: ana.titles == ["Ana – Lichess AI 3"])
    play_by_mouse(ana, "e2e4")
    ana.wait(lambda: len(ana.driver.feed.line) == 2)  # Or the abort could arrive first, and leave no move to save.
    ana.press("Abort the game")
    ana.wait(lambda: ana.result == "The game was aborted." and ana.model.may_help)
    assert '[Result "*"]' in ana.saved() and "PotezaPlay" not in ana.saved()


def test_challenges_in_both_directions(site, ana, bor, problems):
    problems.expect("No such user: nobody")
    lobby = ana.context.lichess
    lobby.seek(Terms(3, 2, player="nobody"))
    ana.wait(lambda: "No such user: nobody" in ana.notices)
    lobby.seek(Terms(3, 2, player="Bor"))
    ana.wait(lambda: lobby._challenge_id)
    ana.press("Cancel")
    ana.wait(lambda: not site.challenges)
    lobby.seek(Terms(3, 2, player="Bor"))
    ana.wait(lambda: site.challenges)
    bor.challenges.decline(next(iter(site.challenges)))
    ana.wait(lambda: "Bor has declined: Not now." in ana.notices and "Waiting" not in ana.notices)
    ana.context.notices.clear("problem", "lichess")
    bor.challenges.create("ana", rated=False, clock_limit=300, clock_increment=3, variant="atomic")
    ana.wait(lambda: "only on the site" in ana.notices)
    ana.press("Decline")
    bor.challenges.create("ana", rated=True, clock_limit=300, clock_increment=3, color="black")
    ana.wait(lambda: "Bor (1500) challenges you: 5+3, Chess, rated." in ana.notices)
    ana.press("Accept")
    ana.wait(lambda: ana.titles == ["Ana – Bor"])
    assert not site.challenges


@pytest.mark.parametrize(("claim", "winner"), [("Claim the win", Side.FIRST), ("Claim a draw", None)])
def test_claiming_against_an_absent_opponent(site, ana, bor, claim, winner):
    game = start(site, ana)
    play(ana, bor, game, "e2e4 e7e5")
    game.tell({"type": "opponentGone", "gone": True, "claimWinInSeconds": 300})
    ana.wait(lambda: "You can claim it in" in ana.result)
    assert not ana.driver.remote.choices
    game.is_gone = True
    game.tell({"type": "opponentGone", "gone": True, "claimWinInSeconds": 0})
    ana.wait(lambda: ana.driver.remote.choices)
    ana.press(claim)
    ana.wait(lambda: ana.driver.outcome)
    assert ana.driver.outcome.winner is winner and "time" not in ana.result


def test_a_correspondence_game_is_listed_and_stays_one_game(site, ana, bor, open_window, home):
    ana.type("d4")
    study, game = ana.tab, site.start_game("bor", "ana", clock=None)
    bor.board.make_move(game.id, "e2e4")
    open_lobby(ana)
    ana.wait(lambda: any(one.isMyTurn for one in ana.context.lichess.games.values()))
    assert len(ana.titles) == 1
    ana.press("Resume", ana.dialog)
    ana.wait(lambda: ana.driver.chat)
    play(ana, bor, game, "c7c5")
    assert not ana.model.may_help and "Time left for this move: 2 d 7 h" in ana.result
    assert study.model.may_help
    ana.window.close()
    bor.board.make_move(game.id, "g1f3")
    count = len(site.asked)
    ana = open_window()
    assert ana.driver.phase is Phase.PAUSED and not ana.model.may_help
    ana.command("Close the tab")
    bor.account.get()
    assert len(site.asked) == count + 1
    open_lobby(ana)
    ana.wait(lambda: ana.context.lichess.games)
    ana.press("Resume", ana.dialog)
    ana.wait(lambda: plies(ana) == ["e2e4", "c7c5", "g1f3"])
    ana.wait_for_disk()
    assert len(list((home / "games").glob("*Bor*.pgn"))) == 1


def test_closing_the_tab_of_a_real_time_game_does_not_allow_help(site, ana, bor):
    game = start(site, ana)
    ana.command("Close the tab")
    assert not ana.model.may_help
    bor.board.resign_game(game.id)
    ana.wait(lambda: ana.model.may_help)


def test_an_illegal_move_from_the_server_is_named(site, ana, problems):
    problems.expect("the move e2e5, which is not legal")
    game = start(site, ana)
    game.tell(game.state() | {"moves": "e2e5"})
    ana.wait(lambda: "the move e2e5, which is not legal" in ana.notices)
    ana.press("Try again")
    ana.wait(lambda: ana.driver.can_move)


def test_a_pasted_address_opens_its_game_or_study(site, open_window, problems):
    problems.expect("Lichess has no game or study nothing")
    site.exports["q7ZvsdUF"] = '[White "Ana"]\n[PotezaPlay "version=1&first=sh"]\n\n1. e4 e5 2. Nf3 *\n'
    site.exports["XtFCFYlM"] = "".join(
        f'[ChapterURL "https://lichess.org/study/XtFCFYlM/chapter{number}"]\n\n1. {move} *\n\n'
        for number, move in enumerate(["c4", "b3"])
    )
    user = open_window()
    user.commands.files.paste("https://lichess.org/q7ZvsdUFabcd/black#2")
    user.wait(lambda: user.moves == ["e4", "e5"])
    assert user.model.flipped and user.driver.phase is Phase.STUDY
    user.type("d4")
    assert "PotezaPlay" not in user.saved()
    user.commands.files.paste("lichess.org/study/XtFCFYlM/chapter1")
    user.wait(lambda: user.movetext == "1. b3 *")
    for address in ("https://lichess.org/study/nothing0", "https://lichess.org/nothing1"):
        user.commands.files.paste(address)
        user.wait(lambda address=address: f"no game or study {address[-8:]}" in user.notices)


def test_an_unreachable_site_is_named(app, problems):
    problems.expect("Lichess cannot be reached")
    app.commands.files.paste("https://lichess.org/q7ZvsdUF")
    app.wait(lambda: "Lichess cannot be reached: " in app.notices)


def test_addresses():
    assert find_page(" http://www.lichess.org/q7ZvsdUF?theme=x#last\n") == Page("q7ZvsdUF")
    others = ["lichess.org/training", "lichess.org/@/ana", "notlichess.org/q7ZvsdUF", "lichess.org.example/q7ZvsdUF"]
    assert not any(map(find_page, others))


@pytest.mark.parametrize(
    ("terms", "is_allowed"),
    [
        (Terms(8, 0), True),
        (Terms(5, 4), False),
        (Terms(3, 0, player="bor"), True),
        (Terms(2, 1, level=8), False),
        (Terms(0, 0, days=3), True),
        (Terms(player="../account"), False),
    ],
)
def test_the_time_controls_that_the_board_api_allows(terms, is_allowed):
    if is_allowed:
        assert terms.request().method == "POST"
    else:
        with pytest.raises(PotezaError):
            terms.request()
