"""Opening, closing, ordering and switching tabs."""

from frontend.ui.commands import Commands
from frontend.ui.menus import Menus
from frontend.ui.tabs.memory import TabMemory
from frontend.ui.tabs.tab_set import TabSet


class TabCommands(Commands):
    def __init__(self, tabs: TabSet, menus: Menus, memory: TabMemory) -> None:
        super().__init__(tabs, menus)
        menu, command = menus.submenu(menus.view, "Tabs"), menus.command

        def has_others() -> bool:
            return len(tabs.all) > 1

        command(menu, "New tab", tabs.new_tab, "Ctrl+Alt+N")
        command(menu, "Close the tab", lambda: tabs.close_tab(self.tab), "Ctrl+W Ctrl+F4")
        command(menu, "Reopen the closed tab", memory.reopen_last, "Ctrl+Shift+T", enabled=lambda: memory.closed)
        menu.addSeparator()
        command(menu, "Next tab", lambda: tabs.cycle(1), "Ctrl+Tab Ctrl+PgDown", enabled=has_others)
        command(menu, "Previous tab", lambda: tabs.cycle(-1), "Ctrl+Shift+Tab Ctrl+PgUp", enabled=has_others)
        command(menu, "Move the tab right", lambda: tabs.move_current(1), "Ctrl+Shift+PgDown", enabled=has_others)
        command(menu, "Move the tab left", lambda: tabs.move_current(-1), "Ctrl+Shift+PgUp", enabled=has_others)
