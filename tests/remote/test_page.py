"""Chromium, at the size of a small phone, plays against a window by touch."""

import os
import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from frontend.config import settings as keys
from frontend.game.outcome import Side
from frontend.rules.files import open_source
from tests.helpers import IS_WINDOWS, LONG, OTHER_PLATFORM, missing
from tests.remote import rfc8439
from tests.remote.helpers import (
    CHESS_GAME,
    EMOJI,
    FAMILY,
    SHOGI_GAME,
    gesture_of,
    host,
    in_thread,
    play_by_mouse,
    plies,
    secrets_of,
)

if IS_WINDOWS:
    missing(f"{OTHER_PLATFORM}: the browser is Debian's Chromium")
playwright = pytest.importorskip("playwright.sync_api")
# Chromium looks up no name and calls no service of its own.
_OFFLINE = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]


@pytest.fixture(scope="module")
def chromium():
    """Playwright has to stay in the one thread that started it."""
    path = shutil.which("chromium") or missing("needs chromium to be installed")
    with ThreadPoolExecutor(1) as thread:
        runner = thread.submit(lambda: playwright.sync_playwright().start()).result()
        yield thread, thread.submit(lambda: runner.chromium.launch(executable_path=path, args=_OFFLINE)).result()
        thread.submit(runner.stop).result()


