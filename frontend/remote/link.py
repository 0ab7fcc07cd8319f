"""What a game against someone elsewhere has besides its moves."""

from collections.abc import Callable
from typing import NamedTuple

from frontend.message import Message
from frontend.play.driver import Choice, Driver
from frontend.play.parts import ChatLine


class Invitation(NamedTuple):
    links: tuple[str, ...]
    """There is a link for each of this computer's addresses, the likeliest first."""
    codes: tuple[str, ...]
    """The short code for each link, or nothing where its address has none."""
    chosen: int = 0
    """Which of the links the host listens on."""
    choose: Callable[[int], object] | None = None
    """Makes the host listen on another of the links instead."""
    for_watchers: str = ""
    """A link that leads to the game, but neither to a seat nor to the players' chat."""


class Remote(NamedTuple):
    chat: tuple[ChatLine, ...] = ()
    has_begun: bool = False
    """Whether the user has a seat and an opponent, and so can chat, offer and resign."""
    choices: tuple[Choice, ...] = ()
    invitation: Invitation | None = None
    is_waiting_for_guest: bool = False
    watchers: int = 0
    no_help: Message | None = None
    """Why the user may have no help."""
    bans_all_help: bool = False
    """Whether `no_help` holds for the other tabs too."""


class LinkedDriver(Driver):
    """A driver with a link to another computer. The window can test for one without loading any network code."""

    @property
    def remote(self) -> Remote:
        raise NotImplementedError


def remote_of(driver: Driver) -> Remote | None:
    return driver.remote if isinstance(driver, LinkedDriver) else None
