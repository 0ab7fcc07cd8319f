"""Taking up an unfinished game against someone elsewhere. The network code is loaded only when there is one."""

from frontend.config import settings as keys
from frontend.document.document import GameDocument
from frontend.play.driver import Driver
from frontend.ui.context import AppContext


def friend_driver(context: AppContext, document: GameDocument, text: str) -> Driver | None:
    """Returns `None` if the seat has gone on to another game, or has been removed a week after this one's end."""
    from frontend.remote.driver import RemoteTag
    from frontend.remote.lan.driver import FriendDriver
    from frontend.remote.lan.hosting import session_for
    from frontend.remote.lan.record import SeatFile
    from frontend.remote.lan.seat_store import stored_keys

    tag = RemoteTag.read(text)
    if (
        tag is None
        or "friend" not in tag.fields
        or (document.game.outcome and tag.fields["friend"] not in stored_keys())
    ):
        return None
    file = SeatFile(tag.fields["friend"])
    file.check_age(tag)
    if tag.fields.get("game") != str(file.seat.game):
        file.release()
        return None
    session = session_for(file, context.page_content, lambda: context.settings[keys.REMOTE_BIND])
    return FriendDriver(document, session, file.seat.game, tag.side)


def lichess_driver(context: AppContext, document: GameDocument, text: str) -> Driver | None:
    from frontend.remote.driver import RemoteTag
    from frontend.remote.lichess.driver import LichessDriver
    from frontend.remote.lichess.feed import Feed

    if (tag := RemoteTag.read(text)) is None:
        return None
    feed = Feed(context.lichess, tag.fields.get("lichess", ""))
    return LichessDriver(document, feed, tag.side, tag.fields.get("real_time") != "0")
