"""The markers with which KIF and CSA end a game, such as 投了 and %TORYO."""

from typing import NamedTuple

from frontend.game.outcome import UNFINISHED, Ending, Outcome
from frontend.game.rules import Position
from frontend.game.tree import Game

_MOVER, _OPPONENT = range(2)


class EndMarker(NamedTuple):
    kif: str
    csa: str
    ending: Ending | None = None
    """`None` leaves the game unfinished."""
    winner: int | None = None

    def outcome(self, position: Position) -> Outcome | None:
        if self.ending is None:
            return None
        seen = position.outcome()
        # Programs differ in how they mark a perpetual check, so the position decides.
        if seen and seen.ending is Ending.PERPETUAL_CHECK:
            return seen
        return Outcome(None if self.winner is None else (position.side, position.side.other)[self.winner], self.ending)

    def outcome_after(self, position: Position, unread: int) -> Outcome | None:
        """When moves after `position` could not be read, their number still tells whose turn it was."""
        outcome = self.outcome(position)
        if outcome and outcome.winner is not None and unread % 2:
            return outcome._replace(winner=outcome.winner.other)
        return outcome


INTERRUPTED = EndMarker("中断", "CHUDAN")
END_MARKERS = (
    EndMarker("投了", "TORYO", Ending.RESIGNATION, _OPPONENT),
    EndMarker("詰み", "TSUMI", Ending.MATE, _OPPONENT),
    EndMarker("反則勝ち", "OUTE_SENNICHITE", Ending.FOUL, _MOVER),
    EndMarker("反則負け", "ILLEGAL_MOVE", Ending.FOUL, _OPPONENT),
    EndMarker("千日手", "SENNICHITE", Ending.REPETITION),
    EndMarker("持将棋", "JISHOGI", Ending.IMPASSE),
    EndMarker("切れ負け", "TIME_UP", Ending.TIME, _OPPONENT),
    EndMarker("入玉勝ち", "KACHI", Ending.DECLARATION, _MOVER),
    INTERRUPTED,
    # The following markers are read but never written.
    EndMarker("時間切れ", "", Ending.TIME, _OPPONENT),
    EndMarker("Time-up", "", Ending.TIME, _OPPONENT),
    EndMarker("接続切れ", "", Ending.UNSTATED, _OPPONENT),
    EndMarker("反則手", "", Ending.FOUL, _MOVER),
    EndMarker("連続王手の千日手", "", Ending.FOUL, _MOVER),
    EndMarker("宣言勝ち", "", Ending.DECLARATION, _MOVER),
    EndMarker("不戦勝", "", Ending.UNSTATED, _MOVER),
    EndMarker("不戦敗", "", Ending.UNSTATED, _OPPONENT),
    EndMarker("最大手数", "MAX_MOVES", Ending.LENGTH),
    EndMarker("引き分け", "HIKIWAKE", Ending.AGREEMENT),
    EndMarker("不詰", "FUZUMI"),
    EndMarker("封じ手", "ERROR"),
)
_NEAREST = {Ending.ILLEGAL_MOVE: Ending.FOUL, Ending.AGREEMENT: Ending.IMPASSE, Ending.LENGTH: Ending.IMPASSE}
RESULT_TAGS = ("Result", "Ending", "Termination")


def end_marker_for(game: Game) -> tuple[EndMarker, dict[str, str]]:
    """Returns the nearest marker for how the game ended, and the tags to write if that marker is not exact."""
    position = game.root.end().position
    outcome = game.outcome or position.outcome()
    if outcome is None:
        return INTERRUPTED, {}
    near = outcome._replace(ending=_NEAREST.get(outcome.ending, outcome.ending))
    fitting = [marker for marker in END_MARKERS[: END_MARKERS.index(INTERRUPTED)] if marker.outcome(position) == near]
    marker = next((marker for marker in fitting if marker.winner == _MOVER), fitting[0] if fitting else INTERRUPTED)
    if not fitting and outcome.winner is position.side.other:
        marker = END_MARKERS[0]
    is_exact = marker.outcome(position) == outcome
    return marker, {} if is_exact else {"Result": outcome.result, "Ending": outcome.ending.value}


def set_result_tags(game: Game, outcome: Outcome | None) -> None:
    """Sets the game's result. Result tags that were in the file overrule the end marker."""
    outcome = game.outcome or outcome
    game.tags |= outcome.tags() if outcome else {"Result": UNFINISHED}
