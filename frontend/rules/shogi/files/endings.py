"""The words with which KIF and CSA end a game."""

from typing import NamedTuple

from frontend.game.outcome import UNFINISHED, Ending, Outcome
from frontend.game.rules import Position
from frontend.game.tree import Game

_MOVER, _WAITER = range(2)


class Word(NamedTuple):
    kif: str
    csa: str
    ending: Ending | None = None
    """`None` leaves the game unfinished."""
    winner: int | None = None

    def outcome(self, position: Position) -> Outcome | None:
        if self.ending is None:
            return None
        seen = position.outcome()
        if seen and seen.ending is Ending.PERPETUAL_CHECK:  # programs differ in their word for it
            return seen
        return Outcome(None if self.winner is None else (position.side, position.side.other)[self.winner], self.ending)

    def outcome_after(self, position: Position, unread: int) -> Outcome | None:
        """When moves after `position` could not be read, their number still tells whose turn it was."""
        outcome = self.outcome(position)
        if outcome and outcome.winner is not None and unread % 2:
            return outcome._replace(winner=outcome.winner.other)
        return outcome


BREAK = Word("中断", "CHUDAN")
WORDS = (
    Word("投了", "TORYO", Ending.RESIGNATION, _WAITER),
    Word("詰み", "TSUMI", Ending.MATE, _WAITER),
    Word("反則勝ち", "OUTE_SENNICHITE", Ending.FOUL, _MOVER),
    Word("反則負け", "ILLEGAL_MOVE", Ending.FOUL, _WAITER),
    Word("千日手", "SENNICHITE", Ending.REPETITION),
    Word("持将棋", "JISHOGI", Ending.IMPASSE),
    Word("切れ負け", "TIME_UP", Ending.TIME, _WAITER),
    Word("入玉勝ち", "KACHI", Ending.DECLARATION, _MOVER),
    BREAK,
    # These are only read.
    Word("時間切れ", "", Ending.TIME, _WAITER),
    Word("Time-up", "", Ending.TIME, _WAITER),
    Word("接続切れ", "", Ending.UNSTATED, _WAITER),
    Word("反則手", "", Ending.FOUL, _MOVER),
    Word("連続王手の千日手", "", Ending.FOUL, _MOVER),
    Word("宣言勝ち", "", Ending.DECLARATION, _MOVER),
    Word("不戦勝", "", Ending.UNSTATED, _MOVER),
    Word("不戦敗", "", Ending.UNSTATED, _WAITER),
    Word("最大手数", "MAX_MOVES", Ending.LENGTH),
    Word("引き分け", "HIKIWAKE", Ending.AGREEMENT),
    Word("不詰", "FUZUMI"),
    Word("封じ手", "ERROR"),
)
_NEAREST = {Ending.ILLEGAL_MOVE: Ending.FOUL, Ending.AGREEMENT: Ending.IMPASSE, Ending.LENGTH: Ending.IMPASSE}
RESULT_TAGS = ("Result", "Ending", "Termination")


def last_word(game: Game) -> tuple[Word, dict[str, str]]:
    """The nearest word for how the game ended, and the tags that must be written if that does not say it exactly."""
    position = game.root.end().position
    outcome = game.outcome or position.outcome()
    if outcome is None:
        return BREAK, {}
    near = outcome._replace(ending=_NEAREST.get(outcome.ending, outcome.ending))
    fitting = [word for word in WORDS[: WORDS.index(BREAK)] if word.outcome(position) == near]
    word = next((word for word in fitting if word.winner == _MOVER), fitting[0] if fitting else BREAK)
    if not fitting and outcome.winner is position.side.other:
        word = WORDS[0]
    return word, {} if word.outcome(position) == outcome else {"Result": outcome.result, "Ending": outcome.ending.value}


def settle(game: Game, outcome: Outcome | None) -> None:
    """Tags that state the result overrule the word."""
    outcome = game.outcome or outcome
    game.tags |= outcome.tags() if outcome else {"Result": UNFINISHED}
