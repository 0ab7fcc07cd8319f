"""Reading a game's tags, however loosely they are quoted."""

import re
from collections.abc import Callable, Iterable

from frontend.message import Message, excerpt
from frontend.rules.chess.moves import DASHES

_NAME = r"[A-Za-z][\w+#=:-]{0,60}"
_QUOTES = "\"'“”„‟‘’«»"
_STRICT = re.compile(rf'\[[ \t]*({_NAME})[ \t]*"((?:[^"\\\n]|\\.)*)"[ \t]*\]')
_LOOSE = re.compile(rf"\[[ \t]*({_NAME})(?:([^\n]*?)\](?=[ \t]*(?:[\[\n;{{]|1\.|$))|([^\n]*))")
_GAP = re.compile(r"(?:\s|%[^\n]*)*")
_REMARK = re.compile(r"(?:;([^\n]*)|\{([^{}]*)\})\s*(?=\[[A-Za-z])")
_START = re.compile(
    rf"\{{[^{{}}]*\}}|(\[[ \t]*(?:{_NAME}[ \t]*[{_QUOTES}]|(?:Event|Site|Date|Round|White|Black|Result|FEN)[ \t]))"
)
_STANDARD = {
    name.lower(): name
    for name in ("Event", "Site", "Date", "Round", "White", "Black", "Result", "FEN", "SetUp", "Variant", "ECO")
}
_HAVE_ONE_VALUE = frozenset(_STANDARD.values()) - {"ECO"}
_UNKNOWN = "?.*"
_DASH = rf"[ ]?[-:{DASHES}][ ]?"
_HALF = r"(?:1[/⁄]2|½|0[.,]5)"
RESULT = rf"1{_DASH}0|0{_DASH}1|{_HALF}{_DASH}{_HALF}|1/2|½|\*"
_RESULT_WORDS = {
    "draw": "1/2-1/2",
    "remis": "1/2-1/2",
    "=": "1/2-1/2",
    "=-=": "1/2-1/2",
    "+/-": "1-0",
    "+-": "1-0",
    "+:-": "1-0",
}
_RESULT_WORDS |= {"-/+": "0-1", "-+": "0-1", "-:+": "0-1", "": "*", "?": "*"}


def standard_result(text: str) -> str | None:
    if not re.fullmatch(RESULT, text.strip()):
        return _RESULT_WORDS.get(text.strip().lower())
    digits = re.sub(r"\D", "", text)
    return "*" if "*" in text else {"10": "1-0", "01": "0-1"}.get(digits, "1/2-1/2")


def find_tags(text: str) -> int | None:
    return next((found.start() for found in _START.finditer(text) if found[1]), None)


def read_tags(
    text: str, position: int, damage: Callable[[int, Message], None]
) -> tuple[dict[str, str], list[str], int]:
    """The tags, the comments between them, and where they end.

    Two values of a tag that identifies the game are damage. Those of any other tag are joined.
    """
    tags: dict[str, str] = {}
    repeated: dict[str, dict[str, None]] = {}
    remarks = []
    while True:
        if remark := _REMARK.match(text, position):
            remarks.append(" ".join((remark[1] or remark[2] or "").replace("{", "(").replace("}", ")").split()))
            position = remark.end()
        if not (found := _STRICT.match(text, position) or _LOOSE.match(text, position)):
            return tags | {name: _joined(values) for name, values in repeated.items()}, remarks, position
        name, value = _STANDARD.get(found[1].lower(), found[1]), found[2]
        if found.re is _LOOSE:
            value = _unquoted(found[2] if found[2] is not None else found[3], closed=found[2] is not None)
        if value is None:
            damage(position, Message("the tag “{text}” is cut off.", text=excerpt(found[0])))
        else:
            value = re.sub(r'\\(["\\])', r"\1", value) if "\\" in value else value
            value = value.strip()
            if tags.setdefault(name, value) != value and value.strip(_UNKNOWN):
                if not tags[name].strip(_UNKNOWN):
                    tags[name] = value
                elif name in _HAVE_ONE_VALUE:
                    damage(position, Message("the tag “{text}” contradicts an earlier one.", text=excerpt(found[0])))
                else:
                    repeated.setdefault(name, {tags[name]: None})[value] = None
        gap = _GAP.match(text, found.end())
        position = gap.end() if gap else found.end()


def _joined(values: Iterable[str]) -> str:
    """Makes one value of those of a repeated tag, such as the lines of a text."""
    *earlier, last = values
    return "".join(value + (" " if value[-1] in ".!?:;," else " / ") for value in earlier) + last


def _unquoted(value: str, closed: bool) -> str | None:
    value = value.strip()
    opens, closes = value[:1] in _QUOTES, len(value) > 1 and value[-1] in _QUOTES
    if not closed and not (opens and closes):
        return None
    return value[opens : len(value) - (closes and (opens or value.count(value[-1]) == 1))]
