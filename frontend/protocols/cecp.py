"""The Chess Engine Communication Protocol of XBoard and WinBoard.

A CECP engine keeps its own copy of the game. It is held in force mode between searches and sent only the moves that
it lacks; any other change of position starts it on a new game.
"""

import math
import re

from frontend.game.rules import Position
from frontend.game_specs import SPEC_OF
from frontend.protocols import cecp_lines, cecp_setup
from frontend.protocols.messages import (
    BestMove,
    Event,
    Greeted,
    Identity,
    Option,
    OptionKind,
    Protocol,
    Refusal,
    Remark,
    Request,
    Resignation,
    Synced,
)

# Each of these features announces a command, which we offer as the UCI option that users know.
_COMMAND_OPTIONS = {
    "memory": (Option("Hash", OptionKind.SPIN, "", 1, 65_536), "memory"),
    "smp": (Option("Threads", OptionKind.SPIN, "1", 1, 256), "cores"),
    "egt": (Option("SyzygyPath", OptionKind.STRING), "egtpath syzygy"),
}
_UNSUPPORTED = ("sigint", "sigterm", "highlight", "xedit")
_MOVE = re.compile(r"(?:move|my move is ?:?|\d+\.? \.\.\.) +(\S+)", re.IGNORECASE)
_RESULT = re.compile(r"(1-0|0-1|1/2-1/2)\b")
_RESIGNATION = re.compile(r"(?:(tellics|computer|i|white|black) +)?resigns?[.!]*")
_ILLEGAL = re.compile(r"(?:illegal|invalid) move|tellusererror illegal position", re.IGNORECASE)
# After this many ticks without a feature, an engine is taken to have no more. An engine that has printed nothing gets
# longer, because it is probably still starting.
_TICKS_AFTER_OUTPUT = 30
_TICKS_BEFORE_OUTPUT = 100
_TICKS_TO_GREET_AGAIN = (2, 10, 20)
_SECONDS_UNTIL_DONE = 3600  # An engine asks for this much time with `done=0`.
_UNLIMITED_SECONDS = 6000
_ASSUMED_NODES_PER_SECOND = 500_000  # The protocol has no node limit, so one is sent as a time.
_SHORTEST_SECONDS = 0.05
_MOVES_PLANNED_FOR = 25
_UNLIMITED_DEPTH = 30
_WITHOUT_SD = ("GNU Chess", "Phalanx")


