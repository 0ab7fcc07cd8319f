"""The text of a game's tab."""

from frontend.config.i18n import tr
from frontend.game.outcome import Side
from frontend.message import excerpt
from frontend.play.driver import Phase
from frontend.text.outcomes import result_text
from frontend.ui.tab_model import TabModel


def title_of(model: TabModel) -> str:
    """Returns a tab's text. A dot marks a hidden tab that needs the user, and a star marks unsaved changes."""
    driver, storage = model.driver, model.document.storage
    if driver.exercise:
        title = tr(driver.tab_text)
    elif any(map(model.is_named, Side)):
        title = " – ".join(excerpt(model.player_name(side).partition(",")[0], 24) for side in Side)
    elif storage.origin:
        title = excerpt(storage.origin.path.name, 40)
    elif model.is_for_study:
        title = tr("Study board")
    elif (event := model.game.tags.get("Event", "")).strip("?- ") and model.game.tags.get("Site") != "Poteza":
        title = excerpt(event, 40)
    else:
        title = tr("Game") if model.game.root.children else tr("New game")
    if driver.phase is Phase.OVER and driver.outcome and not driver.seats.is_side_line:
        title += f"  {result_text(driver.outcome.result)}"
    is_waiting = not model.is_shown and model.is_contest and driver.phase is Phase.PLAYING
    is_users_turn = driver.head is not None and driver.head.position.side in driver.user_sides
    has_news = not model.is_shown and bool(driver.chat and (driver.prompt or driver.chat.lines != model.chat_seen))
    return "● " * (has_news or (is_waiting and is_users_turn)) + title + " *" * storage.is_modified
