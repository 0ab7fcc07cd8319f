"""Putting a game against a friend into a tab: a new one, or one whose seat is on disk."""

import random
from functools import partial
from typing import NamedTuple

from frontend.config import settings as keys
from frontend.config.paths import games_folder
from frontend.document import my_games
from frontend.document.document import GameDocument
from frontend.document.opening import first_entry
from frontend.game.clock import TimeControl
from frontend.game.outcome import PLAY_TAG, Side
from frontend.game.tree import Game
from frontend.message import PotezaError
from frontend.remote.driver import RemoteTag
from frontend.remote.lan.driver import FriendDriver
from frontend.remote.lan.hosted_game import empty_game
from frontend.remote.lan.hosting import HostSession, HostTerms, host_seat, session_for
from frontend.remote.lan.invitation import Address, new_secret
from frontend.remote.lan.messages import plain_name
from frontend.remote.lan.record import Seat, SeatFile, stored_seats
from frontend.remote.lan.session import Session
from frontend.required import required
from frontend.rules import GAMES, rules_for
from frontend.rules.files import open_source
from frontend.ui.game_page.game_tab import GameTab
from frontend.ui.open_games.opening import show_game
from frontend.ui.open_games.tab_set import TabSet


class HostRequest(NamedTuple):
    """What `poteza host` asks for. `None` stands for an option that was not given."""

    game: str | None = None
    side: Side | None = None
    control: TimeControl | None = None
    name: str | None = None
    bind: str | None = None
    port: int | None = None

    def fits(self, seat: Seat) -> bool:
        """The side does not count once a rematch has swapped it. Nor does `bind`, since a game can move."""
        table = required(seat.room).table
        pairs = (
            (self.game, table.rules),
            (self.side if table.game == 1 else None, seat.side),
            (self.control and str(self.control), table.control),
            (self.port or None, seat.address.port),
        )
        return all(wanted in (None, had) for wanted, had in pairs)


def host(tabs: TabSet, terms: HostTerms) -> HostSession:
    _free_port(tabs, terms.port)
    file = SeatFile.new(host_seat(terms, _bind_setting(tabs)))
    session = HostSession(file, tabs.context.page_content, partial(_bind_setting, tabs))
    session.start()
    if failure := session.failure:
        session.close()
        file.remove()
        raise PotezaError("{problem}", problem=failure)
    document = GameDocument(empty_game(session.room.saved.table))
    _show(tabs, FriendDriver(document, session, file.seat.game, terms.side))
    return session


def host_or_go_on(tabs: TabSet, request: HostRequest) -> str:
    """Goes on with an unfinished game that this home was hosting, if it fits the request. Returns the link."""
    waiting = [(key, seat) for key, seat in stored_seats() if seat.room and seat.is_open and not seat.is_finished]
    for key, seat in reversed(waiting):
        if request.fits(seat) and (driver := _retake(tabs, key, bind=request.bind, may_skip=True)):
            return _link_of(driver.session)
    for key, seat in waiting:  # An invitation that nobody has taken up gives way, and frees its port.
        if not required(seat.room).secrets[1] and (tab := _tab_of(tabs, key)):
            tabs.close_tab(tab, can_reopen=False)
    settings = tabs.context.settings
    terms = HostTerms(
        rules_for(request.game or GAMES[0]).start(),
        random.choice(list(Side)) if request.side is None else request.side,
        request.control,
        request.name or settings[keys.REMOTE_NAME],
        settings[keys.REMOTE_BIND] if request.bind is None else request.bind,
        settings[keys.REMOTE_PORT] if request.port is None else request.port,
    )
    return _link_of(host(tabs, terms))


