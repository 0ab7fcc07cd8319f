"""Starting a game against someone elsewhere, and what such a game means for the whole window."""

from functools import partial

from PyQt6.QtCore import QObject

from frontend.message import Message, mark
from frontend.play.driver import ChatLine, Driver
from frontend.ui.commands import Commands
from frontend.ui.menus import Menus
from frontend.ui.tab.game_tab import GameTab
from frontend.ui.tabs.memory import TabMemory
from frontend.ui.tabs.tab_set import TabSet


class RemoteCommands(Commands):
    def __init__(self, tabs: TabSet, menus: Menus, memory: TabMemory) -> None:
        super().__init__(tabs, menus)
        self._memory = memory
        menus.command(menus.game, "Play a friend…", self._host)
        menus.command(menus.game, "Join a friend…", self._join)
        menus.game.addSeparator()
        tabs.for_each(self._connect)
        tabs.any_changed.connect(self._keep_ban)

    def open_address(self, text: str) -> bool:
        """Returns whether pasted text is an address that leads to a game."""
        from frontend.remote.lan.invitation import find_invitation

        if find_invitation(text):
            self._join(text)
            return True
        return False

    def _host(self) -> None:
        from frontend.ui.remote import friends
        from frontend.ui.remote.friend_dialogs import HostDialog

        dialog = HostDialog(self.window, self.settings, self.rules)
        self.ask(dialog, lambda: friends.host(self.tabs, dialog.terms()))

    def _join(self, text: str = "") -> None:
        from frontend.ui.remote import friends
        from frontend.ui.remote.friend_dialogs import JoinDialog

        dialog = JoinDialog(self.window, self.settings, text)
        self.ask(dialog, lambda: friends.join(self.tabs, dialog.address(), dialog.name.text()))

    def _connect(self, tab: GameTab) -> None:
        tab.model.succeeded.connect(partial(self._show_next_game, tab))
        tab.model.driver_replaced.connect(partial(self._remember, tab))
        _ChatAlert(tab)

    def _remember(self, tab: GameTab) -> None:
        """The other side counts on this tab coming back, however soon Poteza is killed."""
        if tab.model.driver.remote:
            self._memory.write_now()

    def _show_next_game(self, tab: GameTab, driver: Driver) -> None:
        """A finished game stays open for review. A tab that was only waiting for its game is reused."""
        is_waiting = tab.model.is_blank and tab.model.game.outcome is None
        self.tabs.load(driver.document, driver, tab if is_waiting else self.tabs.add(driver.document))
        driver.begin()

    def _keep_ban(self) -> None:
        remotes = (tab.model.game_driver.remote for tab in self.tabs.all)
        self.context.engine_service.set_ban(next((one.no_help for one in remotes if one and one.bans_all_help), None))


class _ChatAlert(QObject):
    """Opens the chat when a game begins. Where there is no room for it, a new line is shown as a notice."""

    def __init__(self, tab: GameTab) -> None:
        super().__init__(tab)
        self._tab = tab
        self._seen: tuple[ChatLine, ...] | None = None
        tab.model.changed.connect(self._follow)

    def _follow(self) -> None:
        remote, side = self._tab.model.game_driver.remote, self._tab.side
        seen, self._seen = self._seen, remote.chat if remote and remote.has_begun else None
        if self._seen is not None and seen is None and side.is_roomy:
            side.panels.open("chat")
        elif self._seen and seen is not None and seen != self._seen and side.panels.current != "chat":
            name, text = self._seen[-1]
            answer = mark("Chat"), partial(side.panels.open, "chat")
            self._tab.model.notices.inform(Message("{name}: {text}", name=name, text=text), "chat", [answer])
