"""The page's words, which it shares with the window where both say the same."""

from frontend.config.i18n import tr
from frontend.message import mark
from frontend.remote.driver import ANSWER_AWAITED
from frontend.remote.lan.messages import QUESTIONS, REFUSALS

STATUS = {
    "connecting": mark("Connecting to the host…"),
    "reconnecting": mark("The link to the host is down. Reconnecting…"),
    "away": mark("{name} is not connected, and that clock stands still."),
    "offered": ANSWER_AWAITED,
    "declined": mark("{name} has declined."),
}
_PAGE_ONLY = {
    "invited": mark("You are invited to a game."),
    "name": mark("Your name"),
    "join": mark("Join"),
    "yourMove": mark("Your move"),
    "theirMove": mark("{name} is to move."),
    "watching": mark("You are watching."),
    "draw": mark("Offer draw"),
    "takeBack": mark("Take back"),
    "resign": mark("Resign"),
    "reallyResign": mark("Do you really resign?"),
    "declare": mark("Declare a win"),
    "rematch": mark("Rematch"),
    "download": mark("Download"),
    "accept": mark("Accept"),
    "decline": mark("Decline"),
    "cancel": mark("Cancel"),
    "retry": mark("Try again"),
    "chat": mark("Write a message"),
    "send": mark("Send"),
    "moves": mark("Moves"),
    "byoyomi": mark("Byoyomi"),
    "decimal": mark("1.5"),
}


def page_texts() -> dict[str, str]:
    texts = STATUS | _PAGE_ONLY | {f"question {kind.value}": text for kind, text in QUESTIONS.items()}
    texts |= {f"refusal {reason.value}": text for reason, text in REFUSALS.items()}
    return {name: tr(text) for name, text in texts.items()}