def join(tabs: TabSet, address: Address, name: str | None = None) -> None:
    """An invitation that this home has taken up before leads back to its seat."""
    for key, seat in reversed(list(stored_seats())):
        if seat.is_reached_by(address):
            _retake(tabs, key, moved_to=address)
            return
    seat = Seat(address, new_secret(), plain_name(name or tabs.context.settings[keys.REMOTE_NAME]))
    file = SeatFile.new(seat)
    file.save(seat)  # The secret must be on disk before the host gives it a seat.
    _show(tabs, FriendDriver(_blank_document(), _session(tabs, file), 0, None))


def _bind_setting(tabs: TabSet) -> str:
    return tabs.context.settings[keys.REMOTE_BIND]


def _session(tabs: TabSet, file: SeatFile) -> Session:
    return session_for(file, tabs.context.page_content, partial(_bind_setting, tabs))


def _link_of(session: Session) -> str:
    invitation = session.invitation if isinstance(session, HostSession) else None
    if invitation is None:
        raise PotezaError("{problem}", problem=session.failure)
    return invitation.links[invitation.chosen]


def _free_port(tabs: TabSet, port: int) -> None:
    """A finished game keeps its port for a rematch, but gives way to a new invitation."""
    for driver in [tab.model.driver for tab in tabs.all]:
        if (
            isinstance(driver, FriendDriver)
            and driver.remote.invitation
            and driver.session.file.seat.address.port == port
        ):
            if driver.is_live:
                raise PotezaError("Your game in another tab is using port {port}. Choose another port.", port=port)
            driver.leave()
            driver.finished.emit()


def _blank_document() -> GameDocument:
    return GameDocument(Game(rules_for(GAMES[0]).start()))


def _show(tabs: TabSet, driver: FriendDriver) -> None:
    tabs.load(driver.document, driver)
    driver.begin()


def _driver_of(tab: GameTab, key: str) -> FriendDriver | None:
    driver = tab.model.driver
    return driver if isinstance(driver, FriendDriver) and driver.seat_key == key else None


def _tab_of(tabs: TabSet, key: str) -> GameTab | None:
    return next((tab for tab in tabs.all if _driver_of(tab, key)), None)


def _retake(
    tabs: TabSet, key: str, moved_to: Address | None = None, bind: str | None = None, may_skip: bool = False
) -> FriendDriver | None:
    """Shows a seat's game, in the tab that has it if there is one. `may_skip` passes over one that cannot go on."""
    if _tab_of(tabs, key) is None:
        try:
            _open_seat(tabs, SeatFile(key))
        except PotezaError:
            if may_skip:
                return None
            raise
    tab = required(_tab_of(tabs, key))
    driver = required(_driver_of(tab, key))
    tabs.show_tab(tab)
    if moved_to:
        driver.session.move_to(moved_to)
    if bind is not None and isinstance(driver.session, HostSession):
        driver.session.bind(bind)
    driver.resume()
    return driver


def _open_seat(tabs: TabSet, file: SeatFile) -> None:
    seat, tab = file.seat, None
    for path in my_games.unfinished_games() if seat.room else ():  # An older seat may not know its game's file yet.
        if (tag := RemoteTag.read(my_games.own_tag(path, PLAY_TAG))) and tag.fields.get("friend") == file.key:
            file.check_age(tag)
    file.release()
    # A crash may have come after the game's first save, and before the seat had noted the file's name.
    unnoted = {"friend": file.key, "game": str(seat.game)}
    saved = games_folder() / seat.file if seat.file else my_games.unfinished_game(unnoted)
    if saved and saved.is_file():
        source = open_source(saved)
        tab = show_game(tabs, source, first_entry(source))
    if tab and _driver_of(tab, file.key):
        return
    session = _session(tabs, SeatFile(file.key))
    if tab:  # The game is finished, or the user has stopped playing it, so it has no play tag.
        driver = FriendDriver(tab.model.document, session, seat.game, seat.side)
        driver.may_hold_analysis = True
        tab.model.close()
        tab.model.set_driver(driver)
    else:
        driver = FriendDriver(_blank_document(), session, 0, None)
        tabs.load(driver.document, driver)
    session.save(is_open=True)
    driver.begin()
