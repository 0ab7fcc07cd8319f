"""The Help menu."""

from typing import TYPE_CHECKING

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QKeySequence

from frontend.config.i18n import tr
from frontend.ui import places
from frontend.ui.controls import flat_button
from frontend.ui.language import follow
from frontend.ui.open_games.feature import Feature, Frame

if TYPE_CHECKING:
    from frontend.ui.help.manual import ManualPage


class HelpCommands(Feature):
    name = "help"

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)
        command, place = self.window_command, places.ABOUT
        search = command("help.palette", "Search commands", self._search, "Ctrl+Shift+K", place=place)
        command("help.manual", "Manual", self._show_manual, "Shift+F1", place=place)
        command("help.controls", "Mouse and keyboard", self._explain, "F1", place=place)
        command("help.about", "About Poteza", self._about, place=place)
        self.tabs.register("manual", lambda fields: self._show_manual(str(fields.get("topic", ""))))
        self._button = button = flat_button("Search commands", search.trigger)
        button.setProperty("role", "panel")
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.setStyleSheet("padding: 0 2px; border: none")  # A higher menu bar would move the board.
        bar = frame.commands.menus.bar

        def name() -> None:
            keys = search.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            button.setText(f"{tr('Search commands')}   {keys}")
            bar.setCornerWidget(button)
            button.show()

        follow(self, name)

    def _search(self) -> None:
        from frontend.ui.shell.palette import Palette

        Palette(self.window, self.commands).show()

    def _show_manual(self, topic: str = "") -> "ManualPage":
        from frontend.ui.help.manual import ManualPage

        page = self.tabs.show_only(ManualPage, lambda: ManualPage(self.context))
        if topic:
            page.show_topic(topic)
        return page

    def _explain(self) -> None:
        from frontend.ui.help.dialogs import controls_dialog

        self.ask(controls_dialog(self.window))

    def _about(self) -> None:
        from frontend.ui.help.dialogs import about_dialog

        self.ask(about_dialog(self.window))
