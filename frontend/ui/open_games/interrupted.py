"""Taking up an unfinished game from what its play tag says."""

from frontend.document.document import GameDocument
from frontend.message import PotezaError
from frontend.play.local_driver import LocalDriver
from frontend.ui.game_page.game_tab import GameTab
from frontend.ui.open_games.tab_set import TabSet


def load_with_tag(tabs: TabSet, document: GameDocument, tag: str, into: GameTab | None = None) -> GameTab:
    """Shows a game with the driver that its play tag names. One that cannot be taken up opens for study."""
    if (resumer := tabs.resumer_of(tag)) is None:
        return tabs.load(
            document, LocalDriver.interrupted(document, tag, tabs.context.engine_service) if tag else None, into
        )
    tab = tabs.load(document, None, into)
    try:
        driver = resumer.make(document, tag)
    except PotezaError as error:
        tab.model.notices.problem(error.message)
        return tab
    if driver:
        tab.model.set_driver(driver)
        driver.begin()
    return tab
