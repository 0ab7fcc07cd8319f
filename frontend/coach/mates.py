"""The named mates, and threats of mate that the board alone shows."""

from collections.abc import Iterator, Sequence

from frontend.coach.plies import Ply
from frontend.coach.reasons import Motif, Pattern
from frontend.game.outcome import Ending
from frontend.game.rules import Position
from frontend.required import required


def mate_patterns(plies: Sequence[Ply]) -> Iterator[Pattern]:
    """Takes a line that ends in mate."""
    scene, end = plies[-1].after, len(plies)
    king = scene.pieces[required(scene.position.checked())]
    checkers = scene.attackers(king.square, king.side.other)
    own = {at for at in scene.around(king.square) if at in scene.pieces and scene.pieces[at].side is king.side}
    ahead = [at for at in scene.around(king.square) if at[1] != king.square[1]]
    is_along_the_edge = not scene.row(king.square, king.side) and any(
        one.square[1] == king.square[1] for one in checkers
    )
    if len(own) == len(scene.around(king.square)):
        yield Pattern(Motif.SMOTHERED_MATE, end, (king.square,))
    elif is_along_the_edge and own.issuperset(ahead):
        yield Pattern(Motif.BACK_RANK_MATE, end, (king.square,))


def mate_in_one(position: Position) -> Position | None:
    for gesture in position.gestures():
        after = position.after(gesture.move)
        if after.checked() and (outcome := after.outcome()) and outcome.ending is Ending.MATE:
            return after
    return None


def mate_threat(plies: Sequence[Ply]) -> Iterator[Pattern]:
    """Finds the winner's first move that threatens mate in one, which makes the defender give up material."""
    for index in range(0, len(plies) - 1, 2):
        passed = plies[index].position.after_null_move()
        if passed and (mate := mate_in_one(passed)):
            yield Pattern(Motif.MATE_THREAT, index, required(mate.last_span()))
            return
