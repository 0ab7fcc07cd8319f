"""The lines that a CECP engine sends: features, options and thinking."""

import re

from frontend.game.score import Score
from frontend.protocols.messages import Info, Option, OptionKind

THINKING = re.compile(r"(\d{1,4})[.&+-]?\s+([+-]?\d{1,9})\s+(\d{1,9})\s+(\d{1,20})(?:\s+(.*))?$")

_FEATURE = re.compile(r'(\w+)=(?:"([^"]*)"|(\S*))')
_OPTION = re.compile(r"(.+?) -(spin|slider|check|combo|string|file|path|button|save|reset)\b ?(.*)")
_NOT_A_MOVE = re.compile(r"\([^)]*\)?|\{[^}]*\}?|\[[^\]]*\]?|<[^>]*>?|(?<!\S)\d+\.*(?=\s|$)|\d+\.+|\.{2,}")
_INTEGER = re.compile(r"-?\d{1,20}")
# Each engine has its own value for mate, and takes one off for every ply to it.
_MATE_VALUES = (10_000, 16_000, 30_000, 32_000, 100_000)
_LONGEST_MATE = 200


def features(line: str) -> list[tuple[str, str]]:
    return [(name, quoted or bare) for name, quoted, bare in _FEATURE.findall(line)]


def option(text: str) -> Option | None:
    if not (found := _OPTION.fullmatch(text.strip())):
        return None
    name, kind, rest = found.groups()
    if kind in ("spin", "slider"):
        numbers = _INTEGER.findall(rest)
        limits = [int(number) for number in numbers[1:]]
        return Option(name, OptionKind.SPIN, numbers[0], min(limits), max(limits)) if limits else None
    if kind == "check":
        return Option(name, OptionKind.CHECK, "true" if rest.strip() == "1" else "false")
    if kind == "combo":
        marked = [choice.strip() for choice in rest.split("///")]
        default = next((choice for choice in marked if choice.startswith("*")), marked[0])
        return Option(name, OptionKind.COMBO, default.lstrip("*"), choices=tuple(one.lstrip("*") for one in marked))
    return (
        Option(name, OptionKind.STRING, rest) if kind in ("string", "file", "path") else Option(name, OptionKind.BUTTON)
    )


def thinking(line: str) -> Info | None:
    if not (found := THINKING.match(line)):
        return None
    depth, score, centiseconds, nodes = map(int, found.groups()[:4])
    info = Info({"depth": depth, "time": centiseconds * 10, "nodes": nodes}, _score(score))
    optional_counts, tab, moves = (found[5] or "").rpartition("\t")
    if tab and all(word.isdecimal() and len(word) < 20 for word in optional_counts.split()):
        info.fields |= dict(zip(("seldepth", "nps", "tbhits"), map(int, optional_counts.split()), strict=False))
    else:
        moves = found[5] or ""
    info.line = tuple(_NOT_A_MOVE.sub(" ", moves).split())
    return info


def _score(value: int) -> Score:
    size, sign = abs(value), 1 if value > 0 else -1
    if size > _MATE_VALUES[-1]:  # In the standard, a mate scores 100000 plus the number of moves.
        return Score(sign * (size - _MATE_VALUES[-1]), mate=True)
    for mate in _MATE_VALUES:
        if 0 <= mate - size < _LONGEST_MATE:
            return Score(sign * max(1, (mate - size + 1) // 2), mate=True)
    return Score(value)
