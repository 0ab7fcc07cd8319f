"""The Universal Chess Interface."""

import re

from frontend.game.score import Bound, Score
from frontend.game_specs import SPEC_OF, SPECS
from frontend.protocols.messages import (
    BestMove,
    ErrorReport,
    Event,
    Greeted,
    Identity,
    Info,
    Option,
    OptionKind,
    Protocol,
    Remark,
    Request,
    Synced,
)

_START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
# GNU Chess fails on a line of over 4,096 bytes, so a longer game than this is sent without its oldest moves.
_MOST_PLIES = 760
_LC0_LOADING_SECONDS = 600  # It says nothing while it loads its network.
_EMPTY = "<empty>"
_OPTION = re.compile(r"option name (.+?) type (check|spin|combo|button|string|filename)\b(.*)", re.IGNORECASE)
_COMBO = re.compile(r" default(.*?)( var .*)")
_INTEGER = re.compile(r"[+-]?\d{1,24}").fullmatch
_FIELD_NAME = re.compile(r"[a-z][a-z_]{1,19}").fullmatch
_COUNTS = frozenset(
    (
        "depth",
        "seldepth",
        "time",
        "nodes",
        "multipv",
        "nps",
        "hashfull",
        "tbhits",
        "sbhits",
        "cpuload",
        "currmovenumber",
    )
)
_BOUNDS = {"lowerbound": Bound.LOWER, "upperbound": Bound.UPPER}


class Uci(Protocol):
    name = "uci"
    move_pattern = re.compile(r"[a-h][1-8][a-h][1-8][a-zA-Z]?|0000|[O0]-[O0](-[O0])?")

    def __init__(self) -> None:
        super().__init__()
        self._spelt_empty: set[str] = set()
        """The options whose default the engine has given as `<empty>`."""

    @property
    def can_ponder(self) -> bool:
        return "ponder" in self.options

    def parse(self, line: str) -> list[Event]:
        words = line.split()
        match words:
            case ["info", *_]:
                return _parse_info(words, self.move_pattern)
            case ["bestmove", *rest]:
                return [BestMove(rest[0] if rest else "", rest[2] if rest[1:2] == ["ponder"] and rest[2:] else None)]
            case ["readyok"]:
                return [Synced()]
            case ["uciok"]:
                return [Greeted()]
            case ["error", *_]:
                return [Remark(" ".join(words)), ErrorReport()]
            case [first, *_] if first.lower().startswith(("error", "critical", "fatal")):
                return [Remark(" ".join(words))]
            case ["id", "name", *name] if name:
                self.loading_seconds = _LC0_LOADING_SECONDS if name[0].lower() == "lc0" else None
                return [Identity(" ".join(name))]
            case ["option", *_] if option := _parse_option(" ".join(words)):
                self.options[option.name.lower()] = option
                if words[-1] == _EMPTY:
                    self._spelt_empty.add(option.name)
                return [option]
        return []

    def is_progress(self, line: str) -> bool:
        return line.startswith("info")

    def greet(self) -> list[str]:
        return ["uci"]

    def set_option(self, option: Option, value: str) -> list[str]:
        if option.kind is OptionKind.BUTTON:
            return [f"setoption name {option.name}"]
        if value in ("", _EMPTY):
            # Lc0 takes the word for a file's name, and so does Stockfish in an option whose default is blank.
            knows_the_word = option.name in self._spelt_empty or (option.default and self._spelt_empty)
            value = _EMPTY if knows_the_word else ""
        return [f"setoption name {option.name} value {value}"]

    def plays(self, game: str) -> bool:
        return SPEC_OF[game].protocols.get("uci") in ("", *self.options)

    def implied_options(self, request: Request) -> dict[str, str]:
        switches = {spec.name: switch for spec in SPECS if (switch := spec.protocols.get("uci"))}
        options = {switch: str(game == request.position.rules.name).lower() for game, switch in switches.items()}
        if request.lines is not None:
            options |= {"multipv": str(request.lines), "uci_analysemode": "true", "ownbook": "false"}
        return options

    def new_game(self) -> list[str]:
        return ["ucinewgame"]

    def sync(self) -> list[str]:
        return ["isready"]

    def search(self, request: Request) -> list[str]:
        start, moves = request.position.history()
        if len(moves) > _MOST_PLIES:
            # The start moves on in large steps, because Lc0 keeps its search tree only while the list grows.
            step = _MOST_PLIES // 2
            start, moves = request.position.history(step + len(moves) % step)
        fen = start.fen()
        position = "position startpos" if fen == _START else f"position fen {fen}"
        go = ["go ponder" if request.ponder else "go"]
        if clocks := request.clocks:
            # With a clock at zero or below, several engines search until they are stopped.
            go.append(f"wtime {milliseconds(clocks.left[0])} btime {milliseconds(clocks.left[1])}")
            go.append(f"winc {round(clocks.increments[0] * 1000)} binc {round(clocks.increments[1] * 1000)}")
            if clocks.moves_to_go:
                go.append(f"movestogo {clocks.moves_to_go}")
        limit = request.limit
        if limit.depth:
            go.append(f"depth {limit.depth}")
        if limit.nodes:
            go.append(f"nodes {limit.nodes}")
        if limit.seconds:
            go.append(f"movetime {milliseconds(limit.seconds)}")
        if request.is_endless:
            go.append("infinite")
        go += search_moves(request)
        return [f"{position} moves {' '.join(moves)}" if moves else position, " ".join(go)]

    def stop(self) -> list[str]:
        return ["stop"]

    def ponder_hit(self) -> list[str]:
        return ["ponderhit"]


