"""The markers with which KIF and CSA end a game, such as 投了 and %TORYO."""

from dataclasses import replace
from typing import NamedTuple

from frontend.game.outcome import PLAY_TAG, UNFINISHED, Ending, Outcome
from frontend.game.rules import Position
from frontend.game.tree import Game

_MOVER, _OPPONENT = range(2)


class EndMarker(NamedTuple):
    kif: str
    csa: str
    ending: Ending | None = None
    """`None` leaves the game unfinished."""
    winner: int | None = None
    is_kept_as_comment: bool = False
    """Whether the word says something that a result cannot hold."""

    def outcome(self, position: Position) -> Outcome | None:
        if self.ending is None:
            return None
        winner = None if self.winner is None else (position.side, position.side.other)[self.winner]
        return perpetual_check(position) or Outcome(winner, self.ending)

    def outcome_after(self, position: Position, unread: int) -> Outcome | None:
        """When moves after `position` could not be read, their number still tells whose turn it was."""
        outcome = self.outcome(position)
        if outcome and outcome.winner is not None and unread % 2:
            return replace(outcome, winner=outcome.winner.other)
        return outcome


INTERRUPTED = EndMarker("中断", "CHUDAN")
WIN_BY_DEFAULT = EndMarker("不戦勝", "", Ending.UNSTATED, _MOVER)
# The first marker for each winner stands in for the endings that have none of their own.
_WRITTEN = (
    EndMarker("投了", "TORYO", Ending.RESIGNATION, _OPPONENT),
    EndMarker("詰み", "TSUMI", Ending.MATE, _OPPONENT),
    EndMarker("反則負け", "ILLEGAL_MOVE", Ending.FOUL, _OPPONENT),
    EndMarker("切れ負け", "TIME_UP", Ending.TIME, _OPPONENT),
    WIN_BY_DEFAULT,
    EndMarker("反則勝ち", "OUTE_SENNICHITE", Ending.FOUL, _MOVER),
    EndMarker("入玉勝ち", "KACHI", Ending.DECLARATION, _MOVER),
    EndMarker("持将棋", "JISHOGI", Ending.IMPASSE),
    EndMarker("千日手", "SENNICHITE", Ending.REPETITION),
)
END_MARKERS = (
    *_WRITTEN,
    INTERRUPTED,
    EndMarker("時間切れ", "", Ending.TIME, _OPPONENT),
    EndMarker("Time-up", "", Ending.TIME, _OPPONENT),
    EndMarker("接続切れ", "", Ending.UNSTATED, _OPPONENT, is_kept_as_comment=True),
    EndMarker("反則手", "", Ending.FOUL, _MOVER),
    EndMarker("連続王手の千日手", "", Ending.FOUL, _MOVER),
    EndMarker("宣言勝ち", "", Ending.DECLARATION, _MOVER),
    EndMarker("トライ", "", Ending.UNSTATED, _OPPONENT, is_kept_as_comment=True),
    EndMarker("不戦敗", "", Ending.UNSTATED, _OPPONENT, is_kept_as_comment=True),
    EndMarker("最大手数", "MAX_MOVES", Ending.LENGTH),
    EndMarker("引き分け", "HIKIWAKE", Ending.AGREEMENT),
    EndMarker("不詰", "FUZUMI", is_kept_as_comment=True),
    EndMarker("封じ手", "", is_kept_as_comment=True),
    EndMarker("", "ERROR", is_kept_as_comment=True),
)
_FOULS = (Ending.ILLEGAL_MOVE, Ending.PERPETUAL_CHECK)
RESULT_TAGS = ("Result", "Ending", "Termination")


def perpetual_check(position: Position) -> Outcome | None:
    """Programs differ in how they mark a perpetual check, so on reading one the position decides."""
    outcome = position.outcome()
    return outcome if outcome and outcome.ending is Ending.PERPETUAL_CHECK else None


def final_outcome(game: Game) -> Outcome | None:
    """A game without a result gets that of its last position, unless it is still being played on a study board."""
    return game.outcome or (None if PLAY_TAG in game.tags else game.root.end().position.outcome())


def end_marker_for(game: Game) -> EndMarker:
    """Returns the nearest marker for how the game ended, among those that give the right winner.

    No marker says that the waiting side has resigned, and 不戦勝 would say that it never played. Such a game is marked
    as broken off, and its tags and its summary line give the winner.
    """
    if (outcome := final_outcome(game)) is None:
        return INTERRUPTED
    mover = game.root.end().position.side
    winner = None if outcome.winner is None else _MOVER if outcome.winner is mover else _OPPONENT
    ending = Ending.FOUL if outcome.ending in _FOULS else outcome.ending
    fitting = [marker for marker in _WRITTEN if marker.winner == winner]
    nearest = next((marker for marker in fitting if marker.ending is ending), fitting[0])
    is_default = ending is Ending.UNSTATED and not game.root.children
    return INTERRUPTED if nearest is WIN_BY_DEFAULT and not is_default else nearest


def result_tags(game: Game, end_marker: EndMarker) -> dict[str, str]:
    """Returns the tags that have to be written because the marker is not exact."""
    outcome = final_outcome(game)
    if outcome is None or outcome == end_marker.outcome(game.root.end().position):
        return {}
    return {"Result": outcome.result, "Ending": outcome.ending.value}


def set_result_tags(game: Game, outcome: Outcome | None) -> None:
    """Sets the game's result. Result tags that were in the file overrule the end marker."""
    outcome = game.outcome or outcome
    game.tags |= outcome.tags() if outcome else {"Result": UNFINISHED}
