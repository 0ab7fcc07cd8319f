"""The page's words, which it shares with the window where both say the same."""

from frontend.config.i18n import tr
from frontend.message import mark
from frontend.remote.driver import ANSWER_AWAITED
from frontend.remote.lan.invitation import CUT_LINK
from frontend.remote.lan.messages import NEWS, QUESTIONS, REFUSALS

TAKE_THE_SEAT = mark("Take the seat")
STATUS = {
    "connecting": mark("Connecting to the host…"),
    "reconnecting": mark("The link to the host is down. Reconnecting…"),
    "away": mark("{name} is not connected, and that clock stands still."),
    "offered": ANSWER_AWAITED,
    "watching": mark("You are watching."),
    "seatFree": mark("The seat is free."),
}
_PAGE_ONLY = {
    "invited": mark("You are invited to a game."),
    "name": mark("Your name"),
    "join": mark("Join"),
    "yourMove": mark("Your move"),
    "theirMove": mark("{name} is to move."),
    "sit": TAKE_THE_SEAT,
    "cutLink": CUT_LINK,
    "draw": mark("Offer draw"),
    "takeBack": mark("Take back"),
    "resign": mark("Resign"),
    "reallyResign": mark("Do you really resign?"),
    "declare": mark("Declare a win"),
    "rematch": mark("Rematch"),
    "download": mark("Download"),
    "downloadEarlier": mark("Download game {number}"),
    "accept": mark("Accept"),
    "decline": mark("Decline"),
    "cancel": mark("Cancel"),
    "retry": mark("Try again"),
    "chat": mark("Write a message"),
    "send": mark("Send"),
    "moves": mark("Moves"),
    "byoyomi": mark("Byoyomi"),
    "thenByoyomi": mark("then {seconds} s a move"),
    "decimal": mark("1.5"),
}


def page_texts() -> dict[str, str]:
    texts = STATUS | _PAGE_ONLY | {f"question {kind.value}": text for kind, text in QUESTIONS.items()}
    texts |= {f"refusal {reason.value}": text for reason, text in REFUSALS.items()}
    texts |= {f"news {news.value}": text for news, text in NEWS.items()}
    return {name: tr(text) for name, text in texts.items()}
