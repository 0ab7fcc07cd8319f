"""Tells a tsume from a game. In a tsume the side to move mates by checks alone."""

from frontend.game.outcome import Ending, Outcome
from frontend.game.rules import KING
from frontend.game.tree import Game


def solution_of(game: Game) -> list[str]:
    """Returns the main line if it is a mate by checks alone, and otherwise no moves."""
    attacker = game.root.position.side
    positions = (node.position for node in game.root.continuation())
    if any(one.side is not attacker and one.checked() is None for one in positions):
        return []
    is_mate = game.root.children and game.end.position.outcome() == Outcome(attacker, Ending.MATE)
    return [node.position.move for node in game.root.continuation()] if is_mate else []


def is_tsume(game: Game) -> bool:
    """Most tsume leave out the attacker's king. One that has both kings is known by its solution."""
    start = game.root.position
    return game.rules.has_mate_solver and (KING not in start.kinds(start.side).values() or bool(solution_of(game)))
