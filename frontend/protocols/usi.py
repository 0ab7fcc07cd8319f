"""The Universal Shogi Interface, where it departs from UCI."""

import re
from dataclasses import replace

from frontend.game.clock import ClockReading
from frontend.game.outcome import Side
from frontend.game.score import UNKNOWN_LENGTH, Score
from frontend.game_specs import SPEC_OF
from frontend.protocols.messages import (
    Declaration,
    Event,
    Greeted,
    Info,
    MateAnswer,
    Option,
    OptionKind,
    Request,
    Resignation,
)
from frontend.protocols.uci import Uci, milliseconds, search_moves

_START = "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1"
# Every USI engine has these options, whether or not it declares them.
_UNDECLARED = (Option("USI_Hash", OptionKind.SPIN, "256", 1, 2**20), Option("USI_Ponder", OptionKind.CHECK, "false"))
_MATE_OF_UNKNOWN_LENGTH = re.compile(r"\bmate ([+-])(?= |$)")
_PLIES_OF_UNKNOWN_LENGTH = 2 * UNKNOWN_LENGTH - 1


class Usi(Uci):
    name = "usi"
    move_pattern = re.compile(r"(?:[1-9][a-i]|[PLNSGBR]\*)[1-9][a-i]\+?")

    def __init__(self) -> None:
        super().__init__()
        self._is_in_game = False
        self._is_fairy_stockfish = False

    @property
    def can_ponder(self) -> bool:
        return True

    def parse(self, line: str) -> list[Event]:
        match line.split():
            case ["usiok"]:
                for option in _UNDECLARED:
                    if option.name.lower().removeprefix("usi_") not in self.options:
                        self.options.setdefault(option.name.lower(), option)
                return [Greeted()]
            case ["id", "name", "Fairy-Stockfish", *_]:
                self._is_fairy_stockfish = True
            case ["uciok"]:
                return []
            case ["bestmove", "resign", *_]:
                return [Resignation()]
            case ["bestmove", "win", *_]:
                return [Declaration()]
            case ["checkmate", *words]:
                moves = tuple(filter(self.move_pattern.fullmatch, words))
                return [MateAnswer(moves, is_certain=bool(moves) or words == ["nomate"])]
        events = super().parse(_MATE_OF_UNKNOWN_LENGTH.sub(rf"mate \g<1>{_PLIES_OF_UNKNOWN_LENGTH}", line))
        for info in events:
            # USI counts a mate in plies, and we count it in moves.
            if isinstance(info, Info) and (score := info.score) and score.mate:
                count = (abs(score.value) + 1) // 2
                info.score = Score(count if score.value > 0 else -count, True, score.bound)
        return events

    def greet(self) -> list[str]:
        return ["usi"]

    def plays(self, game: str) -> bool:
        return "usi" in SPEC_OF[game].protocols

    def implied_options(self, request: Request) -> dict[str, str]:
        if request.lines is None:
            return {}
        options = {"multipv": str(request.lines), "analysemode": "true", "ownbook": "false"}
        return {prefix + name: value for name, value in options.items() for prefix in ("", "usi_", "uci_")}

    def new_game(self) -> list[str]:
        return []

    def end_game(self, has_won: bool | None) -> list[str]:
        was_in_game, self._is_in_game = self._is_in_game, False
        return [f"gameover {'draw' if has_won is None else 'win' if has_won else 'lose'}"] * was_in_game

    def sync(self) -> list[str]:
        """`isready` begins a game, and `usinewgame` must follow its answer."""
        self._is_in_game = False
        return ["isready"]

    def sync_before_search(self) -> list[str]:
        return []

    def search(self, request: Request) -> list[str]:
        start, moves = request.position.history()
        lines = [] if self._is_in_game else ["usinewgame"]
        self._is_in_game = True
        if clocks := request.clocks:
            request = replace(request, clocks=self._clocks_as_read(clocks, request.position.side))
        position = "position startpos" if start.fen() == _START else f"position sfen {start.fen()}"
        return [*lines, f"{position} moves {' '.join(moves)}" if moves else position, _go(request)]

    def _clocks_as_read(self, clocks: ClockReading, side: Side) -> ClockReading:
        """In USI an engine may spend its time plus the increment on a move, and our clock holds both already."""
        if self._is_fairy_stockfish:
            # It spends only the time. Until 2021 it also read its opponent's clock, so it gets its own time twice.
            left, increment = clocks.left[side], clocks.increments[side]
            return clocks._replace(left=(left, left), increments=(increment, increment))
        first, second = (min(clocks.increments[one], max(0, clocks.left[one])) for one in Side)
        return clocks._replace(left=(clocks.left[0] - first, clocks.left[1] - second), increments=(first, second))


def _go(request: Request) -> str:
    limit = request.limit
    if request.seeks_mate:
        return f"go mate {milliseconds(limit.seconds) if limit.seconds else 'infinite'}"
    go = ["go ponder" if request.ponder else "go"]
    if clocks := request.clocks:
        byoyomi = clocks.control.byoyomi
        first, second = (max(0, round((left - byoyomi) * 1000)) for left in clocks.left)
        go.append(f"btime {first} wtime {second}")
        increments = f"binc {round(clocks.increments[0] * 1000)} winc {round(clocks.increments[1] * 1000)}"
        go.append(f"byoyomi {milliseconds(byoyomi)}" if byoyomi else increments)
    # The standard has only `byoyomi`. `movetime` is sent too, because engines that know it keep to it better.
    elif limit.seconds:
        go.append(f"btime 0 wtime 0 byoyomi {milliseconds(limit.seconds)}")
    limits = {"depth": limit.depth, "nodes": limit.nodes, "movetime": limit.seconds and milliseconds(limit.seconds)}
    go += [f"{name} {value}" for name, value in limits.items() if value]
    return " ".join([*go, *["infinite"] * request.is_endless, *search_moves(request)])
