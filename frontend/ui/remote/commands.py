"""Starting a game against someone elsewhere, and what such a game means for the whole window."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PyQt6.QtCore import QObject
from PyQt6.QtWidgets import QWidget

from frontend.message import Message, mark
from frontend.play.driver import Driver
from frontend.play.parts import ChatLine
from frontend.remote.lichess.shared import BanWatch
from frontend.remote.link import remote_of
from frontend.ui import places
from frontend.ui.game_page.game_tab import GameTab
from frontend.ui.open_games.feature import Feature, Frame
from frontend.ui.open_games.tab_set import Resumer
from frontend.ui.remote.resuming import friend_driver, lichess_driver
from frontend.ui.remote.seats import SeatExpiry
from frontend.ui.tab_model import Pane, TabModel

if TYPE_CHECKING:
    from frontend.remote.lichess.lobby import Lobby
    from frontend.remote.lichess.site import Page
    from frontend.remote.lichess.terms import Terms
    from frontend.ui.remote.lichess_games import LichessGames


def _is_inviting(model: TabModel) -> bool:
    remote = remote_of(model.driver)
    return bool(remote and remote.invitation and remote.is_waiting_for_guest)


def _link_card(model: TabModel) -> QWidget:
    from frontend.ui.remote.link_card import LinkCard

    return LinkCard(model)


class RemoteCommands(Feature):
    name = "remote"

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)
        self._seat_expiry = SeatExpiry(self.tabs)
        self.window_command("remote.host", "Play a friend…", self._host, place=places.OTHER_PLAYERS)
        self.window_command("remote.join", "Join a friend…", self._join, place=places.OTHER_PLAYERS)
        self.window_command("remote.lichess", "Play on Lichess…", self._play_on_lichess, place=places.OTHER_PLAYERS)
        self._lobby: Lobby | None = None
        self._games: LichessGames | None = None
        self._last_terms: Terms | None = None
        self.context.lichess_needed.connect(self._games_of)
        self._ban_watch = BanWatch(self)
        self._ban_watch.changed.connect(self._keep_ban)
        self._ban_watch.doubted.connect(lambda: self.context.lichess.left_games.check())
        self.tabs.closing.connect(self._ban_watch.stop)
        self.tabs.resumers.append(Resumer(("friend", "game"), partial(friend_driver, self.context)))
        self.tabs.resumers.append(Resumer(("lichess",), partial(lichess_driver, self.context)))
        self.pane(Pane(_is_inviting, _link_card, has_steps=False))
        self.tabs.for_each(self._connect)
        self.tabs.any_changed.connect(self._keep_ban)
        self._ban_watch.look()

    def open_address(self, text: str, open_fetched: "Callable[[Page, bytes], object]") -> bool:
        """Returns whether pasted text is an address that leads to a game."""
        from frontend.remote.lan.invitation import fault_of_link, find_invitation
        from frontend.remote.lichess.site import find_page

        if page := find_page(text):
            self._games_of(self.context.lichess).fetch(page, partial(open_fetched, page))
        elif find_invitation(text) or fault_of_link(text):
            self._join(text)
        else:
            return False
        return True

    def _games_of(self, lobby: "Lobby") -> "LichessGames":
        from frontend.ui.remote.lichess_games import LichessGames

        if self._games is None:
            self._lobby, self._games = lobby, LichessGames(self.tabs, lobby)
            lobby.changed.connect(self._keep_ban)
            lobby.login_wanted.connect(self._play_on_lichess)
        return self._games

    def _play_on_lichess(self) -> None:
        from frontend.remote.lichess.terms import Terms
        from frontend.ui.remote.lichess_dialog import LichessDialog
        from frontend.ui.remote.lichess_terms import TermsForm

        lobby, form = self.context.lichess, TermsForm(self._last_terms or Terms())

        def seek() -> None:
            self._last_terms = form.terms()
            lobby.seek(self._last_terms)

        def take_up(game_id: str) -> None:
            self.notices.attempt(lambda: self._games_of(lobby).take_up(game_id))

        self.ask(LichessDialog(self.window, lobby, form, take_up), seek)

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
        tab.model.driver_replaced.connect(partial(self._on_driver, tab))
        _ChatAlert(tab)

    def _on_driver(self, tab: GameTab) -> None:
        """A remote game's tab is remembered at once, since the other side counts on it coming back after a crash."""
        if remote_of(tab.model.driver):
            from frontend.ui.remote.choice_row import ChoiceRow

            if not tab.findChild(ChoiceRow):
                ChoiceRow(tab.model, tab.side)
            self.frame.memory.write_now()
            self._seat_expiry.start()

    def _show_next_game(self, tab: GameTab, driver: Driver) -> None:
        """A finished game stays open for review. A tab that was only waiting for its game is reused."""
        is_waiting = tab.model.is_blank and tab.model.game.outcome is None
        self.tabs.load(driver.document, driver, tab if is_waiting else self.tabs.add(driver.document))
        driver.begin()

    def _keep_ban(self) -> None:
        remotes = (remote_of(tab.model.driver) for tab in self.tabs.all)
        bans = (one.no_help for one in remotes if one and one.bans_all_help)
        self.context.engine_service.set_ban(
            next(bans, self._ban_watch.ban or (self._lobby.ban if self._lobby else None))
        )


class _ChatAlert(QObject):
    """Opens the chat when a game begins. Where there is no room for it, a new line is shown as a notice."""

    def __init__(self, tab: GameTab) -> None:
        super().__init__(tab)
        self._tab = tab
        self._seen: tuple[ChatLine, ...] | None = None
        tab.model.changed.connect(self._follow)

    def _follow(self) -> None:
        chat, side = self._tab.model.driver.chat, self._tab.side
        seen, self._seen = self._seen, chat.lines if chat and chat.say else None
        if self._seen is not None and seen is None and side.is_roomy:
            side.panels.open("chat")
        elif self._seen and seen is not None and seen != self._seen and side.panels.current != "chat":
            name, text = self._seen[-1]
            answer = mark("Chat"), partial(side.panels.open, "chat")
            self._tab.model.notices.inform(Message("{name}: {text}", name=name, text=text), "chat", [answer])