class Cecp(Protocol):
    name = "cecp"

    def __init__(self) -> None:
        super().__init__()
        self.features: dict[str, str] = {}
        self._replies: list[str] = []
        self._has_output = False
        self._quiet_ticks = 0
        self._pings = self._pongs = 0
        self._depth: int | None = None
        self._ping_after_analysis: int | None = None
        self._sent_game: tuple[str, list[str]] | None = None
        """The starting position and the moves that the engine already has."""
        self._is_new_game = False
        self._level = ""
        self._request: Request | None = None
        self._is_retry = self._has_searched = False

    def parse(self, line: str) -> list[Event]:
        line = line.strip()
        if not self._has_output:
            self._has_output, self._quiet_ticks = True, 0
        if line[:1].isdigit() and (info := cecp_lines.thinking(line)):
            return [info]
        if line.startswith("feature "):
            return self._on_features(line)
        if found := re.fullmatch(r"pong +(\d{1,9})", line):
            return self._on_pong(int(found[1]))
        # Lines before the pong are about an earlier search. GNU Chess, for one, announces each move twice.
        if (request := self._request) is None or self._pongs < self._pings:
            return _remarks(line)
        if found := _MOVE.match(line):
            return self._on_move(request, found[1].rstrip("."))
        result = _RESULT.match(line)
        has_lost = result and result[1] == ("1-0" if request.position.side else "0-1")
        in_words = _RESIGNATION.fullmatch(line.lower())
        is_about_itself = in_words and in_words[1] != ("white" if request.position.side else "black")
        if is_about_itself or (has_lost and "resign" in line.lower()):
            return [Resignation()]
        if result or (_ILLEGAL.match(line) and re.search(r"[a-h][1-8]|position", line)):
            return [Refusal(line)]
        return _remarks(line)

    def replies(self) -> list[str]:
        replies, self._replies = self._replies, []
        return replies

    def is_progress(self, line: str) -> bool:
        return cecp_lines.THINKING.match(line.strip()) is not None

    def greet(self) -> list[str]:
        return ["xboard", "protover 2"]

    def handshake_tick(self) -> list[Event]:
        """Sends lines to a silent engine, and ends the handshake once features have stopped coming.

        GNU Chess can finish starting only when a line arrives, and it then drops the input after that line.
        """
        self._quiet_ticks += 1
        if not self._has_output:
            self._replies.append("easy")
        elif not self.features and self._quiet_ticks in _TICKS_TO_GREET_AGAIN:
            self._replies += self.greet()
        max_ticks = _TICKS_AFTER_OUTPUT if self._has_output else _TICKS_BEFORE_OUTPUT
        return [Greeted()] if self._quiet_ticks > max_ticks and self.features.get("done") != "0" else []

    def set_option(self, option: Option, value: str) -> list[str]:
        for standard, command in _COMMAND_OPTIONS.values():
            if option is standard:
                return [f"{command} {value}"] if value else []
        if option.kind is OptionKind.BUTTON:
            return [f"option {option.name}"]
        return [f"option {option.name}={int(value == 'true') if option.kind is OptionKind.CHECK else value}"]

    def plays(self, game: str) -> bool:
        return SPEC_OF[game].protocols.get("cecp") in ("", *self.features.get("variants", "").split(","))

    @property
    def can_analyse(self) -> bool:
        return self.features.get("analyze") != "0"

    @property
    def can_limit_moves(self) -> bool:
        return self.features.get("exclude") == "1"

    @property
    def survives_analysis(self) -> bool:
        """Some time after an analysis, GNU Chess falls back to its terminal mode."""
        return not self.features.get("myname", "").startswith("GNU Chess")

    def can_set_up(self, position: Position) -> bool:
        return self.features.get("setboard") == "1" or cecp_setup.can_edit(position.history()[0])

    def needs_new_process(self, request: Request, is_new_game: bool) -> bool:
        if self.features.get("reuse") != "0" or not self._has_searched:
            return False
        start, moves = request.position.history()
        return is_new_game or self._moves_lacking(start.fen(), moves) is None

    def implied_options(self, request: Request) -> dict[str, str]:
        return {}

    def new_game(self) -> list[str]:
        self._sent_game, self._is_new_game, self._level = None, True, ""
        return ["new", "force", "easy", "post"]

    def sync(self) -> list[str]:
        if self.features.get("ping") != "1":
            return []
        self._pings += 1
        return [f"ping {self._pings}"]

    def search(self, request: Request) -> list[str]:
        self._request, self._is_retry, self._has_searched = request, False, True
        return self._position(request.position) + self._go(request)

    def retry(self) -> list[str]:
        """An engine that has claimed a draw by its own rules may play on if it gets no history of moves."""
        request = self._request
        if request is None or self._is_retry:
            return []
        bare = request.position.rules.read_position(request.position.fen())
        self._is_retry, self._sent_game = True, None
        return self._position(bare) + self._go(request) if self.can_set_up(bare) else []

    def stop(self) -> list[str]:
        if (request := self._request) and request.is_endless:
            self._request = None
            ping = self.sync()
            self._ping_after_analysis = self._pings
            return [*["include all"] * bool(self._exclusions(request)), "exit", "force", *ping]
        return ["?"]

    def _on_pong(self, number: int) -> list[Event]:
        """GNU Chess answers each ping twice."""
        answered, self._pongs = range(self._pongs + 1, min(number, self._pings) + 1), max(number, self._pongs)
        return [BestMove("") if ping == self._ping_after_analysis else Synced() for ping in answered]

    def _on_features(self, line: str) -> list[Event]:
        events: list[Event] = []
        self._quiet_ticks = 0
        for name, value in cecp_lines.features(line):
            option = cecp_lines.option(value) if name == "option" else None
            if name in _COMMAND_OPTIONS and (value == "1" or "syzygy" in value):
                option = _COMMAND_OPTIONS[name][0]
            if option:
                self.options[option.name.lower()] = option
            elif name == "myname":
                events.append(Identity(value))
            elif name == "done":
                self.loading_seconds = _SECONDS_UNTIL_DONE if value == "0" else None
                events += [Greeted()] * (value == "1")
            self.features[name] = value
            self._replies.append(f"{'rejected' if name in _UNSUPPORTED and value == '1' else 'accepted'} {name}")
        return events

    def _on_move(self, request: Request, text: str) -> list[Event]:
        self._request = None
        self._replies.append("force")
        move = request.position.legal_move(text)
        self._sent_game = (self._sent_game[0], [*self._sent_game[1], move]) if self._sent_game and move else None
        return [BestMove(text)]

    def _moves_lacking(self, fen: str, moves: list[str]) -> int | None:
        """Returns how many of the moves the engine lacks, or `None` if it holds another game."""
        if self._sent_game and self._sent_game[0] == fen and self._sent_game[1] == moves[: len(self._sent_game[1])]:
            return len(moves) - len(self._sent_game[1])
        return None

    def _position(self, position: Position) -> list[str]:
        start, moves = position.history()
        fen, lines = start.fen(), []
        if (missing := self._moves_lacking(fen, moves)) is None:
            lines = [] if self._is_new_game else self.new_game()
            lines += cecp_setup.commands(start, self.features.get("setboard") == "1", self._move_command)
            missing = len(moves)
        self._sent_game, self._is_new_game = (fen, moves), False
        unsent: list[Position] = []
        while len(unsent) < missing and position.parent:
            unsent.append(position)
            position = position.parent
        return lines + [self._move_command(step) for step in reversed(unsent)]

    def _spelt(self, after: Position) -> str:
        is_shuffled_castling = after.rules.is_shuffled and after.notation.startswith("O-O")
        return after.notation.rstrip("+#") if is_shuffled_castling or self.features.get("san") == "1" else after.move

    def _move_command(self, after: Position) -> str:
        return f"usermove {self._spelt(after)}" if self.features.get("usermove") == "1" else self._spelt(after)

    def _exclusions(self, request: Request) -> list[str]:
        """Names each move to leave out. After `exclude all`, an engine may take itself for mated."""
        if not (request.moves and self.can_limit_moves):
            return []
        others = {gesture.move for gesture in request.position.gestures()} - set(request.moves)
        return [f"exclude {self._spelt(request.position.after(move))}" for move in sorted(others)]

    def _go(self, request: Request) -> list[str]:
        if request.is_endless:
            return ["analyze", *self._exclusions(request)]  # Fairy-Max takes exclusions only while it analyses.
        limit, side = request.limit, request.position.side
        budgets = [limit.seconds, limit.nodes and max(_SHORTEST_SECONDS, limit.nodes / _ASSUMED_NODES_PER_SECOND)]
        seconds = min(filter(None, budgets), default=None)
        if (clocks := request.clocks) and not (seconds and seconds * 4 < clocks.left[side]):
            # Engines count a period of moves from their own first move, so it is safer not to send periods.
            control = clocks.control
            level = f"level 0 {_minutes(control.seconds or control.increment)} {int(control.increment)}"
            own, other = clocks.left[side], clocks.left[side.other]
        elif seconds is None or seconds == int(seconds):
            own = other = seconds or _UNLIMITED_SECONDS
            level = f"st {own:.0f}"
        else:
            # "st" takes whole seconds only. So we send a clock, of which the engine will spend about the time wanted.
            own = other = seconds * _MOVES_PLANNED_FOR
            level = f"level 0 {_minutes(own)} 0"
        lines = [] if level == self._level else [level]
        if limit.depth or self._depth:
            command = "depth" if self.features.get("myname", "").startswith(_WITHOUT_SD) else "sd"
            lines.append(f"{command} {limit.depth or _UNLIMITED_DEPTH}")
        self._level, self._depth = level, limit.depth
        if self.features.get("time") != "0":
            lines += [f"time {max(1, int(own * 100))}", f"otim {max(1, int(other * 100))}"]
        return [*lines, *self._exclusions(request), "go"]


def _remarks(line: str) -> list[Event]:
    is_for_user = line.startswith(("telluser ", "tellusererror "))
    return [Remark(line.removeprefix("telluser").strip())] if is_for_user else []


def _minutes(seconds: float) -> str:
    minutes, rest = divmod(math.ceil(seconds), 60)
    return f"{minutes}:{rest:02}" if rest else str(minutes)
