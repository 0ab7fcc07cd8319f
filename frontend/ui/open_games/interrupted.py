"""Taking up an unfinished game from what its play tag says."""

from typing import TYPE_CHECKING

from frontend.config import settings as keys
from frontend.document.document import GameDocument
from frontend.message import PotezaError
from frontend.play.driver import Driver
from frontend.play.local_driver import LocalDriver
from frontend.ui.context import AppContext
from frontend.ui.game_page.game_tab import GameTab
from frontend.ui.open_games.tab_set import TabSet

if TYPE_CHECKING:
    from frontend.remote.driver import RemoteTag


def is_remote(tag: str) -> bool:
    return "&friend=" in tag or "&lichess=" in tag


def load_with_tag(tabs: TabSet, document: GameDocument, tag: str, into: GameTab | None = None) -> GameTab:
    """A game that cannot be taken up opens for study."""
    if not is_remote(tag):
        return tabs.load(
            document, LocalDriver.interrupted(document, tag, tabs.context.engine_service) if tag else None, into
        )
    tab = tabs.load(document, None, into)
    try:
        driver = _remote_driver(tabs, document, tag)
    except PotezaError as error:
        tab.model.notices.problem(error.message)
        return tab
    if driver:
        tab.model.set_driver(driver)
        driver.begin()
    return tab


def _remote_driver(tabs: TabSet, document: GameDocument, text: str) -> Driver | None:
    from frontend.remote.driver import RemoteTag

    if (tag := RemoteTag.read(text)) is None:
        return None
    return (_friend_driver if "friend" in tag.fields else _lichess_driver)(tabs.context, document, tag)


def _friend_driver(context: AppContext, document: GameDocument, tag: "RemoteTag") -> Driver | None:
    """There is none if the seat has gone on to another game, or has been removed a week after this one's end."""
    from frontend.remote.lan.driver import FriendDriver
    from frontend.remote.lan.hosting import session_for
    from frontend.remote.lan.record import SeatFile
    from frontend.remote.lan.seat_store import stored_keys

    if document.game.outcome and tag.fields["friend"] not in stored_keys():
        return None
    file = SeatFile(tag.fields["friend"])
    file.check_age(tag)
    if tag.fields.get("game") != str(file.seat.game):
        file.release()
        return None
    session = session_for(file, context.page_content, lambda: context.settings[keys.REMOTE_BIND])
    return FriendDriver(document, session, file.seat.game, tag.side)


def _lichess_driver(context: AppContext, document: GameDocument, tag: "RemoteTag") -> Driver:
    from frontend.remote.lichess.driver import LichessDriver
    from frontend.remote.lichess.feed import Feed

    feed = Feed(context.lichess, tag.fields.get("lichess", ""))
    return LichessDriver(document, feed, tag.side, tag.fields.get("real_time") != "0")
