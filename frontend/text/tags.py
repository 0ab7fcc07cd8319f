"""Tags in the user's language. Files keep the English names and values, which other programs read."""

from frontend.config.i18n import tr
from frontend.game.outcome import CASUAL_GAME, HUMAN_NAME
from frontend.message import mark

_LABELS = {
    "Annotator": mark("tag|Annotator"),
    "BlackTeam": mark("tag|Black's team"),
    "BlackTimeControl": mark("tag|Black's time control"),
    "BlackTitle": mark("tag|Black's title"),
    "Board": mark("tag|Board"),
    "ECO": mark("tag|ECO code"),
    "EndTime": mark("tag|End time"),
    "Ending": mark("tag|Ending"),
    "EventDate": mark("tag|Date of the event"),
    "EventType": mark("tag|Kind of event"),
    "GoteTimeControl": mark("tag|Gote's time control"),
    "Opening": mark("tag|Opening"),
    "PlyCount": mark("tag|Number of half-moves"),
    "SenteTimeControl": mark("tag|Sente's time control"),
    "Source": mark("tag|Source"),
    "Termination": mark("tag|Termination"),
    "Time": mark("tag|Time"),
    "TimeControl": mark("tag|Time control"),
    "UTCDate": mark("tag|Date (UTC)"),
    "UTCTime": mark("tag|Time (UTC)"),
    "Variation": mark("tag|Variation"),
    "WhiteTeam": mark("tag|White's team"),
    "WhiteTimeControl": mark("tag|White's time control"),
    "WhiteTitle": mark("tag|White's title"),
}
_OWN_VALUES = {CASUAL_GAME: mark("Casual game"), HUMAN_NAME: mark("Human")}


def tag_label(name: str) -> str:
    """Returns what a tag is called in the user's language, or its own name if it is not a common one."""
    return tr(_LABELS[name]) if name in _LABELS else name


def tag_named(label: str) -> str:
    """Returns the name of the tag that the user means by these words."""
    return next((name for name in _LABELS if tag_label(name).casefold() == label.casefold()), label)


def value_text(value: str) -> str:
    """Translates a value that Poteza itself has written, such as "Casual game". Any other stays as it is."""
    return tr(_OWN_VALUES[value]) if value in _OWN_VALUES else value


def value_meant(text: str) -> str:
    """Returns the value to store for what the user has typed or left in a field."""
    return next((value for value in _OWN_VALUES if value_text(value) == text), text)
