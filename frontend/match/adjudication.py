"""Ending games early: by score, by length, or by the endgame tables."""

from frontend.game.outcome import Ending, Outcome, Side
from frontend.game.rules import Tablebase
from frontend.game.tree import Node
from frontend.match.spec import Adjudication
from frontend.play.players import Reply

# A score ends the game only if both engines report it for this many plies in a row.
WIN_PLIES = 6
DRAW_PLIES = 16
FIRST_MOVE_FOR_A_DRAW = 35


class Adjudicator:
    def __init__(self, rules: Adjudication, tablebase: Tablebase | None) -> None:
        self._rules = rules
        self._tablebase = tablebase
        self._scores: list[int | None] = []

    def __call__(self, node: Node, reply: Reply) -> Outcome | None:
        rules = self._rules
        self._scores.append(reply.score.centipawns if reply.score else None)
        if self._tablebase and (outcome := self._tablebase.outcome(node.position)):
            return outcome
        if rules.win_score and (recent := self._recent(WIN_PLIES)):
            mover = node.position.side
            for winner in [mover.other] if node.position.rules.loses_on_own_turn else Side:
                if min(-score if winner else score for score in recent) >= rules.win_score:
                    return Outcome(winner, Ending.SCORE)
        recent = self._recent(DRAW_PLIES) if node.position.turns > FIRST_MOVE_FOR_A_DRAW else []
        if rules.draw_score is not None and recent and max(map(abs, recent)) <= rules.draw_score:
            return Outcome(None, Ending.SCORE)
        game = node.position.rules
        longest = rules.max_moves * (1 if game.numbers_plies else 2) if rules.max_moves else game.longest_match_game
        if longest and len(self._scores) >= longest:
            return Outcome(None, Ending.LENGTH)
        return None

    def _recent(self, plies: int) -> list[int]:
        scores = [score for score in self._scores[-plies:] if score is not None]
        return scores if len(scores) == plies else []
