"""Taking up an unfinished game from what its play tag says."""

from frontend.document.document import GameDocument
from frontend.message import PotezaError
from frontend.play.driver import Driver
from frontend.play.local_driver import LocalDriver
from frontend.ui.tab.game_tab import GameTab
from frontend.ui.tabs.tab_set import TabSet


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
    if "friend" in tag.fields:
        from frontend.ui.remote.friends import interrupted

        return interrupted(tabs, document, tag)
    from frontend.remote.lichess.driver import LichessDriver
    from frontend.remote.lichess.feed import Feed

    feed = Feed(tabs.context.lichess, tag.fields.get("lichess", ""))
    return LichessDriver(document, feed, tag.side, tag.fields.get("real_time") != "0")
