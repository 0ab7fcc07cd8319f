"""Opening, closing, ordering and switching tabs."""

from frontend.message import mark
from frontend.ui import places
from frontend.ui.open_games.feature import Feature, Frame

_TABS = places.PAGES._replace(submenu=mark("Tabs"))


class TabCommands(Feature):
    name = "tabs"

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)

        def has_others() -> bool:
            return len(self.tabs.pages) > 1

        self.window_command("tabs.new", "New tab", self.tabs.new_tab, "Ctrl+Alt+N", place=_TABS)
        self.window_command(
            "tabs.close",
            "Close the tab",
            lambda: self.tabs.close_tab(self.tabs.page),
            "Ctrl+W Ctrl+F4",
            place=_TABS,
        )
        self.window_command(
            "tabs.reopen",
            "Reopen the closed tab",
            frame.memory.reopen_last,
            "Ctrl+Shift+T",
            place=_TABS,
            when=lambda: frame.memory.closed,
        )
        self.window_command(
            "tabs.next",
            "Next tab",
            lambda: self.tabs.cycle(1),
            "Ctrl+Tab Ctrl+PgDown",
            place=_TABS,
            when=has_others,
        )
        self.window_command(
            "tabs.previous",
            "Previous tab",
            lambda: self.tabs.cycle(-1),
            "Ctrl+Shift+Tab Ctrl+PgUp",
            place=_TABS,
            when=has_others,
        )
        self.window_command(
            "tabs.move_right",
            "Move the tab right",
            lambda: self.tabs.move_current(1),
            "Ctrl+Shift+PgDown",
            place=_TABS,
            when=has_others,
        )
        self.window_command(
            "tabs.move_left",
            "Move the tab left",
            lambda: self.tabs.move_current(-1),
            "Ctrl+Shift+PgUp",
            place=_TABS,
            when=has_others,
        )
