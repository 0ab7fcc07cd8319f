"""The way to the Add-ons page, and noticing what another process has installed."""

from typing import TYPE_CHECKING

from PyQt6.QtCore import QEvent, QObject

from frontend.config.add_on_folders import installed_folders
from frontend.ui import places
from frontend.ui.open_games.feature import Feature, Frame

if TYPE_CHECKING:
    from frontend.ui.add_ons.page import AddOnsPage


class AddOnCommands(Feature):
    name = "add_ons"

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)
        self.window_command("add_ons.show", "Add-ons", self._show_page, place=places.PAGES)
        self.tabs.register("add-ons", lambda fields: self._show_page())
        self._folders = installed_folders()
        self.window.installEventFilter(self)

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        """A user who comes back from a terminal or from another window may have installed something there."""
        if event and event.type() is QEvent.Type.WindowActivate:
            before, self._folders = self._folders, installed_folders()
            for name in {name for name, _ in before.items() ^ self._folders.items()}:
                self.context.add_ons.take_effect(name)
        return False

    def _show_page(self) -> "AddOnsPage":
        from frontend.ui.add_ons.page import AddOnsPage

        return self.tabs.show_only(AddOnsPage, lambda: AddOnsPage(self.context))