def search_moves(request: Request) -> list[str]:
    """These words must end the `go` command, because Stockfish takes all that follows them for moves."""
    return ["searchmoves", *request.moves] if request.moves else []


def milliseconds(seconds: float) -> int:
    return max(1, int(seconds * 1000 + 1e-6))


def _parse_option(line: str) -> Option | None:
    if not (found := _OPTION.fullmatch(line)):
        return None
    name, kind_name, rest = found.groups()
    kind = OptionKind(kind_name.lower().replace("filename", "string"))
    if kind is OptionKind.STRING:
        default = rest.strip().removeprefix("default").strip()
        return Option(name, kind, "" if default == _EMPTY else default)
    # A choice may itself be called "default", "min" or "max". So once a combo has its default, only "var" is a keyword.
    if kind is OptionKind.COMBO and (combo := _COMBO.fullmatch(rest)):
        return Option(name, kind, combo[1].strip(), choices=tuple(map(str.strip, combo[2].split(" var ")[1:])))
    parts = re.split(r" (default|min|max|var)(?= |$)", rest)
    pairs = [(key, value.strip()) for key, value in zip(parts[1::2], parts[2::2], strict=True)]
    given = dict(pairs)
    default = given.get("default", "")
    low, high = (int(given[key]) if _INTEGER(given.get(key, "")) else None for key in ("min", "max"))
    if low is not None and high is not None and low > high:
        low, high = high, low
    choices = tuple(value for key, value in pairs if key == "var")
    return Option(name, kind, default.lower() if kind is OptionKind.CHECK else default, low, high, choices)


def _parse_info(words: list[str], move: re.Pattern[str]) -> list[Event]:
    """A field without a proper value is left out, and the others are kept."""
    info, bound = Info(), Bound.EXACT
    events: list[Event] = [info]
    index, end = 1, len(words)
    while index < end:
        name = words[index]
        index += 1
        value = words[index] if index < end else ""
        if name in _COUNTS:
            if value.isdecimal() and len(value) <= 24:
                info.fields[name] = int(value)
                index += 1
        elif name in ("pv", "refutation", "currline"):
            first = index
            while index < end and move.fullmatch(words[index]):
                index += 1
            if name == "pv":
                info.line = tuple(words[first:index])
        elif name in ("cp", "mate"):
            if _INTEGER(value):
                info.score = Score(int(value), name == "mate")
                index += 1
        elif name in _BOUNDS:
            bound = _BOUNDS[name]
        elif name == "string":
            events.append(Remark(" ".join(words[index:])))
            break
        elif name == "wdl":
            if len(odds := words[index : index + 3]) == 3 and all(map(_INTEGER, odds)):
                info.fields[name] = " ".join(odds)
                index += 3
        # An unknown word is a field only if what follows it is not another word.
        elif value and not value.isalpha() and _FIELD_NAME(name):
            info.fields[name] = int(value) if _INTEGER(value) else value[:20]
            index += 1
    if info.score and bound:
        info.score = Score(info.score.value, info.score.mate, bound)
    return events if info.fields or info.score or info.line else events[1:]