class Phone:
    def __init__(self, qtbot, chromium, link, locale):
        self.qtbot, (self.thread, browser) = qtbot, chromium
        self.errors, self.requests = [], []

        def open_():
            size = {"width": 360, "height": 640}
            context = browser.new_context(
                viewport=size, device_scale_factor=2, is_mobile=True, has_touch=True, locale=locale
            )
            context.set_default_timeout(LONG)
            self.page = page = context.new_page()
            self.touch = context.new_cdp_session(page)
            page.on("pageerror", lambda error: self.errors.append(error))
            page.on("console", lambda line: "Security Policy" in line.text and self.errors.append(line.text))
            page.on("request", lambda request: self.requests.append(request.url))
            page.goto(link)

        self.do(open_)

    def do(self, function):
        return in_thread(self.qtbot, function, self.thread)

    def join(self, name="Bor"):
        self.do(lambda: (self.page.fill("#name", name), self.page.tap("#welcome button")))
        self.sees(".place img[src]")

    def sees(self, selector):
        self.do(lambda: self.page.wait_for_selector(selector))

    def says(self, text):
        self.sees(f"#status:has-text('{text}')")

    def press(self, text):
        self.do(lambda: self.page.tap(f"button:text-is('{text}')"))

    def tap(self, *names):
        self.do(lambda: [self.page.tap(f"[data-name='{name}']") for name in names])

    def drag(self, *names):
        def drag():
            boxes = [self.page.locator(f"[data-name='{name}']").bounding_box() for name in names]
            start, end = ([{"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}] for box in boxes)
            for kind, points in (("touchStart", start), ("touchMove", end), ("touchEnd", [])):
                self.touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

        self.do(drag)

    def play(self, position, move, by_drag):
        origin, target, choice = gesture_of(position, move)
        self.sees("#near.to-move")
        (self.drag if by_drag else self.tap)(origin, target)
        if choice:
            self.shoot(f"{position.rules.name}-choice")
            piece = position.rules.piece_names[choice.becomes]
            self.do(lambda: self.page.locator("#chooser").get_by_role("button", name=piece, exact=True).tap())

    def run(self, script, argument=None):
        return self.do(lambda: self.page.evaluate(script, argument))

    def type(self, field, text):
        self.do(lambda: (self.page.fill(field, text), self.page.press(field, "Enter")))

    def turn(self, width, height):
        self.do(lambda: self.page.set_viewport_size({"width": width, "height": height}))

    def download(self, folder, link="#download"):
        def download():
            with self.page.expect_download() as started:
                self.page.tap(link)
            started.value.save_as(path := folder / started.value.suggested_filename)
            return path

        return next(open_source(self.do(download)).readings()).game

    def shoot(self, name):
        """For a look at the page, set POTEZA_SCREENSHOTS to a folder."""
        if folder := os.environ.get("POTEZA_SCREENSHOTS"):
            self.do(lambda: self.page.screenshot(path=Path(folder) / f"page-{name}.png"))


@pytest.fixture
def open_phone(qtbot, chromium):
    phones = []

    def open_(link, locale="en-GB"):
        phones.append(Phone(qtbot, chromium, link, locale))
        return phones[-1]

    yield open_
    for phone in phones:
        phone.do(phone.page.context.close)
        assert phone.errors == []
        assert all(url.startswith(("http://127.0.0.1:", "data:", "blob:")) for url in phone.requests)


@pytest.mark.parametrize(
    ("game", "moves", "tc"), [("chess", CHESS_GAME, "300+2"), ("shogi", SHOGI_GAME, "300b30")], ids=["chess", "shogi"]
)
def test_a_whole_game_by_touch_tells_a_listener_nothing(app, open_phone, open_relay, tmp_path, game, moves, tc):
    if game == "shogi":
        pytest.importorskip("rsshogi")
    relay = open_relay(host(app, game, Side.SECOND, tc, "Anastazija"))
    phone = open_phone(relay.link)
    assert not app.driver.remote.has_begun
    phone.shoot("welcome")
    phone.join("Borislav")
    phone.type("#line", "Srečno, prijateljica")
    app.driver.say("Enako, prijatelj")
    phone.sees("#chat p:nth-child(2)")
    for ply, move in enumerate(moves.split()):
        play_by_mouse(app, move) if ply % 2 else phone.play(app.driver.head.position, move, by_drag=ply % 4 == 0)
        app.wait(lambda ply=ply: len(plies(app)) > ply)
    phone.says("1–0")
    phone.shoot(game)
    assert app.side.banner.headline.text() == "You lost" and plies(app) == moves.split()
    width, lowest, smallest = phone.do(
        lambda: phone.page.evaluate(
            """[document.documentElement.scrollWidth, byId("buttons").getBoundingClientRect().bottom,
            Math.min(...[...document.querySelectorAll("#game button:not(:empty)")].map((one) => one.offsetHeight))]"""
        )
    )
    assert (width, smallest) == (360, 44) and lowest <= 640

    private = ["Anastazija", "Borislav", "prijatelj", "[Result", "手合割", *secrets_of(app)]
    app.command("Close the tab")
    stored = phone.download(tmp_path)
    assert [node.position.move for node in stored.end.path()] == moves.split() and stored.tags["Result"] == "1-0"
    assert [stored.tags[side] for side in stored.rules.side_names] == ["Borislav", "Anastazija"]
    assert relay.finds([*private, *(f'"{move}"' for move in moves.split())]) == []
    assert relay.check_that_only_the_handshake_is_readable() > len(moves.split())
    assert {bytes(sent).split()[1] for sent, _ in relay.connections if sent} == {b"/", b"/ws"}


def test_premove_offers_chat_and_rematch_in_slovene(app, open_phone, tmp_path):
    app.context.settings[keys.APPEARANCE] = "dark"
    phone = open_phone(host(app, name="<i>Ana</i>"), "sl-SI")
    phone.join("<img src=x onerror=alert(1)>")
    phone.says("Na potezi je <i>Ana</i>.")
    phone.tap("e7", "e5")
    play_by_mouse(app, "e2e4")
    app.wait(lambda: plies(app) == ["e2e4", "e7e5"])
    app.driver.say("<script>alert(1)</script>")
    phone.sees("#chat :text('<script>alert(1)</script>')")
    phone.do(lambda: (phone.page.fill("#line", "Živjo"), phone.page.tap("#talk button")))
    app.wait(lambda: app.driver.remote.chat[-1].text == "Živjo")
    assert phone.do(lambda: phone.page.locator("#chat img, #chat script, .player b *").count()) == 0
    phone.press("Vrni potezo")
    app.wait(lambda: app.driver.prompt)
    app.press("Accept")
    phone.says("Na potezi ste")
    phone.tap("c7", "c5")
    app.wait(lambda: plies(app) == ["e2e4", "c7c5"])
    app.command("Offer draw")
    phone.says("ponuja remi")
    phone.shoot("offer")
    phone.press("Zavrni")
    phone.press("Vdaja")
    phone.says("Se res vdate?")
    phone.press("Vdaja")
    app.wait(lambda: app.driver.outcome)
    phone.press("Revanša")
    app.wait(lambda: app.driver.prompt)
    app.press("Accept")
    phone.says("Na potezi ste")
    phone.tap("d2", "d4")
    app.wait(lambda: plies(app) == ["d2d4"])
    play_by_mouse(app, "d7d5")
    phone.says("Na potezi ste")
    phone.type("#move", "Sf3")
    app.wait(lambda: plies(app)[-1] == "g1f3")
    phone.do(phone.page.reload)
    first = phone.download(tmp_path, "#download-1")
    assert ([node.position.move for node in first.end.path()], first.tags["Result"]) == (["e2e4", "c7c5"], "1-0")


def test_the_page_keeps_its_seat_and_follows_the_theme(app, open_phone):
    link = host(app)
    phone = open_phone(link)
    phone.join()
    play_by_mouse(app, "e2e4")
    phone.do(phone.page.reload)
    phone.says("Your move")
    app.command("Close the tab")
    phone.says("The host has closed the game.")
    phone.tap("e7", "e5")
    app.command("Reopen the closed tab")
    app.press("Resume")
    app.wait(lambda: plies(app) == ["e2e4", "e7e5"])
    watcher = open_phone(link)
    watcher.join("Eva")
    watcher.says("You are watching.")
    app.context.settings[keys.DARK_SQUARE] = "#123456"
    colour = "() => getComputedStyle(document.querySelector('.dark')).backgroundColor == 'rgb(18, 52, 86)'"
    app.wait(lambda: phone.do(lambda: phone.page.evaluate(colour)))


@pytest.fixture
def phone(app, open_phone):
    """The phone has Black, after 1. e4 e5."""
    phone = open_phone(host(app))
    phone.join()
    play_by_mouse(app, "e2e4")
    phone.says("Your move")
    phone.tap("e7", "e5")
    phone.says("Ana is to move.")
    return phone


def test_a_take_back_cancels_the_premove_and_a_double_tap_does_no_more(app, phone):
    phone.tap("a7", "a6")
    phone.sees(".premove")
    app.command("Take back")
    phone.sees("#buttons:not(.settling) :text-is('Accept')")
    # The page's timer is held back, so that the second tap comes in time however slow the computer is.
    phone.run("() => { window.setTimeout = () => 0; }")
    box = phone.do(lambda: phone.page.locator("#buttons button").first.bounding_box())
    phone.press("Accept")
    app.wait(lambda: plies(app) == [])
    play_by_mouse(app, "d2d4")
    phone.says("Your move")
    phone.tap("d7", "d5")
    app.wait(lambda: len(plies(app)) == 2)
    phone.sees("#buttons button:enabled:text-is('Take back')")
    phone.do(lambda: phone.page.touchscreen.tap(box["x"] + 20, box["y"] + 20))
    phone.type("#line", "That was all")
    app.wait(lambda: app.driver.remote.chat)
    assert plies(app) == ["d2d4", "d7d5"] and app.driver.prompt is None


def test_moves_are_typed_and_lapsed_offers_are_told(app, phone):
    phone.type("#move", "Nc6")
    phone.says("It is not your turn.")
    phone.press("Offer draw")
    app.wait(lambda: app.driver.prompt)
    play_by_mouse(app, "g1f3")
    phone.says("The offer of a draw has lapsed.")
    phone.type("#move", "Ke5")
    phone.sees("#status.problem:has-text('Ke5')")
    phone.do(lambda: (phone.page.fill("#move", ""), phone.page.tap("#status"), phone.page.keyboard.type("Nc6\n")))
    app.wait(lambda: plies(app)[-1] == "b8c6")
    phone.press("Offer draw")
    app.wait(lambda: app.driver.prompt)
    app.press("Decline")
    phone.says("Ana has declined.")
    phone.press("Offer draw")
    phone.says("You can ask again after the next move.")


def test_chat_keeps_emoji_whole_and_shows_below_the_fold(app, phone):
    app.driver.say(EMOJI)
    phone.sees("#unread:not(:empty)")
    assert phone.run("byId('unread').textContent") == EMOJI
    phone.shoot("unread")
    phone.do(lambda: (phone.page.tap("#unread"), phone.page.wait_for_selector("#unread", state="hidden")))
    phone.type("#line", "a" + FAMILY * 40)
    app.wait(lambda: app.driver.remote.chat[-1].text == "a" + FAMILY * 28)


def test_a_freed_seat_is_offered_to_the_new_phone_and_not_given_to_a_watcher(app, phone, open_phone):
    invitation = app.driver.remote.invitation
    watcher, new_phone = open_phone(invitation.links[0]), open_phone(invitation.links[0])
    watcher.join("Eva")
    new_phone.join()
    phone.do(phone.page.close)
    app.wait(lambda: "Bor is not connected" in app.result)
    app.press("Free the seat")
    watcher.do(watcher.page.reload)
    watcher.says("The seat is free.")
    new_phone.press("Take the seat")
    watcher.says("You are watching.")
    play_by_mouse(app, "g1f3")
    new_phone.says("Your move")
    watcher.do(lambda: watcher.page.goto(invitation.links[0][:-5]))
    watcher.sees("#welcome :text('This link is incomplete.')")


def test_shogi_on_its_side_fills_the_height_and_names_byoyomi(app, open_phone):
    pytest.importorskip("rsshogi")
    phone = open_phone(host(app, "shogi", Side.SECOND, "300b30"))
    phone.join()
    phone.turn(640, 300)
    boxes = phone.run(
        "[...document.querySelectorAll('.place, .player, #buttons')].map((one) => one.getBoundingClientRect().toJSON())"
    )
    assert min(box["height"] for box in boxes) > 33 and len(boxes) == 81 + 14 + 3
    assert all(0 <= box["left"] < box["right"] <= 640.5 and 0 <= box["top"] < box["bottom"] <= 300.5 for box in boxes)
    phone.sees("#near small:text-is('then 30 s a move')")


def test_the_cipher_gives_the_vectors_of_the_rfc_and_agrees_with_the_library(app, open_phone):
    phone, rng = open_phone(host(app)), random.Random(8439)

    def call(name, cases):
        script = """([name, cases]) => cases.map((one) => {
            const result = rfc8439[name](...one.map((value) => (value.map ? Uint8Array.from(value) : value)));
            return result && [...result];
        })"""
        listed = [[value if isinstance(value, int) else list(value) for value in one] for one in cases]
        return [None if one is None else bytes(one) for one in phone.run(script, [name, listed])]

    for name, vectors in rfc8439.VECTORS.items():
        assert call(name, [one[:-1] for one in vectors]) == [one[-1] for one in vectors]
    sizes = [*range(131), 255, 256, 257, 16_389]
    cases = [(rng.randbytes(32), rng.randbytes(12), rng.randbytes(size), rng.randbytes(size % 37)) for size in sizes]
    sealed = [ChaCha20Poly1305(key).encrypt(*rest) for key, *rest in cases]
    assert call("seal", cases) == sealed
    opening = [[key, nonce, one, context] for (key, nonce, _, context), one in zip(cases, sealed, strict=True)]
    assert call("open", opening) == [one[2] for one in cases]
    for case in opening:
        part = rng.choice([place for place, value in enumerate(case) if value])
        case[part] = bytearray(case[part])
        case[part][rng.randrange(len(case[part]))] ^= 1 << rng.randrange(8)
    assert set(call("open", [*opening, [*cases[0][:2], bytes(15), b""]])) == {None}
